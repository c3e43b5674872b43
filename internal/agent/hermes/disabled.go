package hermes

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/internal/yamledit"
)

// Each removal parses the file again, so a list with more repeats is rewritten whole.
const maxSingleRemovals = 8

var disabledPath = []string{"skills", "disabled"}

// Hermes reads YAML 1.1, where these bare words are booleans or numbers that print otherwise.
var notTextWhenBare = lazy.Regexp(`^(?i:y|n|yes|no|on|off|true|false|0[0-7_]+|0[xb][0-9a-f_]+|[1-9]\d*([:_]\d+)+)$`)

// textList reads a value that Hermes takes as a list of strings: a list, null, one string, or a string that holds a list.
func textList(value *yaml.Node) []string {
	if yamledit.IsNull(value) {
		return nil
	}
	items := []*yaml.Node{value}
	var inner yaml.Node
	if value.Kind == yaml.SequenceNode {
		items = value.Content
	} else if strings.HasPrefix(strings.TrimSpace(value.Value), "[") && yaml.Unmarshal([]byte(value.Value), &inner) == nil && inner.Content[0].Kind == yaml.SequenceNode {
		items = inner.Content[0].Content
	}
	var texts []string
	for _, item := range items {
		text := strings.TrimSpace(item.Value)
		if isText := item.Style != 0 || !notTextWhenBare.MatchString(text); isText && text != "" && !yamledit.IsNull(item) {
			texts = append(texts, text)
		}
	}
	return texts
}

// makeDisabledAList rewrites the other forms of skills.disabled.
func makeDisabledAList(config *yamledit.Document) error {
	value := config.Get(disabledPath...)
	switch {
	case value != nil && value.Kind == yaml.SequenceNode:
		return nil
	case value != nil && value.Kind == yaml.MappingNode && len(value.Content) > 0:
		return &yamledit.Error{Line: value.Line, Problem: "skills.disabled must be a list of names"}
	}
	return config.Set(disabledPath, yamledit.Strings(textList(value)...))
}

func disable(config *yamledit.Document, name string) error {
	if err := makeDisabledAList(config); err != nil || slices.Contains(textList(config.Get(disabledPath...)), name) {
		return err
	}
	return config.Append(disabledPath, yamledit.String(name))
}

// enable removes every entry that is one of names.
func enable(config *yamledit.Document, names ...string) error {
	named := func(entry string) bool { return slices.Contains(names, strings.TrimSpace(entry)) }
	if !slices.ContainsFunc(textList(config.Get(disabledPath...)), named) {
		return nil
	}
	if err := makeDisabledAList(config); err != nil {
		return err
	}
	list := *config.Get(disabledPath...)
	kept := slices.DeleteFunc(slices.Clone(list.Content), func(entry *yaml.Node) bool { return named(entry.Value) })
	if len(list.Content)-len(kept) > maxSingleRemovals {
		list.Content = kept
		return config.Set(disabledPath, &list)
	}
	for i, entry := range slices.Backward(list.Content) {
		if named(entry.Value) {
			if err := config.Remove(disabledPath, i); err != nil {
				return err
			}
		}
	}
	return nil
}
