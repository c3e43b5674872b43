package seeds

import _ "embed"

//go:embed tools.yaml
var toolsYAML []byte

// ToolAction is one thing that a tool can do, named tool:action.
type ToolAction struct {
	Name        string `yaml:"name"`
	Description string `yaml:"description"`
}

// ToolTemplate is a set of tool permissions that can be applied by name.
type ToolTemplate struct {
	Name        string `yaml:"name"`
	Description string `yaml:"description"`
	// AllowUnlisted says what holds for the actions that Allowed leaves out.
	AllowUnlisted bool     `yaml:"allowUnlisted"`
	Allowed       []string `yaml:"allowed"`
}

// Tools returns the catalog of well-known actions, and the templates.
func Tools() ([]ToolAction, []ToolTemplate) {
	tools := decodeEmbedded[struct {
		Catalog   []ToolAction   `yaml:"catalog"`
		Templates []ToolTemplate `yaml:"templates"`
	}](toolsYAML)
	return tools.Catalog, tools.Templates
}
