package seeds

import (
	"bytes"
	_ "embed"
	"fmt"
	"slices"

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

// presetGroup is allows that share a description.
type presetGroup struct {
	Description string        `yaml:"description"`
	Access      policy.Access `yaml:"access"`
	Commands    []string      `yaml:"commands"`
	Services    []string      `yaml:"services"`
	Folders     []string      `yaml:"folders"`
	Hosts       []string      `yaml:"hosts"`
}

func (g presetGroup) rules(t policy.Type, prefixes []string) (rules []policy.Rule) {
	for _, prefix := range prefixes {
		rules = append(rules, policy.Rule{Type: t, Prefix: prefix, Access: g.Access, Result: policy.Allowed, IncludeCurators: true, Description: g.Description})
	}
	return rules
}

// Presets returns the lists of rules that an admin can apply by name, each in order.
func Presets() map[string][]policy.Rule {
	presets := map[string][]policy.Rule{}
	for name, groups := range decodeEmbedded[map[string][]presetGroup](presetsYAML) {
		for _, g := range groups {
			presets[name] = slices.Concat(presets[name], g.rules(policy.CommandLine, g.Commands),
				g.rules(policy.DataAccess, g.Services), g.rules(policy.FileAccess, g.Folders), g.rules(policy.NetworkAccess, g.Hosts))
		}
	}
	return presets
}

// EarlierPresets returns the rules that presets had in past releases, which applying one replaces.
func EarlierPresets() map[string][]policy.Rule {
	return map[string][]policy.Rule{"coding": policy.FirstCodingPreset()}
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
