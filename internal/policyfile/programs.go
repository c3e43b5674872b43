package policyfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// Programs are stored as plain YAML, with no comment, anchor or choice of quotes,
// so that the same programs give the same text whether they came as YAML or as JSON.

const (
	// anchorsKey holds what programs share through anchors.
	anchorsKey = "define"
	// These also end an anchor that holds itself.
	maxProgramNodes = 100_000
	maxProgramDepth = 28
)

// programs returns the text to store.
func (r *reader) programs(node *yaml.Node) string {
	if node.Kind != yaml.MappingNode {
		r.fail(node, "expected each program's name with its description, or {} for none")
		return ""
	}
	before, expander := len(r.problems), expander{reader: r}
	plain := expander.expand(node, 0)
	if expander.isTooLarge {
		r.fail(node, "the programs are too large, or nest too deeply, once their anchors are filled in")
	}
	if len(r.problems) > before || len(plain.Content) == 0 {
		return ""
	}
	text, err := encodeYAML(plain)
	if err != nil {
		r.check(node, err)
	} else if _, err := policy.ParsePrograms(text); err != nil {
		r.failInPrograms(plain, text, err)
	}
	return text
}

// expander copies nodes with their aliases filled in. A copy keeps its line.
type expander struct {
	*reader
	nodes      int
	isTooLarge bool
}

func (e *expander) expand(node *yaml.Node, depth int) *yaml.Node {
	node = resolve(node)
	plain := &yaml.Node{Kind: node.Kind, Line: node.Line}
	if e.nodes++; e.nodes > maxProgramNodes || depth > maxProgramDepth {
		e.isTooLarge = true
		return plain
	}
	if node.Kind == yaml.ScalarNode {
		plain.Tag, plain.Value = "!!null", "null"
		if !isNull(node) {
			plain.Tag, plain.Value = "!!str", e.scalar(node)
		}
		if needsNoQuotes.MatchString(plain.Value) {
			plain.Tag = ""
		}
		if needsDoubleQuotes(plain.Value) || strings.Contains(plain.Value, "\n") {
			plain.Style = yaml.DoubleQuotedStyle
		}
		return plain
	}
	for i := 0; i < len(node.Content) && !e.isTooLarge; i++ {
		isKey := node.Kind == yaml.MappingNode && i%2 == 0
		item := resolve(node.Content[i])
		switch isText := item.Kind == yaml.ScalarNode && !isNull(item); {
		case isKey && !isText:
			e.fail(item, "a key must be text; put it in quotes")
		case isKey && depth == 0 && item.Value == anchorsKey:
			i++
		default:
			plain.Content = append(plain.Content, e.expand(item, depth+1))
		}
	}
	return plain
}

var (
	// needsNoQuotes matches what must keep its meaning in YAML: a switch, a count, and the key that merges.
	needsNoQuotes = regexp.MustCompile(`^((?i:true|false)|0|[1-9]\d{0,8}|<<)$`)
	lineNumber    = regexp.MustCompile(`line (\d+)`)
	leadingLine   = regexp.MustCompile(`^line (\d+): `)
	namedInError  = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	goType        = regexp.MustCompile(` into \S+$`)
	unknownField  = regexp.MustCompile(`^field (.*) not found in type \S+$`)
	yamlTags      = strings.NewReplacer("cannot unmarshal", "cannot read", "!!seq", "a list", "!!map", "key: value pairs", "!!str ", "", "!!int ", "", "!!bool ", "")
)

