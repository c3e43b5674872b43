package policyfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/yamledit"
)

// Text reads a file's bytes as UTF-8, or as the UTF-16 that a byte order mark announces.
func Text(raw []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), raw)
	if err != nil {
		return "", fault.InvalidInput.New("the file must be UTF-8 text")
	}
	return string(text), input.Text("the file", string(text), MaxBytes)
}

// open parses a document. With jsonLines, several JSON values make a list.
func open(document string, jsonLines bool) (*reader, *yaml.Node, error) {
	if err := input.Text("the file", document, MaxBytes); err != nil {
		return nil, nil, err
	}
	document = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(document, "\uFEFF"))
	r := &reader{}
	roots, isJSON := jsonValues(document)
	if !isJSON {
		var err error
		if roots, err = yamlDocuments(document); err != nil {
			return nil, nil, fault.InvalidInput.New("the file is not valid YAML or JSON: %v", syntaxError(document, err))
		}
		r.lines = strings.Split(document, "\n")
	}
	switch {
	case len(roots) == 0:
		return nil, nil, fault.InvalidInput.New("the file is empty, or holds only comments")
	case len(roots) > 1 && isJSON && jsonLines:
		return r, &yaml.Node{Kind: yaml.SequenceNode, Line: 1, Content: roots}, nil
	case len(roots) > 1:
		return nil, nil, fault.InvalidInput.New("line %d: a second document starts here; join the two", roots[1].Line)
	}
	return r, roots[0], nil
}

var (
	looksLikeJSON    = regexp.MustCompile(`^\s*(//|[\[{]\s*(//|["{]))`)
	invalidCharacter = regexp.MustCompile(`^invalid character '.+?'+`)
	bareStar         = regexp.MustCompile(`(?m)^[^#\n]*: +\*([^\w-]|$)`)
)

// syntaxError names the cause in the terms of the syntax that the file was meant to have.
func syntaxError(text string, yamlErr error) error {
	lineAt := func(offset int) int { return 1 + strings.Count(text[:offset], "\n") }
	if broken, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(any))); ok && looksLikeJSON.MatchString(text) {
		problem := "it ends too early; a closing quote or bracket is missing"
		if character := invalidCharacter.FindString(broken.Error()); character != "" {
			problem = character + "; check the commas, quotes and brackets before it"
		}
		return fmt.Errorf("line %d: %s", lineAt(max(int(broken.Offset)-1, 0)), problem)
	}
	if star := bareStar.FindStringIndex(text); star != nil && strings.Contains(yamlErr.Error(), "alphabetic or numeric") {
		return fmt.Errorf("line %d: put a value that starts with * in quotes", lineAt(star[0]))
	}
	return yamledit.SyntaxError(text, yamlErr)
}

func yamlDocuments(text string) (roots []*yaml.Node, err error) {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		if len(document.Content) > 0 && !isNull(document.Content[0]) {
			roots = append(roots, document.Content[0])
		}
	}
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Tag == "!!null" }

// jsonValues reads JSON into the nodes of YAML, whose own parser refuses some of JSON's escapes.
func jsonValues(text string) (roots []*yaml.Node, ok bool) {
	const maxDepth = 32
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	top := &yaml.Node{}
	parents := []*yaml.Node{top}
	for line, offset := 1, int64(0); len(parents) <= maxDepth; {
		token, err := decoder.Token()
		if err != nil {
			return top.Content, errors.Is(err, io.EOF) && len(parents) == 1
		}
		line += strings.Count(text[offset:decoder.InputOffset()], "\n")
		offset = decoder.InputOffset()
		if token == json.Delim('}') || token == json.Delim(']') {
			parents = parents[:len(parents)-1]
			continue
		}
		node, parent := jsonNode(token), parents[len(parents)-1]
		node.Line, parent.Content = line, append(parent.Content, node)
		if node.Kind != yaml.ScalarNode {
			parents = append(parents, node)
		}
	}
	return nil, false
}

func jsonNode(token json.Token) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode}
	switch value := token.(type) {
	case json.Delim:
		if node.Kind = yaml.SequenceNode; value == '{' {
			node.Kind = yaml.MappingNode
		}
	case string:
		node.Tag, node.Value = "!!str", value
	case json.Number:
		node.Value = value.String()
	case bool:
		node.Value = strconv.FormatBool(value)
	default:
		node.Tag, node.Value = "!!null", "null"
	}
	return node
}
