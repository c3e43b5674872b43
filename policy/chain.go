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
	// CallbackIDs identifies Callbacks, by index, in Decision.AskedBy. One that has no id goes by its reason.
	CallbackIDs []string
	Default     Callback // consulted last, for callers with UseDefaultCallback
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
	allows  []*Answer // storage for what is recalled on each part
	askedBy []string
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
	clear(e.allows[:cap(e.allows)])
	*e = evaluation{parts: parts[:0], allows: e.allows[:0]}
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
	if d.Result == AskUser {
		d.AskedBy = e.askedBy
	}
	if d.Trace = e.trace; e.mode == explaining {
		d.Trace[decisive].Decisive = true
	}
	return d
}