// failInPrograms reports each problem of text, which was written from root, at its line in the file.
func (r *reader) failInPrograms(root *yaml.Node, text string, err error) {
	problems := strings.Split(strings.TrimPrefix(err.Error(), "programs: "), "\n")
	if mismatch, ok := errors.AsType[*yaml.TypeError](err); ok {
		problems = mismatch.Errors
	}
	lines := map[string]int{}
	if written, err := yamlDocuments(text); err == nil {
		pairLines(written[0], root, lines)
	}
	for _, problem := range problems {
		problem = strings.TrimPrefix(problem, "yaml: ")
		line := placeOf(root, problem).Line
		if found := leadingLine.FindStringSubmatch(problem); found != nil {
			line, problem = max(lines[found[1]], root.Line), problem[len(found[0]):]
			problem = lineNumber.ReplaceAllStringFunc(problem, func(other string) string {
				return "line " + strconv.Itoa(lines[strings.TrimPrefix(other, "line ")])
			})
			problem = yamlTags.Replace(goType.ReplaceAllString(unknownField.ReplaceAllString(problem, `unknown key "$1"`), " here"))
		}
		r.fail(&yaml.Node{Line: line}, "in programs: %s", problem)
	}
}

// pairLines notes which line of the source each written line came from.
func pairLines(written, source *yaml.Node, lines map[string]int) {
	if line := strconv.Itoa(written.Line); lines[line] == 0 || written.Kind == yaml.ScalarNode {
		lines[line] = source.Line
	}
	for i := range min(len(written.Content), len(source.Content)) {
		pairLines(written.Content[i], source.Content[i], lines)
	}
}

// placeOf finds what a problem such as `shopctl orders: unknown role "txet"` is about: the entry that
// its first words name, and in there the text that it quotes.
func placeOf(root *yaml.Node, problem string) *yaml.Node {
	place, entry, entries := root, root, root
	path, _, _ := strings.Cut(problem, ": ")
	for name := range strings.FieldsSeq(path) {
		i := indexOfName(entries, name)
		if i < 0 {
			break
		}
		place, entry = entries.Content[i], entries.Content[i+1]
		entries = valueOf(entry, "commands")
	}
	if quoted, err := strconv.Unquote(namedInError.FindString(problem)); err == nil {
		if holder := findText(entry, quoted); holder != nil {
			return holder
		}
	}
	return place
}

func indexOfName(entries *yaml.Node, name string) int {
	for i := 0; entries != nil && entries.Kind == yaml.MappingNode && i < len(entries.Content); i += 2 {
		if slices.Contains(strings.Fields(entries.Content[i].Value), name) {
			return i
		}
	}
	return -1
}

// findText returns the shortest scalar that holds text.
func findText(node *yaml.Node, text string) (shortest *yaml.Node) {
	if node.Kind == yaml.ScalarNode && strings.Contains(node.Value, text) {
		return node
	}
	for _, item := range node.Content {
		found := findText(item, text)
		if isShorter := found != nil && shortest != nil && len(found.Value) < len(shortest.Value); isShorter || shortest == nil {
			shortest = found
		}
	}
	return shortest
}

// writtenPrograms is stored programs, which a file shows as a mapping.
type writtenPrograms string

func (p writtenPrograms) node() (*yaml.Node, error) {
	roots, err := yamlDocuments(string(p))
	if len(roots) == 0 {
		return &yaml.Node{Kind: yaml.MappingNode}, err
	}
	return roots[0], err
}

func (p writtenPrograms) MarshalYAML() (any, error) { return p.node() }

// MarshalJSON keeps the order of the keys, which a Go map would lose.
func (p writtenPrograms) MarshalJSON() ([]byte, error) {
	root, err := p.node()
	var out bytes.Buffer
	err = errors.Join(err, writeJSON(&out, root, false))
	return out.Bytes(), err
}

func writeJSON(out *bytes.Buffer, node *yaml.Node, isKey bool) (err error) {
	if node.Kind == yaml.ScalarNode {
		if isText := isKey || node.Tag == "!!str" || !json.Valid([]byte(node.Value)); !isText {
			out.WriteString(node.Value)
			return nil
		}
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(node.Value)
	}
	brackets, separators := "[]", ",,"
	if node.Kind == yaml.MappingNode {
		brackets, separators = "{}", ",:"
	}
	out.WriteByte(brackets[0])
	for i, item := range node.Content {
		if i > 0 {
			out.WriteByte(separators[i%2])
		}
		err = errors.Join(err, writeJSON(out, item, node.Kind == yaml.MappingNode && i%2 == 0))
	}
	out.WriteByte(brackets[1])
	return err
}
