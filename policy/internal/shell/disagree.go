package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

// The parser and real shells read a few rare spellings differently, which would
// let a line hide a command. These functions find them, so that the line is unclear.

// hasStrayReturn reports whether text has a carriage return that is more than
// a Windows line end. The parser reads one as a space, and bash as a letter.
func hasStrayReturn(text string) bool {
	returns := strings.Count(text, "\r")
	return returns > 0 && (returns != strings.Count(text, "\r\n") || strings.Contains(text, "\\\r") ||
		strings.Contains(text, "<<") && returns != strings.Count(text, "\n"))
}

// hasContinuedComment reports whether a comment ends in a backslash. The parser
// joins the next line to the command; a shell does not.
func hasContinuedComment(file *syntax.File, text string) bool {
	if !strings.Contains(text, "\\\n") || !strings.Contains(text, "#") {
		return false
	}
	inWord := make([]bool, len(text))
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node.(type) {
		case *syntax.Lit, *syntax.SglQuoted:
			for i := node.Pos().Offset(); i < min(node.End().Offset(), uint(len(text))); i++ {
				inWord[i] = true
			}
		}
		return true
	})
	inComment := false
	for i := range len(text) {
		switch {
		case text[i] == '#' && !inWord[i] && (i == 0 || text[i-1] != '{'):
			inComment = true
		case text[i] == '\n' && inComment && text[i-1] == '\\':
			return true
		case text[i] == '\n':
			inComment = false
		}
	}
	return false
}

// heredocMayEndElsewhere reports whether bash could end a heredoc on another
// line than the parser did: one that is continued, or that closes a substitution.
func heredocMayEndElsewhere(r *syntax.Redirect, source string) bool {
	written := sourceOf(r.Word, source)
	if strings.Contains(written, "$") || strings.Contains(written, `\`) && strings.ContainsAny(written, `'"`) {
		return true
	}
	if r.Hdoc == nil {
		return false
	}
	delimiter, joins := readWord(r.Word, written).Text, !strings.ContainsAny(written, `'"\`)
	var joined strings.Builder
	// The body's own position leaves out a continuation at its start.
	start, end := r.Word.End().Offset(), min(r.Hdoc.End().Offset(), uint(len(source)))
	_, body, _ := strings.Cut(source[min(start, end):end], "\n")
	inSubstitution := strings.Contains(source[:min(start, end)], "(")
	for line := range strings.Lines(body) {
		line = strings.TrimLeft(strings.TrimSuffix(line, "\n"), "\t")
		if rest, ok := strings.CutPrefix(line, delimiter); ok && strings.Contains(rest, ")") && inSubstitution {
			return true
		}
		if piece, continues := strings.CutSuffix(line, `\`); continues && joins {
			joined.WriteString(piece + "\x00") // marks that there was a join, even of nothing
			continue
		}
		if joined.Len() > 0 && (line == delimiter || strings.ReplaceAll(joined.String(), "\x00", "")+line == delimiter) {
			return true
		}
		joined.Reset()
	}
	return joined.Len() > 0
}

var unescapedBackquote = lazy.Regexp("(^|[^\\\\])(\\\\\\\\)*`")

// backquotesMayEndEarlier reports whether a backquote stands inside backquotes,
// in quotes or a comment. A shell ends the substitution there all the same.
func backquotesMayEndEarlier(node *syntax.CmdSubst, source string) bool {
	written := sourceOf(node, source)
	return node.Backquotes && len(written) > 2 && unescapedBackquote.MatchString(written[1:len(written)-1])
}
