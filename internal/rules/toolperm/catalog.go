package toolperm

import (
	"context"
	"maps"
	"slices"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/policyfile/tools"
	"github.com/gatehouse-agents/gatehouse/policy"
	"github.com/gatehouse-agents/gatehouse/seeds"
)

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

// Catalog returns the well-known actions, then one for each tool server.
func (s *Service) Catalog(ctx context.Context, p auth.Principal) ([]*seeds.ToolAction, error) {
	if err := p.RequireRole(auth.RoleUser); err != nil {
		return nil, err
	}
	global, err := s.snapshots.CurrentGlobal(ctx)
	if err != nil {
		return nil, err
	}
	var actions []*seeds.ToolAction
	for _, action := range tools.Catalog {
		actions = append(actions, &action)
	}
	for _, name := range slices.Sorted(maps.Keys(global.ToolServers)) {
		server := global.ToolServers[name]
		actions = append(actions, &seeds.ToolAction{Name: server.ToolAction(), Description: server.Summary()})
	}
	return actions, nil
}

// Templates returns readonly, restricted and full.
func (*Service) Templates(p auth.Principal) ([]*Template, error) {
	if err := p.RequireRole(auth.RoleUser); err != nil {
		return nil, err
	}
	shown := make([]*Template, len(tools.Templates))
	for i, template := range tools.Templates {
		shown[i] = &Template{template.Name, template.Description, *layers{own: tools.PermissionsOf(template)}.show()}
	}
	return shown, nil
}

// namesIn returns the catalog's names in its order, then the others that the policies list.
func namesIn(policies ...policy.ToolPolicy) (names []string) {
	others := map[string]bool{}
	for _, one := range policies {
		maps.Copy(others, one.Actions)
	}
	for _, action := range tools.Catalog {
		names = append(names, action.Name)
		delete(others, action.Name)
	}
	return append(names, slices.Sorted(maps.Keys(others))...)
}

func allows(one policy.ToolPolicy, name string) bool {
	_, allowed := snapshot.Permits(one, name)
	return allowed
}
