package yamledit

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

// source finds nodes in the text. The parser gives only the line and column where each starts.
type source struct {
	text       string
	lineStarts []int
}

var (
	lineBreak    = lazy.Regexp(`\r\n|[\r\n\x{85}\x{2028}\x{2029}]`)
	gap          = lazy.Regexp(`^(\s|#[^\r\n]*)*`)
	properties   = lazy.Regexp(`^((\s|#[^\r\n]*)*(&[\w-]+|![^\s,\]}]*)){0,2}`)
	quotedScalar = lazy.Regexp(`(?s)^("(\\.|[^"\\])*"|'(''|[^'])*')`)
)

func newSource(text string) source {
	starts := []int{0}
	for _, found := range lineBreak.FindAllStringIndex(text, -1) {
		starts = append(starts, found[1])
	}
	return source{text, starts}
}

// newline is the line end that the file uses first.
func (s source) newline() string {
	if at := strings.IndexAny(s.text, "\r\n"); at >= 0 {
		return lineBreak.FindString(s.text[at:])
	}
	return "\n"
}

func (s source) lineOf(at int) int {
	line, _ := slices.BinarySearch(s.lineStarts, at+1)
	return line
}

func (s source) lineStart(at int) int { return s.lineStarts[s.lineOf(at)-1] }

func (s source) lineEnd(at int) int {
	if length := strings.IndexAny(s.text[at:], "\r\n"); length >= 0 {
		return at + length
	}
	return len(s.text)
}

// indent is the white space that starts the line.
func (s source) indent(at int) string {
	line := s.text[s.lineStart(at):]
	return line[:len(line)-len(strings.TrimLeft(line, " "))]
}

func (s source) skip(at int, pattern *lazy.Pattern) int {
	return at + len(pattern.FindString(s.text[at:]))
}

// past steps over the token if it is what comes next, comments aside.
func (s source) past(at int, token string) int {
	if next := s.skip(at, gap); strings.HasPrefix(s.text[next:], token) {
		return next + len(token)
	}
	return at
}

// start is where a node begins, with its anchor and tag.
func (s source) start(node *yaml.Node) int {
	if node.Line > len(s.lineStarts) {
		return len(s.text)
	}
	at := s.lineStarts[node.Line-1]
	for range node.Column - 1 {
		_, size := utf8.DecodeRuneInString(s.text[at:])
		at += size
	}
	return at
}

// afterProperties is start, or the end of the node's anchor and tag when it has any.
func (s source) afterProperties(node *yaml.Node) int {
	if node.Anchor == "" && node.Style&yaml.TaggedStyle == 0 {
		return s.start(node)
	}
	return s.skip(s.start(node), properties)
}

// body is where a node's own text begins.
func (s source) body(node *yaml.Node) int {
	if isEmpty(node) {
		return s.afterProperties(node)
	}
	return s.skip(s.afterProperties(node), gap)
}

func (s source) end(node *yaml.Node) int {
	at := s.body(node)
	switch {
	case node.Kind == yaml.AliasNode:
		return at + len("*"+node.Value)
	case isFlow(node):
		return s.flowEnd(node, at)
	case node.Kind != yaml.ScalarNode:
		return s.end(node.Content[len(node.Content)-1])
	case node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		return s.skip(at, quotedScalar)
	case isBlockScalar(node):
		at = s.lineEnd(at)
	}
	// Without escapes, the text differs from the value in white space alone.
	for word := range strings.FieldsFuncSeq(node.Value, unicode.IsSpace) {
		if found := strings.Index(s.text[at:], word); found >= 0 {
			at += found + len(word)
		}
	}
	return at
}

func (s source) flowEnd(node *yaml.Node, open int) int {
	at := open + 1
	if len(node.Content) > 0 {
		at = s.end(node.Content[len(node.Content)-1])
	}
	if !strings.ContainsAny(s.text[open:min(open+1, len(s.text))], "[{") {
		return at // a lone pair in a flow list has no braces
	}
	return min(s.skip(s.past(s.past(at, ":"), ","), gap)+1, len(s.text))
}

// dash is where the - of an item of a block list stands.
func (s source) dash(list *yaml.Node, item int) int {
	if item == 0 {
		return s.body(list)
	}
	return s.skip(s.end(list.Content[item-1]), gap)
}

// indentStep is how far the file indents a nested mapping.
func indentStep(root *yaml.Node) string {
	var step int
	for i := 1; root != nil && i < len(root.Content) && step == 0; i += 2 {
		if value := root.Content[i]; value.Kind == yaml.MappingNode && !isFlow(value) {
			step = max(0, value.Content[0].Column-root.Content[i-1].Column)
		}
	}
	return strings.Repeat(" ", cmp.Or(step, 2))
}

func isFlow(node *yaml.Node) bool { return node.Style&yaml.FlowStyle != 0 }

func isBlockScalar(node *yaml.Node) bool {
	return node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
}

func isEmpty(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.Value == "" && node.Style&^yaml.TaggedStyle == 0
}

func endsInBlockScalar(node *yaml.Node) bool {
	for len(node.Content) > 0 {
		node = node.Content[len(node.Content)-1]
	}
	return isBlockScalar(node)
}
