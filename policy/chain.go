package policy

import (
	"slices"
	"sync"
)

// Chain is everything that a decision depends on. The zero Chain allows nothing.
type Chain struct {
	Tools     []ToolPolicy // all must allow
	Confined  bool         // a hosted run: Roots apply
	Roots     []Root
	Rules     *Rules
	Memory    *Memory
	Callbacks []Callback
	Default   Callback // consulted last, for callers with UseDefaultCallback
}

// Decide answers a request. It returns an error only for bad input, wrapping
// ErrTooLarge past a limit, and the Decision then denies.
func (c Chain) Decide(r Request) (Decision, error) { return c.evaluate(r, deciding) }

// Explain is Decide with the Trace and the Parts filled in.
func (c Chain) Explain(r Request) (Decision, error) { return c.evaluate(r, explaining) }

// Guard runs only the stages that outrank a person's approval: tool policy,
// roots and enforced rules. Bad input is refused.
func (c Chain) Guard(r Request) (d Decision, refused bool) {
	if d, _ = c.evaluate(r, guarding); d.Result != Denied {
		return Decision{}, false
	}
	return d, true
}

type mode uint8

const (
	deciding mode = iota
	explaining
	guarding
)

// evaluation is the state of one decision.
type evaluation struct {
	chain   Chain
	request Request
	mode    mode
	whole   exactKey
	parts   []part
	trace   []Step
}

var evaluations = sync.Pool{New: func() any { return new(evaluation) }}

// pooledParts is the most parts whose storage is kept for the next decision.
const pooledParts = 64

func (c Chain) evaluate(r Request, m mode) (Decision, error) {
	e := evaluations.Get().(*evaluation)
	defer e.release()
	e.chain, e.request, e.mode = c, r, m
	text, err := r.validate()
	if err == nil {
		e.parts, err = split(e.parts, &e.request, text)
	}
	if err != nil {
		return Decision{Result: Denied, Stage: StageDefaultDeny, Reason: err.Error()}, err
	}
	if c.Memory != nil && len(c.Memory.exact) > 0 {
		e.whole = keyOf(r.Type, text, r.Cwd)
	}
	return e.decide(), nil
}

func (e *evaluation) release() {
	parts := e.parts
	if cap(parts) > pooledParts {
		parts = nil
	}
	clear(parts)
	*e = evaluation{parts: parts[:0]}
	evaluations.Put(e)
}

// decide sends each part through the chain. The strictest answer wins.
func (e *evaluation) decide() (d Decision) {
	var strictest verdict
	decisive := 0
	for i := range e.parts {
		p := &e.parts[i]
		v := e.guard(p)
		if v.result == NoOpinion && e.mode != guarding {
			v = e.judge(p)
		}
		if v.result == NoOpinion {
			continue
		}
		if v.rule != nil && v.rule.ID != "" && !slices.Contains(d.RuleIDs, v.rule.ID) {
			d.RuleIDs = append(d.RuleIDs, v.rule.ID)
		}
		if p.unclear != "" && p.role != argument && d.Warning == "" {
			d.Warning = shorten(p.text) + " is not understood: " + p.unclear
		}
		if e.mode == explaining {
			d.Parts = e.explain(d.Parts, p, v)
		}
		if v.strictness() > strictest.strictness() {
			strictest, d.Part, decisive = v, shorten(p.text), len(e.trace)-1
		}
	}
	d.Result, d.Stage, d.Reason, d.Rule = strictest.result, strictest.stage, strictest.reason, strictest.rule
	if d.Trace = e.trace; e.mode == explaining {
		d.Trace[decisive].Decisive = true
	}
	return d
}

