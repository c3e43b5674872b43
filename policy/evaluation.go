package policy

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/gatehouse-agents/gatehouse/policy/internal/object"
)

type mode uint8

const (
	deciding mode = iota
	explaining
	guarding
)

// evaluation is the state of one decision.
type evaluation struct {
	chain     Chain
	request   Request
	seen      *sight
	mode      mode
	whole     exactKey
	parts     []part
	trace     []Step
	allows    []*Answer // storage for what is recalled on each part
	askedBy   []string
	required  []Requirement
	approved  []string
	arguments map[string]any
	digest    string // of the arguments, if an exact answer needs it
	searched  int    // how many rules and answers were looked at below trees
}

var evaluations = sync.Pool{New: func() any { return new(evaluation) }}

// pooledParts is the most parts whose storage is kept for the next decision.
const pooledParts = 64

func (c Chain) evaluate(r Request, seen *sight, m mode) (Decision, error) {
	e := evaluations.Get().(*evaluation)
	defer e.release()
	e.chain, e.request, e.seen, e.mode = c, r, seen, m
	if err := e.prepare(); err != nil {
		return refusal(err), err
	}
	return e.decide(), nil
}

func refusal(err error) Decision {
	return Decision{Result: Denied, Stage: StageDefaultDeny, Reason: err.Error()}
}

// prepare takes the request apart.
func (e *evaluation) prepare() error {
	r := &e.request
	text, err := r.validate()
	if err != nil {
		return err
	}
	if e.arguments, err = r.arguments(); err != nil {
		return err
	}
	if memory := e.chain.Memory; memory != nil && len(memory.exact) > 0 {
		e.whole = keyOf(r.Type, text, r.Cwd)
		if r.Type == Function && len(memory.exact[e.whole]) > 0 {
			e.digest = object.Digest(e.arguments)
		}
	}
	s := splitter{Request: r, chain: &e.chain, seen: e.seen, parts: e.parts}
	if err = s.split(text); e.seen != nil {
		s.guardSettings()
	}
	if e.parts = s.parts; e.seen.isSpent() {
		return fmt.Errorf("the request is %w: too many of its paths lead through links", ErrTooLarge)
	}
	return err
}

// prepared takes a request's own action apart.
func (c Chain) prepared(r Request) (*evaluation, error) {
	seen, err := r.Machine.sight()
	if err != nil {
		return nil, err
	}
	e := &evaluation{chain: c, request: r, seen: seen}
	return e, e.prepare()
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
	decisive, allowedBy := 0, ""
	for i := range e.parts {
		p := &e.parts[i]
		v := e.settle(p)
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
		allowedBy = cmp.Or(allowedBy, p.answeredBy)
		if v.strictness() > strictest.strictness() {
			d.AnsweredBy = p.answeredBy
			strictest, d.Part, decisive = v, shorten(p.text), len(e.trace)-1
		}
	}
	d.Result, d.Stage, d.Reason, d.Rule = strictest.result, strictest.stage, strictest.reason, strictest.rule
	if d.Required, d.Approved = e.required, e.approved; d.Result == AskUser {
		d.AskedBy, d.AnsweredBy = e.askedBy, ""
	} else if d.Result == Allowed {
		d.AnsweredBy = allowedBy
	}
	if d.Trace = e.trace; e.mode == explaining {
		d.Trace[decisive].Decisive = true
		e.suggestCommands(d.Parts)
	}
	return d
}

// settle gives no verdict on a part that only must not be denied, and is not.
func (e *evaluation) settle(p *part) verdict {
	e.findNeeds(p) // First, since an allow of a command makes its effects heed fewer rules.
	e.findRule(p)
	if v := e.firstVerdict(guards, p); v != pass || e.mode == guarding {
		return p.inWords(v)
	}
	e.gather(p)
	v := e.requireApproval(p, e.firstVerdict(judges, p))
	switch {
	case v.result == AskUser:
		e.recordAskers(p)
	case v.result == Allowed && p.role != action:
		return pass
	}
	return p.inWords(v)
}

func (e *evaluation) firstVerdict(stages []stage, p *part) verdict {
	for _, stage := range stages {
		if v := stage(e, p); v.result != NoOpinion {
			return v
		}
	}
	return pass
}
