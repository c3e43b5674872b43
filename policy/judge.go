package policy

import (
	"cmp"
	"slices"
)

// judge runs the stages after the guard.
func (e *evaluation) judge(p *part) verdict {
	memory := e.chain.Memory.recall(&e.request, e.whole, p, e.allows)
	if e.allows = memory.allows; memory.denied {
		return verdict{result: Denied, stage: StageRemembered, reason: "a person denied it, and the answer was remembered"}
	}
	if memory.mayDeny || p.found.couldDeny() {
		p.doubt("an expansion or a glob stands where a deny could match")
	}
	p.holdIfRunsLater()
	e.holdIfInherits(p)
	e.liftHold(p)

	said := e.consult(p)
	if said.result == AskUser {
		e.heedAsk(p)
	}
	byRules, askers := e.applyRule(p), said.askers
	if rule := p.found.rule; rule != nil && rule.Result == AskUser {
		askers = append(askers, cmp.Or(rule.ID, rule.Prefix))
	}
	remembered := slices.ContainsFunc(memory.allows, func(a *Answer) bool { return a.settles(p, askers, byRules.result) })
	if !remembered {
		e.noteUnremembered(p, len(memory.allows) > 0)
	}

	switch {
	case said.result == Denied:
		if remembered {
			e.note(p, StageRemembered, Allowed, "a person allowed it, but a callback's deny outranks that", nil)
		}
		return verdict{result: Denied, stage: StageCallback, reason: said.reason}
	case remembered:
		return p.allowed(StageRemembered, "a person allowed it, and the answer was remembered")
	case said.result == Allowed:
		return p.allowed(StageCallback, said.reason)
	}
	e.note(p, StageCallback, said.result, cmp.Or(said.reason, "no callback has an opinion"), nil)
	e.noteRules(p, byRules)
	if byRules.result == AskUser {
		e.recordAskers(askers)
		if byRules.rule == nil && p.hold == nil {
			byRules.reason = cmp.Or(said.reason, byRules.reason)
		}
	}
	return byRules
}

func (f found) couldDeny() bool { return f.rule != nil && !f.sure && f.rule.Result == Denied }

// doubt makes p a part that only a person can allow.
func (p *part) doubt(why string) {
	if p.unclear == "" {
		p.unclear = why
	}
	p.role = action
}

// allowed says nothing of a part that only must not be denied.
func (p *part) allowed(stage Stage, reason string) verdict {
	if p.role != action {
		return verdict{}
	}
	return verdict{result: Allowed, stage: stage, reason: reason}
}

// heedAsk makes a part that a callback asks about need an allow, so that cat of
// a file is answered as a read of it is. A wrapper has no rules of its own, so
// only a curator is held to that.
func (e *evaluation) heedAsk(p *part) {
	objected := p.found.rule != nil && p.found.rule.Result != Allowed
	if !objected && (p.role == argument || e.request.Caller.Curator) {
		p.role = action
	}
}

func (e *evaluation) recordAskers(askers []string) {
	if len(askers) == 0 {
		askers = []string{AskedAsCurator}
	}
	for _, id := range askers {
		if !slices.Contains(e.askedBy, id) {
			e.askedBy = append(e.askedBy, id)
		}
	}
}

// passesOver reports whether a curator asks in place of what the rule for p says.
func (e *evaluation) passesOver(p *part) bool {
	rule := p.found.rule
	return rule != nil && rule.Result != AskUser && e.request.Caller.Curator && !rule.IncludeCurators && !p.private
}

var unmatched = verdict{result: Denied, stage: StageDefaultDeny, reason: "nothing allows it"}

// applyRule is the last stages: a curator asks, the rule decides, or nothing allows it.
func (e *evaluation) applyRule(p *part) verdict {
	rule, curator := p.found.rule, e.request.Caller.Curator
	surelyDenies := rule != nil && rule.Result == Denied && p.found.sure
	switch {
	case p.private && (rule == nil || rule.Result == AskUser):
		return verdict{result: Denied, stage: StageDefaultDeny, reason: "it is a private address, which needs an ALLOWED rule that names it"}
	case p.hold != nil && !p.private && (!surelyDenies || e.passesOver(p)):
		return e.applyHold(p)
	case p.role != action && (rule == nil || rule.Result == Allowed):
		return verdict{}
	case p.role == action && p.unclear != "" && !surelyDenies, e.passesOver(p):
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
		return verdict{result: AskUser, stage: StageUser, reason: curatorAsks}
	case p.unclear != "":
		return verdict{result: Denied, stage: StageDefaultDeny, reason: "it is not understood: " + p.unclear}
	}
	return unmatched
}
