package policy

import (
	"cmp"

	"github.com/gatehouse-agents/gatehouse/policy/internal/program"
)

// Chain is everything that a decision depends on. The zero Chain allows nothing.
type Chain struct {
	// Barred, if set, is why the caller may use no tool at all.
	Barred   string
	Tools    []ToolPolicy // all must allow
	Confined bool         // a hosted run: Roots apply
	Roots    []Root
	// Mounts are a sandbox's own folders, such as its /tmp, which only its commands can use.
	Mounts    []Root
	Programs  Programs
	Rules     *Rules
	Memory    *Memory
	Callbacks []Callback
	// CallbackIDs identifies Callbacks, by index, in Decision.AskedBy. One that has no id goes by its reason.
	CallbackIDs []string
	Default     Callback // consulted last, for callers with UseDefaultCallback
}

// Decide answers a request. It returns an error only for bad input, wrapping
// ErrTooLarge past a limit, and the Decision then denies.
func (c Chain) Decide(r Request) (Decision, error) { return c.evaluateAll(r, deciding) }

// Explain is Decide with the Trace and the Parts filled in.
func (c Chain) Explain(r Request) (Decision, error) { return c.evaluateAll(r, explaining) }

// Guard runs only the stages that outrank a person's approval: tool policy,
// roots and enforced rules. Bad input is refused.
func (c Chain) Guard(r Request) (d Decision, refused bool) {
	if d, _ = c.evaluateAll(r, guarding); d.Result != Denied {
		return Decision{}, false
	}
	return d, true
}

// The stages, in order. The first to give a verdict on a part settles it,
// except that only a deny gets past a rule with an approval: see requireApproval.
var (
	// guards outrank a person's approval.
	guards = []stage{(*evaluation).toolPolicy, (*evaluation).allowedRoots, (*evaluation).enforcedRule}
	judges = []stage{(*evaluation).remembered, (*evaluation).callback, (*evaluation).user, (*evaluation).acl, (*evaluation).defaultDeny}
)

type stage func(*evaluation, *part) verdict

// pass leaves a part to the next stage.
var pass verdict

func (e *evaluation) toolPolicy(p *part) verdict {
	if e.chain.Barred != "" {
		return verdict{result: Denied, stage: StageToolPolicy, reason: e.chain.Barred}
	}
	if p.role == argument || p.effect == program.Code {
		return pass
	}
	if reason := e.refusedTool(p); reason != "" {
		return verdict{result: Denied, stage: StageToolPolicy, reason: reason}
	}
	return e.passed(p, StageToolPolicy, "no tool permission denies it")
}

func (e *evaluation) allowedRoots(p *part) verdict {
	if !e.chain.Confined || p.of != FileAccess || p.role != action {
		return pass
	}
	if reason := e.refusedByRoots(p); reason != "" {
		return verdict{result: Denied, stage: StageAllowedRoots, reason: reason}
	}
	return e.passed(p, StageAllowedRoots, "the run's roots do not exclude it")
}

func (e *evaluation) enforcedRule(p *part) verdict {
	if rule := p.found.rule; rule != nil && rule.enforcedDeny() {
		return verdict{Denied, StageEnforcedRule, p.found.reason(), rule}
	}
	return e.passed(p, StageEnforcedRule, "no enforced rule denies it")
}

func (e *evaluation) remembered(p *part) verdict {
	if denial := p.recalled.denial; denial != nil {
		p.answeredBy = denial.By
		return verdict{result: Denied, stage: StageRemembered, reason: remembers(denial.By, "denied")}
	}
	allow := e.answerTo(p)
	switch {
	case allow == nil:
		e.noteUnremembered(p)
		return pass
	case p.advice.result == Denied:
		e.note(p, StageRemembered, Allowed, "a person allowed it, but a callback's deny outranks that", nil)
		return pass
	}
	p.answeredBy = allow.By
	return verdict{result: Allowed, stage: StageRemembered, reason: remembers(allow.By, "allowed")}
}

func (e *evaluation) callback(p *part) verdict {
	if said := p.advice; said.result == Allowed || said.result == Denied {
		return verdict{result: said.result, stage: StageCallback, reason: said.reason}
	}
	e.note(p, StageCallback, p.advice.result, cmp.Or(p.advice.reason, "no callback has an opinion"), nil)
	return pass
}

// user asks for a curator that no rule decides for. An ASK_USER rule asks in acl.
func (e *evaluation) user(p *part) verdict {
	if !e.asksAsCurator(p) {
		return pass
	}
	e.notePassedOver(p)
	return verdict{result: AskUser, stage: StageUser, reason: p.whyAPersonDecides()}
}

func (e *evaluation) acl(p *part) verdict {
	switch rule := e.decidingRule(p); {
	case rule == nil:
		return pass
	case rule.Result == AskUser:
		return verdict{AskUser, StageUser, p.found.reason(), rule}
	default:
		return verdict{rule.Result, StageACL, p.found.reason(), rule}
	}
}

func (e *evaluation) defaultDeny(p *part) verdict {
	if !p.needsAnAllow() {
		return pass
	}
	// A rule that asks about a command still reaches a person, who sees its effects too.
	if command := &e.parts[p.cause]; p.effect != "" && p.hold == nil && command.found.objects() && command.found.rule.Result == AskUser {
		return verdict{AskUser, StageUser, command.found.reason(), command.found.rule}
	}
	reason := p.whyNothingAllows()
	if reason == nothingAllows {
		e.note(p, StageACL, NoOpinion, "no rule matches", nil)
	}
	return verdict{result: Denied, stage: StageDefaultDeny, reason: reason}
}
