package seeds

import (
	_ "embed"
	"fmt"

	"github.com/goccy/go-yaml"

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

// presetGroup is command rules that share a result and a description.
type presetGroup struct {
	Description string        `yaml:"description"`
	Result      policy.Result `yaml:"result"`
	Commands    []string      `yaml:"commands"`
}

// Presets returns the lists of rules that an admin can apply by name, each in order.
func Presets() map[string][]policy.Rule {
	presets := map[string][]policy.Rule{}
	for name, groups := range decodeEmbedded[map[string][]presetGroup](presetsYAML) {
		for _, group := range groups {
			for _, command := range group.Commands {
				presets[name] = append(presets[name], policy.Rule{
					Type: policy.CommandLine, Prefix: command, Result: group.Result, IncludeCurators: true, Description: group.Description,
				})
			}
		}
	}
	return presets
}

func decodeEmbedded[T any](data []byte) (value T) {
	if err := yaml.UnmarshalWithOptions(data, &value, yaml.Strict()); err != nil {
		panic(fmt.Sprintf("seeds: an embedded file is broken: %v", err))
	}
	return value
}

// DefaultCallbackDocument returns DefaultCallback as YAML, with its comments.
func DefaultCallbackDocument() string { return string(defaultCallbackYAML) }
