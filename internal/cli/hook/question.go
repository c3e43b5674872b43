package hook

import (
	"context"
	"slices"

	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// question is one thing that a tool call does.
type question struct {
	toolcall.Check
	// effects must be allowed too, though a person's answer to the question covers them.
	effects []toolcall.Check
	// aliases are its other spellings. They need no allow, but a rule against them holds.
	aliases []toolcall.Check
	// linksToHeld means that a link in a command leads to a file that runs later, which only an alias shows.
	linksToHeld bool
}

func (q *question) addAlias(alias toolcall.Check) {
	if !slices.Contains(q.aliases, alias) {
		q.aliases = append(q.aliases, alias)
	}
}

func (q *question) addEffect(effect toolcall.Check) {
	if !slices.Contains(q.effects, effect) {
		q.effects = append(q.effects, effect)
	}
}

// plan is the actions of the one check that is made for a call.
type plan struct {
	// asks wait for a person. The settled ones are there for the audit entry.
	settled, asks []policy.Action
	// denied means that settled holds only the action that is denied.
	denied bool
	// covers means that a reading was left out, because the answer to an ask stands for it.
	covers bool
}

// actions lists each once, with what asks first.
func (p plan) actions() (actions []policy.Action) {
	for _, action := range slices.Concat(p.asks, p.settled) {
		if !slices.Contains(actions, action) {
			actions = append(actions, action)
		}
	}
	return actions
}

// narrow evaluates first where there is more than one reading, to choose the readings that the check holds.
func (c call) narrow(ctx context.Context, server *client.Client, l *located) (p plan, err error) {
	if q := l.questions[0]; len(l.questions) == 1 && len(q.effects)+len(q.aliases) == 0 && l.home.respell(q.Check) == q.Check {
		return plan{settled: []policy.Action{q.Check}}, nil
	}
	for _, q := range l.questions {
		asksBefore, coversEffects := len(p.asks), false
		for i, reading := range slices.Concat([]policy.Action{q.Check}, q.effects, q.aliases) {
			isAlias := i > len(q.effects)
			action, decision, err := c.evaluate(ctx, server, l.home, reading)
			switch {
			case err != nil:
				return p, err
			case i == 0 && decision.Result == policy.Allowed:
				p.settled = append(p.settled, action)
			case decision.Result == policy.Allowed:
			case isAlias && !q.heeds(decision):
			case decision.Result == policy.Denied:
				return plan{settled: []policy.Action{action}, denied: true}, nil
			case coversEffects || isAlias && len(p.asks) > asksBefore:
				p.covers = true
			default:
				p.asks, coversEffects = append(p.asks, action), i == 0
			}
		}
	}
	return p, nil
}

// heeds reports whether the decision on an alias counts.
func (q *question) heeds(decision *client.Decision) bool {
	if q.Type == policy.FileAccess && !singlesOut(decision) {
		return false // A rule for everything has had its say on the file that is really opened.
	}
	held := slices.ContainsFunc(decision.Trace, func(step client.Step) bool {
		return step.Stage == policy.StageRemembered && step.Result == policy.AskUser
	})
	return objects(decision) || (held && q.linksToHeld)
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

func (c call) check(actions ...policy.Action) client.Check {
	return client.Check{Action: actions[0], Also: actions[1:], ConversationID: c.session}
}
