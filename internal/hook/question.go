package hook

import (
	"context"
	"slices"

	"github.com/gatehouse-agents/gatehouse/internal/client"
	"github.com/gatehouse-agents/gatehouse/internal/toolcall"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// question is one thing that a tool call does. A person is asked about it at most once.
type question struct {
	toolcall.Check
	// effects must be allowed too, though a person's answer to the question covers them.
	effects []toolcall.Check
	// aliases are its other spellings. They need no allow, but a rule against them holds.
	aliases []toolcall.Check
}

// narrow returns the checks to make. Where there is more than one reading it
// evaluates them first, so that nobody is asked twice, or about a call that is denied
// anyway. Then it returns only the check that is denied, which is made for its audit entry.
func (c call) narrow(ctx context.Context, server *client.Client, questions []question) (needed []client.Check, denied bool, err error) {
	if q := questions[0]; len(questions) == 1 && len(q.effects)+len(q.aliases) == 0 {
		return []client.Check{c.check(q.Check)}, false, nil
	}
	for _, q := range questions {
		readings := slices.Concat([]toolcall.Check{q.Check}, q.effects, q.aliases)
		var coversEffects, coversAliases bool
		for i, reading := range readings {
			decision, err := server.Evaluate(ctx, c.check(reading))
			if err != nil {
				return nil, false, err
			}
			isAlias := i > len(q.effects)
			if i > 0 && (decision.Result == policy.Allowed || isAlias && !objects(decision)) {
				continue
			}
			if decision.Result == policy.Denied {
				return []client.Check{c.check(reading)}, true, nil
			}
			if coversEffects || isAlias && coversAliases {
				continue
			}
			needed = append(needed, c.check(reading))
			coversAliases = decision.Result != policy.Allowed
			coversEffects = coversAliases && i == 0
		}
	}
	return needed, false, nil
}

// objects reports whether something speaks against a check, as opposed to nothing speaking for it.
func objects(decision *client.Decision) bool {
	if decision.Result == policy.Denied {
		return decision.DecidedBy != policy.StageDefaultDeny
	}
	return slices.ContainsFunc(decision.Trace, func(step client.Step) bool {
		return step.Result == policy.AskUser && (step.RuleID != "" || step.Stage == policy.StageCallback)
	})
}

func (c call) check(check toolcall.Check) client.Check {
	return client.Check{Type: check.Type, Resource: check.Resource, Access: check.Access, Tool: check.Tool, Cwd: check.Cwd, ConversationID: c.session}
}
