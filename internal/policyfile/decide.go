package policyfile

import (
	"slices"

	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/policyfile/condition"
	"github.com/gatehouse-agents/gatehouse/internal/policyfile/defaults"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Chain returns p as it decides for a user with no remembered answer.
func (p Policy) Chain(projectName func(id string) string) (chain policy.Chain, err error) {
	rules := make([]policy.Rule, len(p.Rules))
	for i, spec := range p.Rules {
		rules[i] = (&models.ACLRule{RuleSpec: spec}).Policy()
	}
	chain.Callbacks = condition.Callbacks(p.Callbacks, projectName)
	if chain.Rules, err = policy.NewRules(rules); err != nil {
		return chain, err
	}
	if chain.Programs, err = policy.ParsePrograms(p.Programs); err != nil {
		return chain, err
	}
	chain.Default, err = defaults.Compile(p.DefaultCallback)
	return chain, err
}

// Project finds a project by its id, or else by its name. One that p lacks may still be on the server, and allows every tool.
func (p Policy) Project(id, name string) (project Project, found bool) {
	i := slices.IndexFunc(p.Projects, func(project Project) bool { return id != "" && project.ID == id })
	if i < 0 {
		i = slices.IndexFunc(p.Projects, func(project Project) bool { return input.SameName(project.Name, name) })
	}
	if i < 0 {
		return Project{ID: id, Name: name}, false
	}
	return p.Projects[i], true
}

// Limits returns the project's tool permissions as a chain takes them.
func (p Project) Limits() []policy.ToolPolicy {
	return []policy.ToolPolicy{p.Tools.Policy("the project")}
}

// Binds reports whether a caller must be bound to a project.
func (b Bound) Binds(caller policy.Caller) bool {
	inGroup := slices.ContainsFunc(caller.Groups, func(group string) bool { return slices.Contains(b.Groups, group) })
	return inGroup || slices.Contains(b.Users, caller.UserID)
}
