package policyfile

import (
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Format is a syntax that a policy can be written in.
type Format string

// The formats. Parse reads either.
const (
	YAML Format = "YAML"
	JSON Format = "JSON"
)

// The written forms leave out what has its default value.
type (
	writtenPolicy struct {
		Version         int               `json:"version" yaml:"version"`
		Rules           []any             `json:"rules" yaml:"rules"`
		Callbacks       []writtenCallback `json:"callbacks" yaml:"callbacks"`
		Programs        writtenPrograms   `json:"programs" yaml:"programs"`
		DefaultCallback writtenText       `json:"defaultCallback" yaml:"defaultCallback"`
		Projects        []writtenProject  `json:"projects" yaml:"projects"`
		RequireProject  writtenBound      `json:"requireProject" yaml:"requireProject"`
	}
	writtenPreset struct {
		Preset string `yaml:"preset"`
	}
	writtenApproval struct {
		Group    writtenText `json:"group" yaml:"group"`
		Count    int         `json:"count" yaml:"count"`
		Remember bool        `json:"remember,omitempty" yaml:"remember,omitempty"`
	}
	writtenRule struct {
		PermissionType  policy.Type      `json:"permissionType" yaml:"permissionType"`
		ResourcePrefix  writtenText      `json:"resourcePrefix" yaml:"resourcePrefix"`
		Result          policy.Result    `json:"result" yaml:"result"`
		Access          policy.Access    `json:"access,omitempty" yaml:"access,omitempty"`
		Enforced        *bool            `json:"enforced,omitempty" yaml:"enforced,omitempty"`
		IncludeCurators bool             `json:"includeCurators,omitempty" yaml:"includeCurators,omitempty"`
		UserID          writtenText      `json:"userId,omitempty" yaml:"userId,omitempty"`
		CallerID        writtenText      `json:"callerId,omitempty" yaml:"callerId,omitempty"`
		Group           writtenText      `json:"group,omitempty" yaml:"group,omitempty"`
		Approval        *writtenApproval `json:"approval,omitempty" yaml:"approval,omitempty,flow"`
		Description     writtenText      `json:"description,omitempty" yaml:"description,omitempty"`
		ExpiresAt       string           `json:"expiresAt,omitempty" yaml:"expiresAt,omitempty"`
	}
	writtenCallback struct {
		Name      writtenText   `json:"name" yaml:"name"`
		Condition writtenText   `json:"condition" yaml:"condition"`
		Result    policy.Result `json:"result" yaml:"result"`
		Enabled   *bool         `json:"enabled,omitempty" yaml:"enabled,omitempty"`
	}
)

// writtenText is text that an admin wrote.
type writtenText string

// MarshalYAML quotes text that starts with white space or holds a rare line
// break, which the encoder's block style does not carry intact.
func (t writtenText) MarshalYAML() (any, error) {
	text := string(t)
	if needsDoubleQuotes(text) {
		return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: text}, nil
	}
	return text, nil
}

func needsDoubleQuotes(text string) bool {
	return strings.TrimLeft(text, " \t\n") != text || strings.ContainsAny(text, "\u0085\u2028\u2029")
}

func writeRule(spec models.RuleSpec) writtenRule {
	rule := writtenRule{
		PermissionType: spec.PermissionType, ResourcePrefix: writtenText(spec.ResourcePrefix), Result: spec.Result, Access: spec.Access,
		IncludeCurators: spec.IncludeCurators, UserID: writtenText(spec.UserID), CallerID: writtenText(spec.CallerID),
		Group: writtenText(spec.Group), Description: writtenText(spec.Description),
	}
	if spec.Result == policy.Denied && !spec.Enforced {
		rule.Enforced = new(false)
	}
	if spec.ExpiresAt != nil {
		rule.ExpiresAt = spec.ExpiresAt.UTC().Format(time.RFC3339Nano)
	}
	if a := spec.Approval; a != nil {
		rule.Approval = &writtenApproval{writtenText(a.Group), a.Count, a.Remember}
	}
	return rule
}

func writeRules(rules []models.RuleSpec, namePresets bool) []any {
	written := []any{}
	for len(rules) > 0 {
		if name, count := leadingPreset(rules); namePresets && count > 0 {
			written, rules = append(written, writtenPreset{name}), rules[count:]
		} else {
			written, rules = append(written, writeRule(rules[0])), rules[1:]
		}
	}
	return written
}

func (p Policy) written(namePresets bool) writtenPolicy {
	w := writtenPolicy{
		Version: formatVersion, Rules: writeRules(p.Rules, namePresets), Callbacks: []writtenCallback{},
		Programs: writtenPrograms(p.Programs), DefaultCallback: shipped,
		Projects: writeProjects(p.Projects), RequireProject: writtenBound{writeNames(p.Bound.Users), writeNames(p.Bound.Groups)},
	}
	for _, spec := range p.Callbacks {
		callback := writtenCallback{Name: writtenText(spec.Name), Condition: writtenText(spec.Condition), Result: spec.Result}
		if !spec.Enabled {
			callback.Enabled = new(false)
		}
		w.Callbacks = append(w.Callbacks, callback)
	}
	if p.DefaultCallback != nil {
		w.DefaultCallback = writtenText(*p.DefaultCallback)
	}
	return w
}

// Write returns a file with every section. The same policy always gives the same bytes.
// Only YAML names presets: a program that reads the JSON finds every rule.
func (p Policy) Write(format Format) (string, error) {
	if format != JSON {
		return encodeYAML(p.written(true))
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(p.written(false))
	return out.String(), err
}

func encodeYAML(value any) (string, error) {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(value), encoder.Close())
	return out.String(), err
}

// Diff returns a unified diff of two policies as YAML, which is empty if they are the same.
// It names no preset, so that it shows just the rules that differ.
func Diff(before, after Policy) (string, error) {
	saved, err := encodeYAML(before.written(false))
	if err != nil {
		return "", err
	}
	wanted, err := encodeYAML(after.written(false))
	return udiff.Unified("saved", "file", saved, wanted), err
}
