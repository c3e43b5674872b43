package policyfile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/internal/policyfile/tools"
	"github.com/gatehouse-agents/gatehouse/models"
)

// A project has every key, since one that is left out would not be restored. With a line for each, a diff's context holds its name.
type (
	writtenProject struct {
		ID             string        `json:"id,omitempty" yaml:"id,omitempty"`
		Name           writtenText   `json:"name" yaml:"name"`
		MemberGroups   []writtenText `json:"memberGroups" yaml:"memberGroups,flow"`
		ApproverGroups []writtenText `json:"approverGroups" yaml:"approverGroups,flow"`
		Tools          any           `json:"tools" yaml:"tools"`
	}
	writtenTools struct {
		AllowUnlisted bool     `json:"allowUnlisted" yaml:"allowUnlisted"`
		Allow         []string `json:"allow,omitempty" yaml:"allow,omitempty"`
		Deny          []string `json:"deny,omitempty" yaml:"deny,omitempty"`
	}
	writtenBound struct {
		Users  []writtenText `json:"users" yaml:"users,flow"`
		Groups []writtenText `json:"groups" yaml:"groups,flow"`
	}
)

// MarshalYAML keeps it to one line. The tag "flow" cannot: after a template's name, it would apply to the next project.
func (t writtenTools) MarshalYAML() (any, error) {
	type fields writtenTools
	node := &yaml.Node{}
	err := node.Encode(fields(t))
	node.Style = yaml.FlowStyle
	return node, err
}

// nameKey is equal for the names that input.SameName takes for one.
func nameKey(name string) string {
	return strings.ToLower(strings.ToUpper(strings.Join(strings.Fields(name), " ")))
}

// writeProjects gives ids only to namesakes, which older databases may hold, so that a file suits any server.
func writeProjects(projects []Project) []writtenProject {
	namesakes := map[string]int{}
	for _, project := range projects {
		namesakes[nameKey(project.Name)]++
	}
	byName := func(a, b Project) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) }
	written := []writtenProject{}
	for _, project := range slices.SortedFunc(slices.Values(projects), byName) {
		if namesakes[nameKey(project.Name)] == 1 {
			project.ID = ""
		}
		written = append(written, writtenProject{
			project.ID, writtenText(project.Name), writeNames(project.MemberGroups), writeNames(project.ApproverGroups), writeTools(project.Tools),
		})
	}
	return written
}

func writeNames(names []string) []writtenText {
	written := make([]writtenText, len(names))
	for i, name := range names {
		written[i] = writtenText(name)
	}
	return written
}

// writeTools returns a template's name where that says all.
func writeTools(permissions models.ToolPermissions) any {
	for _, template := range tools.Templates {
		if tools.Same(permissions, tools.PermissionsOf(template)) {
			return template.Name
		}
	}
	written := writtenTools{AllowUnlisted: !permissions.DenyUnlisted}
	for _, name := range slices.Sorted(maps.Keys(permissions.Actions)) {
		if permissions.Actions[name] {
			written.Allow = append(written.Allow, name)
		} else {
			written.Deny = append(written.Deny, name)
		}
	}
	return written
}
