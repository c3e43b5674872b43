// Package yamledit changes one value of a YAML file and keeps its other bytes.
// YAML encoders reflow the whole file, so edits are spliced into the text at
// the parser's positions, and each is proved by parsing the result again.
package yamledit

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

const byteOrderMark = "\ufeff"

// Error says what is wrong with a file, and where. It quotes no value, since values can be secrets.
type Error struct {
	Line    int
	Problem string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Problem) }

// Document is a parsed file whose top level is a mapping, or nothing.
// An edit that fails leaves it as it was.
type Document struct {
	source
	mark    string
	written *yaml.Node // as the parser found it; nil when the file has no document
	meaning *yaml.Node // with aliases and merges expanded
}

// Parse reads one UTF-8 document. Duplicate keys are an error.
func Parse(data []byte) (*Document, error) {
	text, marked := strings.CutPrefix(string(data), byteOrderMark)
	doc := &Document{source: newSource(text), meaning: &yaml.Node{Kind: yaml.MappingNode}}
	if marked {
		doc.mark = byteOrderMark
	}
	if at := strings.IndexFunc(text, unreadable); at >= 0 {
		return nil, &Error{doc.lineOf(at), "this is not UTF-8 text; save the file as UTF-8, without control characters"}
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var first, second yaml.Node
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return doc, nil
	} else if err != nil {
		return nil, doc.syntaxError(err)
	}
	if err := decoder.Decode(&second); err == nil {
		return nil, &Error{second.Line, "a second document starts here, and only one is allowed"}
	} else if !errors.Is(err, io.EOF) {
		return nil, doc.syntaxError(err)
	}
	doc.written = first.Content[0]
	if IsNull(doc.written) {
		return doc, nil
	}
	if doc.written.Kind != yaml.MappingNode {
		return nil, &Error{doc.written.Line, "the file must hold key: value pairs"}
	}
	var err error
	if doc.meaning, err = doc.expand(doc.written); err != nil {
		return nil, err
	}
	return doc, nil
}

// Bytes returns the file with the edits made so far.
func (d *Document) Bytes() []byte { return []byte(d.mark + d.text) }

// Get returns the value at a path of keys, through aliases and merges, or nil. Do not change it.
func (d *Document) Get(path ...string) *yaml.Node { return lookup(d.meaning, path) }

func unreadable(r rune) bool {
	isControl := unicode.IsControl(r) && !strings.ContainsRune("\t\r\n\u0085", r)
	return isControl || r == utf8.RuneError
}

var (
	parserMessage = lazy.Regexp(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)
	unknownAnchor = lazy.Regexp(`unknown anchor '(.*)' referenced`)
)

// SyntaxError gives the parser's error about text a line and, where it is a common slip, its cause.
func SyntaxError(text string, err error) error { return newSource(text).syntaxError(err) }

// syntaxError supplies the line that the parser omits for the first line and for aliases.
func (s source) syntaxError(err error) error {
	parts := parserMessage.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	if anchor := unknownAnchor.FindStringSubmatch(parts[2]); anchor != nil {
		return &Error{s.lineOf(max(0, strings.Index(s.text, "*"+anchor[1]))), "an alias names no anchor"}
	}
	for _, slip := range slips {
		if found := slip.pattern.FindStringIndex(s.text); found != nil && s.lineOf(found[0]) >= line-2 && s.lineOf(found[0]) <= line+2 {
			return &Error{s.lineOf(found[0]), slip.problem}
		}
	}
	return &Error{max(line, 1), inPlainWords(parts[2])}
}

// slips are common causes that the parser's own message, which points at or near them, does not name.
var slips = []struct {
	pattern *lazy.Pattern
	problem string
}{
	{lazy.Regexp(`(?m)^ *\t`), "a tab indents this line; use spaces"},
	{lazy.Regexp("(?m)^```"), "a Markdown code fence is not YAML; remove it"},
	{lazy.Regexp(`:\x{a0}`), noBreakSpace},
}

const noBreakSpace = "a no-break space follows a colon; type a plain space"
