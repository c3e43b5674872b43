// Package tools knows the well-known tool actions, and the templates of tool permissions.
package tools

import (
	"maps"
	"regexp"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/seeds"
)

// Catalog and Templates ship with the server, and must not be changed.
var Catalog, Templates = seeds.Tools()

const maxNameBytes = 128

var wellFormed = regexp.MustCompile(`^[\w.-]+:[\w.-]+$`)

// ActionName returns a tool:action as it is stored.
func ActionName(name string) (string, error) {
	if len(name) > maxNameBytes || !wellFormed.MatchString(name) {
		return "", fault.InvalidInput.New("%.128q is not of the form tool:action, such as disk:write, in at most %d bytes", name, maxNameBytes)
	}
	return strings.ToLower(name), nil
}

// Template returns the permissions that a name stands for.
func Template(name string) (models.ToolPermissions, error) {
	var names []string
	for _, template := range Templates {
		if strings.EqualFold(template.Name, name) {
			return PermissionsOf(template), nil
		}
		names = append(names, template.Name)
	}
	return models.ToolPermissions{}, fault.InvalidInput.New("there is no template %.64q; choose one of %s", name, strings.Join(names, ", "))
}

// PermissionsOf lists the well-known actions that a template denies too, so that a matrix shows them.
func PermissionsOf(template seeds.ToolTemplate) models.ToolPermissions {
	permissions := models.ToolPermissions{DenyUnlisted: !template.AllowUnlisted, Actions: map[string]bool{}}
	if permissions.DenyUnlisted {
		for _, action := range Catalog {
			permissions.Actions[action.Name] = false
		}
	}
	for _, name := range template.Allowed {
		permissions.Actions[name] = true
	}
	return permissions
}

// Same reports whether two permissions list the same.
func Same(a, b models.ToolPermissions) bool {
	return a.DenyUnlisted == b.DenyUnlisted && maps.Equal(a.Actions, b.Actions)
}
