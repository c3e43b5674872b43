package policy

import (
	"cmp"
	"slices"
)

// gather finds what the stages after the guards go by: remembered answers, holds and the callbacks' advice.
func (e *evaluation) gather(p *part) {
	if p.effect != "" && p.role == action && e.isCoveredByAnswer(p) {
		p.demote()
		e.findRule(p)
	}
	p.recalled = e.chain.Memory.recall(&e.request, e.whole, e.digest, p, e.allows)
	if e.allows = p.recalled.allows; p.recalled.denial != nil {
		return
	}
	if p.recalled.mayDeny || p.found.couldDeny() {
		p.doubt(p.whyADenyCouldMatch())
	}
	e.holdIfDangerous(p)
	e.holdIfReachesASecret(p)
	e.holdIfReachesBelow(p)
	p.holdIfUnseen()
	e.holdIfProjectEnv(p)
	p.holdIfRunsLater()
	e.holdIfInherits(p)
	e.liftHold(p)
	if p.advice = e.consult(p); p.advice.result == AskUser {
		e.heedAsk(p)
	}
	if p.command != nil {
		e.recordStanding(p)
	}
	if p.advice.result == NoOpinion {
		p.advice = e.allowByDefault(p)
	}
}

func (p *part) whyADenyCouldMatch() string {
	if p.target.Open {
		return "it leaves open whether it reaches something that is denied"
	}
	return "an expansion or a glob stands where a deny could match"
}

func (f found) couldDeny() bool { return f.rule != nil && !f.sure && f.rule.Result == Denied }

// doubt makes p a part that only a person can allow.
func (p *part) doubt(why string) {
	if p.unclear == "" {
		p.unclear = why
	}
	p.role = action
}

// heedAsk makes a part that a callback asks about need an allow, so that cat of
// a file is answered as a read of it is. A wrapper has no rules of its own, so
// only a curator is held to that.
func (e *evaluation) heedAsk(p *part) {
	needsAnAllow := p.role == argument || e.request.Caller.Curator
	if needsAnAllow && !p.found.objects() {
		p.role = action
	}
}

func (f found) objects() bool { return f.rule != nil && f.rule.Result != Allowed }

// needsAnAllow is false for a wrapper or an argument that nothing speaks against.
func (p *part) needsAnAllow() bool { return p.role == action || p.hold != nil || p.found.objects() }

// askers are the ids of the callbacks and the rule that want a person for p.
func (p *part) askers() []string {
	if rule := p.found.rule; rule != nil && rule.Result == AskUser {
		return append(slices.Clip(p.advice.askers), cmp.Or(rule.ID, rule.Prefix))
	}
	return p.advice.askers
}

func (e *evaluation) recordAskers(p *part) {
	askers := p.askers()
	if len(askers) == 0 {
		askers = []string{AskedAsCurator}
	}
	for _, id := range askers {
		if !slices.Contains(e.askedBy, id) {
			e.askedBy = append(e.askedBy, id)
		}
	}
}

// answerTo returns the remembered allow that stands in for a person, or nil.
func (e *evaluation) answerTo(p *part) *Answer {
	for _, a := range p.recalled.allows {
		if e.settledBy(a, p) {
			return a
		}
	}
	return nil
}

func (e *evaluation) settledBy(a *Answer, p *part) bool {
	rule := e.decidingRule(p)
	ruleAsks := rule != nil && rule.Result == AskUser
	return a.settles(p, p.askers(), ruleAsks || e.asksAsCurator(p)) && !e.isForAnotherFolder(a, p)
}

// asksAsCurator reports whether a person decides because no rule does.
func (e *evaluation) asksAsCurator(p *part) bool {
	return e.request.Caller.Curator && !p.private && p.needsAnAllow() && e.decidingRule(p) == nil
}

// decidingRule is the rule for p, if it has the last word.
func (e *evaluation) decidingRule(p *part) *Rule {
	rule := p.found.rule
	if rule == nil || e.passesOver(p) {
		return nil
	}
	surelyDenies := rule.Result == Denied && p.found.sure
	isUnclear := p.role == action && p.unclear != ""
	switch {
	case surelyDenies, p.askedByName && !p.private:
		return rule
	case p.private && rule.Result == AskUser, p.hold != nil, isUnclear:
		return nil
	}
	return rule
}

// passesOver reports whether a curator asks in place of what the rule for p says.
func (e *evaluation) passesOver(p *part) bool {
	rule := p.found.rule
	return rule != nil && rule.Result != AskUser && e.request.Caller.Curator && !rule.IncludeCurators && !p.private
}
