package shell

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// maxParserFrames is far more than a line nested MaxDepth deep needs.
	maxParserFrames = 2000
	// maxReparsed bounds the text within a line that is read again, in bytes.
	maxReparsed = 1 << 20
)

var (
	errTooDeep    = fmt.Errorf("the command is %w: it is nested more than %d deep", ErrTooLarge, MaxDepth)
	errManyParts  = fmt.Errorf("the command is %w: it has more than %d commands and redirects", ErrTooLarge, MaxParts)
	errManyWords  = fmt.Errorf("the command is %w: it has more than %d words", ErrTooLarge, MaxWords)
	errManyBraces = fmt.Errorf("the command is %w: braces expand to more than %d words", ErrTooLarge, maxBraceWords)
	errReparsed   = fmt.Errorf("the command is %w: the scripts inside it add up to more than %d bytes", ErrTooLarge, maxReparsed)

	parsers = sync.Pool{New: func() any { return syntax.NewParser() }}
)

// Parse takes text apart. What it cannot understand becomes an Unclear
// command; the only error is for a line past a limit.
func Parse(text, cwd string) (Line, error) {
	w := walker{whole: text}
	place := Place{Dirs: []string{cwd}}
	if words := plainWords(text); words != nil {
		w.nested(words, place)
	} else {
		w.script(text, place)
	}
	if w.evaluates && w.sawBracket && w.sawDollar {
		w.unclear(text, place, "it does arithmetic on text that could hold a command")
	}
	if w.err != nil {
		return Line{}, w.err
	}
	for i := range w.line.Redirects {
		w.line.Redirects[i].Write = w.line.Redirects[i].Write || w.reopens
	}
	return w.line, nil
}

// plainWords reads the commonest line without the parser: one command in which
// no character means anything to a shell. For any other line it returns nil.
func plainWords(text string) []Word {
	if len(text) > MaxPath || strings.ContainsFunc(text, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '+' || r > ':') && r != ' ' && r != '_' && r != '=' && r != '@'
	}) {
		return nil
	}
	words := make([]Word, 0, strings.Count(text, " ")+1)
	for field := range strings.FieldsSeq(text) {
		words = append(words, Word{Text: field})
	}
	if len(words) == 0 || needsQuotes(words[0].Text, true) || slices.Contains(clauses, words[0].Text) {
		return nil
	}
	return words
}

// clauses are the words with a grammar of their own that syntax.IsKeyword leaves out.
var clauses = []string{"elif", "let", "export", "declare", "typeset", "local", "readonly", "nameref"}

// Words reads text as the words of one simple command, with nothing else.
func Words(text string) ([]Word, bool) {
	file, err := parse(text)
	if err != nil || len(file.Stmts) != 1 {
		return nil, false
	}
	stmt := file.Stmts[0]
	if len(stmt.Redirs) > 0 || stmt.Background || stmt.Negated {
		return nil, false
	}
	w := walker{source: text}
	var words []Word
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		if len(cmd.Assigns) == 0 {
			words = w.words(cmd.Args, Place{})
		}
	case *syntax.DeclClause:
		words = w.declaredWords(cmd)
	case *syntax.TimeClause:
		if cmd.Stmt == nil {
			words = []Word{{Text: "time"}}
		}
	}
	return words, w.err == nil && len(words) > 0
}

func parse(text string) (*syntax.File, error) {
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	return parser.Parse(&shallowReader{rest: text}, "")
}

// shallowReader stops the parser, which has no limit of its own, once it has
// recursed too deep. Counting brackets instead would misjudge quoted text.
type shallowReader struct {
	rest    string
	started bool
}

func (r *shallowReader) Read(buffer []byte) (int, error) {
	var frame [1]uintptr
	if r.started && r.rest != "" && runtime.Callers(maxParserFrames, frame[:]) > 0 {
		return 0, errTooDeep
	}
	n, err := strings.NewReader(r.rest).Read(buffer)
	r.rest, r.started = r.rest[n:], true
	return n, err
}

func (w *walker) reread(text string) {
	if w.reparsed += len(text); w.reparsed > maxReparsed {
		w.fail(errReparsed)
	}
}

// script walks text, which is the line itself or a script inside it.
func (w *walker) script(text string, at Place) outcome {
	if w.reread(text); w.err != nil {
		return stay(at)
	}
	file, err := parse(text)
	if errors.Is(err, ErrTooLarge) {
		w.fail(err)
	}
	if err != nil {
		w.unclear(text, at, "it is not valid shell")
		return stay(at)
	}
	switch {
	case hasStrayReturn(text):
		w.unclear(text, at, "shells disagree on its carriage returns")
	case hasContinuedComment(file, text):
		w.unclear(text, at, "a comment ends in a backslash")
	case strings.Contains(text, "$\\\n"):
		w.unclear(text, at, "a line is continued in the middle of an expansion")
	}
	w.variables.script(file, text, w.owned)
	outer := w.source
	w.source = text
	defer func() { w.source = outer }()
	return w.list(file.Stmts, at)
}
