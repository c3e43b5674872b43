package policyfile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// quorum is how many people of each group must approve.
type quorum map[string]int

// need keeps the higher count, since one person's approval counts for every rule.
func (q quorum) need(approval policy.Approval) {
	q[approval.Group] = max(q[approval.Group], approval.Count)
}

func (q quorum) String() string {
	var parts []string
	for _, group := range slices.Sorted(maps.Keys(q)) {
		parts = append(parts, fmt.Sprintf("%d of %s", q[group], group))
	}
	return "needing " + cmp.Or(strings.Join(parts, " and "), "no group")
}

// quorum reads an approval as a rule has it, a list of them, or none.
func (r *reader) quorum(node *yaml.Node) quorum {
	q, items := quorum{}, []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = r.list(node, input.MaxBatch)
	} else if input.Fold(node.Value) == "none" {
		return q
	}
	for _, item := range items {
		q.need(r.approval(item))
	}
	return q
}

// Test returns a line for each case that p answers otherwise than it expects.
func (p Policy) Test(cases []Case) (misses []string, err error) {
	var project Project
	chain, err := p.Chain(func(string) string { return project.Name })
	if err != nil {
		return nil, err
	}
	for _, c := range cases {
		project, _ = p.Project(c.Request.ProjectID, c.projectName)
		chain.Tools, chain.Barred = project.Limits(), ""
		if isBound := project.ID != "" || project.Name != ""; !isBound && p.Bound.Binds(c.Request.Caller) {
			chain.Barred = "the caller must be bound to a project; give the case a projectName"
		}
		got, err := chain.Decide(c.Request)
		if err != nil {
			return nil, err
		}
		if miss := c.miss(got); miss != "" {
			misses = append(misses, fmt.Sprintf("line %d: %.200q: %s", c.Line, cmp.Or(c.Name, c.Request.Resource), miss))
		}
	}
	return misses, nil
}

// miss says how a decision differs from what the case expects, if it does.
func (c Case) miss(got policy.Decision) string {
	needed := quorum{}
	for _, required := range got.Required {
		needed.need(required.Approval)
	}
	sameApproval := c.approval == nil || got.Result != policy.AskUser || maps.Equal(c.approval, needed)
	if got.Result == c.Expect && got.Stage == cmp.Or(c.DecidedBy, got.Stage) && sameApproval {
		return ""
	}
	expected, found := string(c.Expect), fmt.Sprintf("%s by %s", got.Result, got.Stage)
	if c.DecidedBy != "" {
		expected += " by " + string(c.DecidedBy)
	}
	if c.approval != nil {
		expected += " " + c.approval.String()
	}
	if c.approval != nil && got.Result == policy.AskUser {
		found += " " + needed.String()
	}
	return fmt.Sprintf("expected %s, got %s: %s", expected, found, got.Reason)
}