// judge runs the stages after the guard.
func (e *evaluation) judge(p *part) verdict {
	memory := e.chain.Memory.recall(&e.request, e.whole, p)
	if memory.denied {
		return verdict{result: Denied, stage: StageRemembered, reason: "a person denied it, and the answer was remembered"}
	}
	if memory.mayDeny || p.found.rule != nil && !p.found.sure && p.found.rule.Result == Denied {
		p.doubt("an expansion or a glob stands where a deny could match")
	}
	e.liftHold(p)
	byPrefix := memory.allowed && p.unclear == "" && p.hold == nil
	remembered := !p.private && (memory.wholeLine || byPrefix)
	if !remembered {
		e.note(p, StageRemembered, NoOpinion, "no remembered answer covers it", nil)
	}

	result, reason := e.consult(p)
	if result == Allowed && p.hold != nil {
		result = NoOpinion
	}
	switch {
	case result == Denied:
		if remembered {
			e.note(p, StageRemembered, Allowed, "a person allowed it, but a callback's deny outranks that", nil)
		}
		return verdict{result: Denied, stage: StageCallback, reason: reason}
	case (remembered || result == Allowed) && p.role != action:
		return verdict{}
	case remembered:
		return verdict{result: Allowed, stage: StageRemembered, reason: "a person allowed it, and the answer was remembered"}
	case result == Allowed:
		return verdict{result: Allowed, stage: StageCallback, reason: reason}
	case result == NoOpinion:
		reason = "no callback has an opinion"
	}
	e.note(p, StageCallback, result, reason, nil)
	v := e.applyRule(p)
	if result == AskUser && v.result == AskUser && v.rule == nil {
		v.reason = reason
	}
	// A callback that wants more care must not be the way round a deny that it skipped.
	if result == AskUser && v.result == Allowed && e.request.Caller.UseDefaultCallback {
		if skipped, why := opinion(e.chain.Default, e.subject(p)); skipped == Denied {
			return verdict{result: Denied, stage: StageCallback, reason: why}
		}
	}
	return v
}

// doubt makes p a part that only a person can allow.
func (p *part) doubt(why string) {
	if p.unclear == "" {
		p.unclear = why
	}
	p.role = action
}

// applyRule is the last stages: a curator asks, the rule decides, or nothing allows it.
func (e *evaluation) applyRule(p *part) verdict {
	rule, curator := p.found.rule, e.request.Caller.Curator
	deniedByRule := rule != nil && rule.Result == Denied && p.found.sure && (rule.IncludeCurators || !curator)
	switch {
	case p.hold != nil && !p.private && !deniedByRule:
		return e.applyHold(p)
	case p.role != action && (rule == nil || rule.Result == Allowed):
		return verdict{}
	case p.private && (rule == nil || rule.Result == AskUser):
		return verdict{result: Denied, stage: StageDefaultDeny, reason: "it is a private address, which needs an ALLOWED rule that names it"}
	case p.role == action && p.unclear != "" && (rule == nil || rule.Result != Denied || !p.found.sure):
		rule = nil
	case rule != nil && curator && !rule.IncludeCurators && !p.private:
		e.note(p, StageACL, NoOpinion, "the rule for "+rule.Prefix+" was passed over: it lacks includeCurators, and the caller is a curator", rule)
		rule = nil
	}
	switch {
	case rule != nil && rule.Result == AskUser:
		return verdict{AskUser, StageUser, p.found.reason(), rule}
	case rule != nil:
		return verdict{rule.Result, StageACL, p.found.reason(), rule}
	case curator && p.unclear != "":
		return verdict{result: AskUser, stage: StageUser, reason: "it is not understood, so a person must decide"}
	case curator:
		return verdict{result: AskUser, stage: StageUser, reason: "the caller is a curator, so a person decides"}
	case p.unclear != "":
		return verdict{result: Denied, stage: StageDefaultDeny, reason: "it is not understood: " + p.unclear}
	}
	e.note(p, StageACL, NoOpinion, "no rule matches", nil)
	return verdict{result: Denied, stage: StageDefaultDeny, reason: "nothing allows it"}
}
