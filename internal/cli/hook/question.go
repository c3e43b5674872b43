package hook

import (
	"context"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/internal/cli/client"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// question is one thing that a tool call does. A person is asked about it at most once.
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

// plan is the checks to make for a call.
type plan struct {
	// asks wait for a person. The settled ones are made for their audit entries.
	settled, asks []client.Check
	// denied means that settled holds only the check that is denied.
	denied bool
	// covers means that a reading was left out, because the answer to an ask stands for it.
	covers bool
}

// narrow evaluates first where there is more than one reading, so that nobody
// is asked twice, or about a call that is denied anyway.
func (c call) narrow(ctx context.Context, server *client.Client, l *located) (p plan, err error) {
	if q := l.questions[0]; len(l.questions) == 1 && len(q.effects)+len(q.aliases) == 0 && l.home.respell(q.Check) == q.Check {
		return plan{settled: []client.Check{c.check(q.Check)}}, nil
	}
	for _, q := range l.questions {
		asksBefore, coversEffects := len(p.asks), false
		for i, reading := range slices.Concat([]toolcall.Check{q.Check}, q.effects, q.aliases) {
			isAlias := i > len(q.effects)
			check, decision, err := c.evaluate(ctx, server, l.home, reading)
			switch {
			case err != nil:
				return p, err
			case i == 0 && decision.Result == policy.Allowed:
				p.settled = append(p.settled, check)
			case decision.Result == policy.Allowed:
			case isAlias && !q.heeds(decision):
			case decision.Result == policy.Denied:
				return plan{settled: []client.Check{check}, denied: true}, nil
			case coversEffects || isAlias && len(p.asks) > asksBefore:
				p.covers = true
			default:
				p.asks, coversEffects = append(p.asks, check), i == 0
			}
		}
	}
	p.asks, err = joinWrites(ctx, server, p.asks)
	return p, err
}

// joinWrites makes one ask of several for files, as a line of redirects. The server takes each
// for a write to its file, so the request names every file, offers its prefixes, and is audited whole.
func joinWrites(ctx context.Context, server *client.Client, asks []client.Check) ([]client.Check, error) {
	var others []client.Check
	var joined client.Check
	var redirects []string
	for _, ask := range asks {
		if path, err := syntax.Quote(ask.Resource, syntax.LangBash); err == nil && ask.Type == policy.FileAccess && ask.Access == policy.Write {
			joined, redirects = ask, append(redirects, "> "+path)
		} else {
			others = append(others, ask)
		}
	}
	if len(redirects) < 2 {
		return asks, nil
	}
	joined.Type, joined.Access, joined.Resource = policy.CommandLine, policy.AnyAccess, strings.Join(redirects, " ")
	// What is set for commands must not decide about files.
	decision, err := server.Evaluate(ctx, joined)
	if err != nil || decision.Result != policy.AskUser && decision.DecidedBy != policy.StageRemembered {
		return asks, err
	}
	return append(others, joined), nil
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

func (c call) check(check toolcall.Check) client.Check {
	return client.Check{Action: policy.Action{Type: check.Type, Resource: check.Resource, Access: check.Access, Tool: check.Tool, Cwd: check.Cwd}, ConversationID: c.session}
}
