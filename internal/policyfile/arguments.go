package policyfile

import (
	"encoding/json"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// arguments reads a mapping, or its JSON as text.
func (r *reader) arguments(into *string) func(*yaml.Node) {
	return func(node *yaml.Node) {
		if node.Kind == yaml.ScalarNode {
			*into = r.scalar(node)
		} else {
			*into = string(appendJSON(nil, node))
		}
	}
}

// appendJSON keeps duplicate keys and the digits of numbers, for the chain to judge. It stops past the limit, since aliases can multiply.
func appendJSON(to []byte, node *yaml.Node) []byte {
	if node = resolve(node); node.Kind == yaml.ScalarNode {
		return append(to, scalarJSON(node)...)
	}
	brackets, isMapping := "[]", node.Kind == yaml.MappingNode
	if isMapping {
		brackets = "{}"
	}
	to = append(to, brackets[0])
	for i := 0; i < len(node.Content) && len(to) <= policy.MaxArguments; i++ {
		isKey := isMapping && i%2 == 0
		if i > 0 && (isKey || !isMapping) {
			to = append(to, ',')
		}
		if isKey {
			to = append(append(to, quoted(resolve(node.Content[i]).Value)...), ':')
		} else {
			to = appendJSON(to, node.Content[i])
		}
	}
	return append(to, brackets[1])
}

// scalarJSON takes a bare word as JSON would, so that 007 and no stay text.
func scalarJSON(node *yaml.Node) []byte {
	switch {
	case isNull(node):
		return []byte("null")
	case node.Tag != "!!str" && json.Valid([]byte(node.Value)):
		return []byte(node.Value)
	}
	return quoted(node.Value)
}

func quoted(text string) []byte {
	encoded, _ := json.Marshal(text) // Texts always encode.
	return encoded
}
