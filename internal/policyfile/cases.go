package policyfile

import (
	"cmp"
	"fmt"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/internal/policyfile/condition"
	"github.com/gatehouse-agents/gatehouse/internal/policyfile/defaults"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const maxCases = 100_000

var stages = []policy.Stage{policy.StageEnforcedRule, policy.StageCallback, policy.StageUser, policy.StageACL, policy.StageDefaultDeny}

// Case is a request, and the answer that a policy must give it.
type Case struct {
	Line    int
	Name    string
	Request policy.Request
	Expect  policy.Result
	// DecidedBy is empty if any stage will do.
	DecidedBy   policy.Stage
	projectName string
}

// ParseCases reads a list of cases: bare, under the key cases, or as JSON Lines. A case with no time gets now.
func ParseCases(document string, now time.Time) (cases []Case, err error) {
	r, root, err := open(document, true)
	if err != nil {
		return nil, err
	}
	if err := r.checkVersion(root); err != nil {
		return nil, err
	}
	readList := func(list *yaml.Node) {
		for _, node := range r.list(list, maxCases) {
			cases = append(cases, r.testCase(node, now))
		}
	}
	switch {
	case root.Kind == yaml.SequenceNode:
		readList(root)
	case valueOf(root, "expect") != nil: // JSON Lines, of one line
		cases = []Case{r.testCase(root, now)}
	default:
		r.mapping(root, "a file of cases", field{"version", optional, func(*yaml.Node) {}}, field{"cases", required, readList})
	}
	if len(cases) == 0 && len(r.problems) == 0 {
		r.fail(root, "the file has no cases")
	}
	return cases, r.err()
}

func (r *reader) testCase(node *yaml.Node, now time.Time) Case {
	c, at := Case{Line: node.Line}, &now
	request, caller := &c.Request, &c.Request.Caller
	caller.UseDefaultCallback = true
	read := r.mapping(node, "a case",
		field{"name", optional, r.text(&c.Name)},
		field{"permissionType", required, oneOf(r, &request.Type, permissionTypes)},
		field{"resource", required, r.text(&request.Resource)},
		field{"expect", required, oneOf(r, &c.Expect, results)},
		field{"decidedBy", optional, oneOf(r, &c.DecidedBy, stages)},
		field{"access", optional, oneOf(r, &request.Access, accesses)},
		field{"tool", optional, r.text(&request.Tool)},
		field{"cwd", optional, r.text(&request.Cwd)},
		field{"time", optional, r.time(&at)},
		field{"curator", optional, r.flag(&caller.Curator)},
		field{"useDefaultCallback", optional, r.flag(&caller.UseDefaultCallback)},
		field{"userId", optional, r.text(&caller.UserID)},
		field{"callerId", optional, r.text(&caller.ID)},
		field{"callerName", optional, r.text(&caller.Name)},
		field{"projectId", optional, r.text(&request.ProjectID)},
		field{"projectName", optional, r.text(&c.projectName)},
	)
	request.Now = *at
	if read {
		// The server refuses such a request, so a case that expects DENIED must not pass by it.
		_, err := policy.Chain{}.Decide(c.Request)
		r.check(node, err)
	}
	return c
}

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

// Test returns a line for each case that p answers otherwise than it expects.
func (p Policy) Test(cases []Case) (misses []string, err error) {
	var c Case
	chain, err := p.Chain(func(string) string { return c.projectName })
	if err != nil {
		return nil, err
	}
	for _, c = range cases {
		got, err := chain.Decide(c.Request)
		if err != nil {
			return nil, err
		}
		if got.Result == c.Expect && got.Stage == cmp.Or(c.DecidedBy, got.Stage) {
			continue
		}
		expected := string(c.Expect)
		if c.DecidedBy != "" {
			expected += " by " + string(c.DecidedBy)
		}
		misses = append(misses, fmt.Sprintf("line %d: %.200q: expected %s, got %s by %s: %s",
			c.Line, cmp.Or(c.Name, c.Request.Resource), expected, got.Result, got.Stage, got.Reason))
	}
	return misses, nil
}
