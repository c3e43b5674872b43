package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

const (
	// maxExpressionDepth bounds the tree of one word or expression.
	maxExpressionDepth = 8 * MaxDepth
	// maxBraces and maxBraceLength bound the words whose braces are expanded.
	maxBraces      = 64
	maxBraceLength = 1024
	maxBraceWords  = 2048
)

// words walks the substitutions in nodes, and returns them as arguments.
func (w *walker) words(nodes []*syntax.Word, at Place) []Word {
	words := make([]Word, 0, len(nodes))
	for _, node := range nodes {
		if w.err != nil {
			return nil
		}
		w.expansions(node, at)
		words = w.appendExpanded(words, node)
	}
	return words
}

func (w *walker) appendExpanded(words []Word, node *syntax.Word) []Word {
	if w.err != nil {
		return words
	}
	before := len(words)
	words = w.appendBraces(words, node)
	if w.wordCount += len(words) - before; w.wordCount > MaxWords {
		w.fail(errManyWords)
	}
	return words
}

func (w *walker) appendBraces(words []Word, node *syntax.Word) []Word {
	braces := 0
	for _, part := range node.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			braces += strings.Count(lit.Value, "{")
		}
	}
	source := sourceOf(node, w.source)
	if braces > maxBraces || braces > 0 && len(source) > maxBraceLength {
		return append(words, Word{Text: resource.Expansion, Source: source, Dynamic: true, Splits: true})
	}
	if braces == 0 {
		return append(words, readWord(node, source))
	}
	split := &syntax.Word{Parts: node.Parts}
	if !syntax.SplitBraces(split) {
		return append(words, readWord(node, source))
	}
	count := 0
	for each, err := range expand.BracesSeq(nil, split) {
		if count++; err != nil || count > maxBraceWords {
			w.fail(errManyBraces)
			break
		}
		// The shell drops what expands to nothing, as in {,rm} x.
		if word := readWord(each, source); word.Text != "" || strings.ContainsAny(source, `'"`) {
			words = append(words, word)
		}
	}
	return words
}

// expansions walks the commands that run while node is expanded.
func (w *walker) expansions(node syntax.Node, at Place) {
	if word, ok := node.(*syntax.Word); ok {
		if word == nil {
			return
		}
		if text := word.Lit(); text != "" {
			w.sawText(text)
			return
		}
	}
	defer w.feeding()()
	var path []syntax.Node
	syntax.Walk(node, func(node syntax.Node) bool {
		if node == nil {
			path = path[:len(path)-1]
			return true
		}
		if len(path) > maxExpressionDepth {
			w.fail(errTooDeep)
		}
		if w.err != nil || !w.inspect(node, path, at) {
			return false
		}
		path = append(path, node)
		return true
	})
}

// inspect handles one node of a word or an expression, and says whether to look inside it.
func (w *walker) inspect(node syntax.Node, path []syntax.Node, at Place) bool {
	switch node := node.(type) {
	case *syntax.CmdSubst:
		if backquotesMayEndEarlier(node, w.source) {
			w.unclear(sourceOf(node, w.source), at, "shells disagree on where the backquotes end")
		}
		if after := w.list(node.Stmts, at); (node.TempFile || node.ReplyVar) && !after.either().same(at) {
			w.unclear(sourceOf(node, w.source), at, "it changes directory inside a substitution")
		}
		return false
	case *syntax.ProcSubst:
		w.list(node.Stmts, at)
		return false
	case *syntax.Lit:
		w.sawText(node.Value)
	case *syntax.SglQuoted:
		w.singleQuoted(node, path, at)
	case *syntax.ExtGlob:
		if substitutes(node.Pattern.Value) {
			w.unclear(sourceOf(node, w.source), at, "a pattern holds a substitution")
		}
	case *syntax.ParamExp:
		w.parameter(node, at)
	case *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.LetClause, *syntax.CStyleLoop:
		w.evaluates = true
	case *syntax.BinaryArithm:
		if name, ok := node.X.(*syntax.Word); ok && node.Op == syntax.Assgn {
			w.assignName(name.Lit(), at)
		}
	case *syntax.UnaryTest:
		w.evaluates = w.evaluates || node.Op == syntax.TsVarSet
	case *syntax.BinaryTest:
		w.evaluates = w.evaluates || strings.HasPrefix(node.Op.String(), "-")
	}
	return true
}

func substitutes(text string) bool {
	return strings.Contains(text, "$(") || strings.Contains(text, "`") || strings.Contains(text, "<(") || strings.Contains(text, ">(")
}

func (w *walker) sawText(text string) {
	w.sawBracket = w.sawBracket || text != "[" && strings.Contains(text, "[")
	w.sawDollar = w.sawDollar || strings.ContainsAny(text, "$`")
}

func (w *walker) singleQuoted(node *syntax.SglQuoted, path []syntax.Node, at Place) {
	w.sawText(node.Value)
	if node.Dollar && (strings.Contains(node.Value, `\x`) || strings.Contains(node.Value, `\0`)) {
		w.sawBracket, w.sawDollar = true, true
	}
	if _, after, ok := strings.Cut(node.Value, `\'`); ok && node.Dollar && strings.ContainsAny(after, ";&|\n`(>") {
		w.unclear(sourceOf(node, w.source), at, `a POSIX shell ends $'...' at \'`)
	}
	for _, outer := range path {
		switch outer.(type) {
		case *syntax.ParamExp, *syntax.ArithmExp, *syntax.ArithmCmd:
			if substitutes(node.Value) {
				w.unclear(sourceOf(outer, w.source), at, "single quotes do not always stop a substitution there")
				return
			}
		}
	}
}

func (w *walker) parameter(p *syntax.ParamExp, at Place) {
	if index, ok := p.Index.(*syntax.Word); p.Excl || p.Slice != nil || p.Index != nil && (!ok || index.Lit() != "@") {
		w.evaluates = true
	}
	switch {
	case p.Exp == nil || p.Param == nil:
	case p.Exp.Op == syntax.OtherParamOps && p.Exp.Word != nil && p.Exp.Word.Lit() == "P":
		w.unclear(sourceOf(p, w.source), at, "@P runs the substitutions in a variable")
	case p.Exp.Op == syntax.AssignUnset || p.Exp.Op == syntax.AssignUnsetOrNull:
		w.assignName(p.Param.Value, at)
	case p.Exp.Word != nil && (p.Exp.Op == syntax.DefaultUnset || p.Exp.Op == syntax.DefaultUnsetOrNull):
		w.line.Values = append(w.line.Values, Command{Words: []Word{readWord(p.Exp.Word, "")}, Place: at})
	}
	if p.Exp != nil && p.Exp.Word != nil && strings.Contains(p.Exp.Word.Lit(), "(") && substitutes(p.Exp.Word.Lit()) {
		w.unclear(sourceOf(p, w.source), at, "a default value holds a substitution")
	}
}
