package yamledit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

// Aliases can multiply a small file, or loop.
const (
	maxExpandedSize = 4 << 20
	maxGrowth       = 100
	maxUnshared     = 100
	nodeSize        = 32
	maxDepth        = 100
)

// String is a value that is always written in double quotes, because a YAML 1.1
// reader takes a bare no, on or 007 for something else.
func String(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: text}
}

// Bare is a number or a boolean, written without quotes.
func Bare(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

// Strings is a list of String values.
func Strings(texts ...string) *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, text := range texts {
		list.Content = append(list.Content, String(text))
	}
	return list
}

// Pair is a mapping with one key.
func Pair(key string, value *yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{Bare(key), value}}
}

// IsNull reports whether a value is absent or null.
func IsNull(node *yaml.Node) bool {
	saysNull := node != nil && node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
	return node == nil || saysNull
}

// keyIndex returns the place of a key in a mapping's Content, or -1.
func keyIndex(mapping *yaml.Node, key string) int {
	if mapping != nil && mapping.Kind == yaml.MappingNode {
		for i := 0; i < len(mapping.Content); i += 2 {
			if mapping.Content[i].Value == key {
				return i
			}
		}
	}
	return -1
}

func lookup(node *yaml.Node, path []string) *yaml.Node {
	for _, key := range path {
		i := keyIndex(node, key)
		if i < 0 {
			return nil
		}
		node = node.Content[i+1]
	}
	return node
}

// with returns a copy of node that has value at path. A nil value deletes the key.
func with(node *yaml.Node, path []string, value *yaml.Node) (*yaml.Node, error) {
	if len(path) == 0 {
		return value, nil
	}
	changed := yaml.Node{Kind: yaml.MappingNode}
	if !IsNull(node) {
		changed = *node
		changed.Content = slices.Clone(node.Content)
	}
	if strings.Contains(changed.Value, ":\u00a0") {
		return nil, &Error{node.Line, noBreakSpace}
	}
	if changed.Kind != yaml.MappingNode {
		return nil, &Error{node.Line, fmt.Sprintf("this must hold key: value pairs, to take the key %s", path[0])}
	}
	child, err := with(lookup(node, path[:1]), path[1:], value)
	switch i := keyIndex(node, path[0]); {
	case err != nil:
		return nil, err
	case i < 0:
		changed.Content = append(changed.Content, Bare(path[0]), child)
	case child == nil:
		changed.Content = slices.Delete(changed.Content, i, i+2)
	default:
		changed.Content[i+1] = child
	}
	return &changed, nil
}

// expand returns a copy of node without aliases and merge keys.
func (s source) expand(node *yaml.Node) (*yaml.Node, error) {
	budget := min(maxExpandedSize, maxGrowth*len(s.text))
	return expandWithin(node, &budget, 0)
}

func expandWithin(node *yaml.Node, budget *int, depth int) (*yaml.Node, error) {
	if *budget -= nodeSize + len(node.Value); *budget < 0 || depth > maxDepth {
		return nil, &Error{node.Line, "the file nests too deeply or expands too far; use fewer aliases"}
	}
	if node.Kind == yaml.AliasNode {
		return expandWithin(node.Alias, budget, depth+1)
	}
	expanded := *node
	expanded.Content = make([]*yaml.Node, len(node.Content))
	for i, child := range node.Content {
		var err error
		if expanded.Content[i], err = expandWithin(child, budget, depth+1); err != nil {
			return nil, err
		}
	}
	if node.Kind == yaml.MappingNode {
		return &expanded, merge(&expanded)
	}
	return &expanded, nil
}

// merge replaces a mapping's << key by the pairs that it brings in.
func merge(mapping *yaml.Node) error {
	var pairs, bases []*yaml.Node
	seen := map[string]bool{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, value := pair[0], pair[1]
		switch {
		case key.Kind != yaml.ScalarNode:
			return &Error{key.Line, "a key must be text; quote a value that starts with {{"}
		case seen[key.Value]:
			return &Error{key.Line, fmt.Sprintf("the key %.60q appears twice; keep one", key.Value)}
		case key.ShortTag() != "!!merge":
			pairs = append(pairs, pair...)
		case value.Kind == yaml.SequenceNode:
			bases = value.Content
		default:
			bases = []*yaml.Node{value}
		}
		seen[key.Value] = true
	}
	for _, base := range bases {
		if base.Kind != yaml.MappingNode {
			return &Error{base.Line, "<< can only merge key: value pairs"}
		}
		for pair := range slices.Chunk(base.Content, 2) {
			if !seen[pair[0].Value] {
				seen[pair[0].Value] = true
				pairs = append(pairs, pair...)
			}
		}
	}
	mapping.Content = pairs
	return nil
}

// Bare text outside this pattern is a string to every reader, so quoting it keeps its meaning.
var bareInFlow = lazy.Regexp(`^[-+.]?\w([\w./+-]|:\w| \w)*$`)

// inline writes an expanded value on one line.
func inline(node *yaml.Node) string { return render(node, false) }

// sameMeaning compares expanded values. The order of keys does not count.
func sameMeaning(a, b *yaml.Node) bool { return render(a, true) == render(b, true) }

func render(node *yaml.Node, sortKeys bool) string {
	var tag string
	if node.Style&yaml.TaggedStyle != 0 {
		tag = node.Tag + " "
	}
	var parts []string
	switch {
	case node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			parts = append(parts, render(item, sortKeys))
		}
		return tag + "[" + strings.Join(parts, ", ") + "]"
	case node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			parts = append(parts, render(pair[0], sortKeys)+": "+render(pair[1], sortKeys))
		}
		if sortKeys {
			slices.Sort(parts)
		}
		return tag + "{" + strings.Join(parts, ", ") + "}"
	case IsNull(node):
		return "null"
	case node.Style == 0 && bareInFlow.MatchString(node.Value):
		return node.Value
	}
	return tag + strconv.Quote(node.Value)
}
