package seeds

import (
	"bytes"
	_ "embed"
	"fmt"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/policy"
)

var (
	//go:embed default-callback.yaml
	defaultCallbackYAML []byte
	//go:embed presets.yaml
	presetsYAML []byte
)

// DefaultCallback returns the default callback that a new database starts with.
func DefaultCallback() policy.Defaults {
	return decodeEmbedded[policy.Defaults](defaultCallbackYAML)
}

// presetGroup is rules that share a result and a description.
type presetGroup struct {
	Description string        `yaml:"description"`
	Result      policy.Result `yaml:"result"`
	Commands    []string      `yaml:"commands"`
	Hosts       []string      `yaml:"hosts"`
}

func (g presetGroup) rules(t policy.Type, prefixes []string) (rules []policy.Rule) {
	for _, prefix := range prefixes {
		rules = append(rules, policy.Rule{Type: t, Prefix: prefix, Result: g.Result, IncludeCurators: true, Description: g.Description})
	}
	return rules
}

// Presets returns the lists of rules that an admin can apply by name, each in order.
func Presets() map[string][]policy.Rule {
	presets := map[string][]policy.Rule{}
	for name, groups := range decodeEmbedded[map[string][]presetGroup](presetsYAML) {
		for _, group := range groups {
			presets[name] = append(presets[name], group.rules(policy.CommandLine, group.Commands)...)
			presets[name] = append(presets[name], group.rules(policy.NetworkAccess, group.Hosts)...)
		}
	}
	return presets
}

func decodeEmbedded[T any](data []byte) (value T) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(&value); err != nil {
		panic(fmt.Sprintf("seeds: an embedded file is broken: %v", err))
	}
	return value
}

// DefaultCallbackDocument returns DefaultCallback as YAML, with its comments.
func DefaultCallbackDocument() string { return string(defaultCallbackYAML) }
