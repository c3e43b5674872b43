package policyfile

import (
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/policy"
)

const maxCases = 100_000

var stages = []policy.Stage{
	policy.StageToolPolicy, policy.StageEnforcedRule, policy.StageCallback, policy.StageUser, policy.StageACL, policy.StageDefaultDeny,
}

// Case is a request, and the answer that a policy must give it.
type Case struct {
	Line    int
	Name    string
	Request policy.Request
	Expect  policy.Result
	// DecidedBy is empty if any stage will do.
	DecidedBy   policy.Stage
	projectName string
	approval    quorum // nil if any will do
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
		field{"approval", narrowing, func(value *yaml.Node) { c.approval = r.quorum(value) }},
		field{"access", optional, oneOf(r, &request.Access, accesses)},
		field{"tool", optional, r.text(&request.Tool)},
		field{"cwd", optional, r.text(&request.Cwd)},
		field{"arguments", optional, r.arguments(&request.Arguments)},
		field{"time", optional, r.time(&at)},
		field{"curator", optional, r.flag(&caller.Curator)},
		field{"useDefaultCallback", optional, r.flag(&caller.UseDefaultCallback)},
		field{"userId", optional, r.text(&caller.UserID)},
		field{"groups", optional, func(value *yaml.Node) { caller.Groups = r.names(value, r.group) }},
		field{"callerId", optional, r.text(&caller.ID)},
		field{"callerName", optional, r.text(&caller.Name)},
		field{"projectId", optional, r.text(&request.ProjectID)},
		field{"projectName", optional, r.text(&c.projectName)},
	)
	request.Now = *at
	if read && len(c.approval) > 0 && c.Expect != policy.AskUser {
		r.fail(node, "only a case that expects ASK_USER can have an approval")
	}
	if read {
		// The server refuses such a request, so a case that expects DENIED must not pass by it.
		_, err := policy.Chain{}.Decide(c.Request)
		r.check(node, err)
	}
	return c
}
