package toolperm

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
	"github.com/gatehouse-agents/gatehouse/seeds"
)

var catalog, templates = seeds.Tools()

const maxNameBytes = 128

var wellFormed = regexp.MustCompile(`^[\w.-]+:[\w.-]+$`)

// Action is whether one tool:action is allowed.
type Action struct {
	Name    string
	Allowed bool
}

// Template is permissions that can be applied by name.
type Template struct {
	Name, Description string
	Permissions
}

// Catalog returns the well-known actions.
func (*Service) Catalog(p auth.Principal) ([]*seeds.ToolAction, error) {
	if err := p.RequireRole(auth.RoleUser); err != nil {
		return nil, err
	}
	actions := make([]*seeds.ToolAction, len(catalog))
	for i, action := range catalog {
		actions[i] = &action
	}
	return actions, nil
}

// Templates returns readonly, restricted and full.
func (*Service) Templates(p auth.Principal) ([]*Template, error) {
	if err := p.RequireRole(auth.RoleUser); err != nil {
		return nil, err
	}
	shown := make([]*Template, len(templates))
	for i, template := range templates {
		shown[i] = &Template{template.Name, template.Description, *layers{own: permissionsOf(template)}.show()}
	}
	return shown, nil
}

func findTemplate(name string) (models.ToolPermissions, error) {
	var names []string
	for _, template := range templates {
		if strings.EqualFold(template.Name, name) {
			return permissionsOf(template), nil
		}
		names = append(names, template.Name)
	}
	return models.ToolPermissions{}, fault.InvalidInput.New("there is no template %.64q; choose one of %s", name, strings.Join(names, ", "))
}

// permissionsOf lists the well-known actions that a template denies too, so that a matrix shows them.
func permissionsOf(template seeds.ToolTemplate) models.ToolPermissions {
	tools := models.ToolPermissions{DenyUnlisted: !template.AllowUnlisted, Actions: map[string]bool{}}
	if tools.DenyUnlisted {
		for _, action := range catalog {
			tools.Actions[action.Name] = false
		}
	}
	for _, name := range template.Allowed {
		tools.Actions[name] = true
	}
	return tools
}

func canonicalName(name string) (string, error) {
	if len(name) > maxNameBytes || !wellFormed.MatchString(name) {
		return "", fault.InvalidInput.New("%.128q is not of the form tool:action, such as disk:write, in at most %d bytes", name, maxNameBytes)
	}
	return strings.ToLower(name), nil
}

// namesIn returns the catalog's names in its order, then the others that the policies list.
func namesIn(policies ...policy.ToolPolicy) (names []string) {
	others := map[string]bool{}
	for _, tools := range policies {
		maps.Copy(others, tools.Actions)
	}
	for _, action := range catalog {
		names = append(names, action.Name)
		delete(others, action.Name)
	}
	return append(names, slices.Sorted(maps.Keys(others))...)
}

func allows(tools policy.ToolPolicy, name string) bool {
	if allowed, listed := tools.Actions[name]; listed {
		return allowed
	}
	return !tools.DenyUnlisted
}
