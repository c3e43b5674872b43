package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// The rules with an approval stand outside the order of the others, so that they hide no deny and nothing hides them.

// need is such a rule that a part meets.
type need struct {
	rule *Rule
	sure bool
	// below means that the rule is only about something inside the part's tree.
	below bool
}

// requirement leaves out of its key only what changes neither the question nor who answers it.
func (r *Rule) requirement() Requirement {
	a := *r.Approval
	return Requirement{a, r.ID, fmt.Sprintf("approval %s %s %s %q %q %d %t", r.ID, r.Type, r.Access, r.Prefix, a.Group, a.Count, a.Remember)}
}

// findNeeds notes every rule with an approval that could match p.
func (e *evaluation) findNeeds(p *part) {
	rs, r := e.chain.Rules, &e.request
	if rs == nil || rs.approvals == nil {
		return
	}
	add := func(i int, n need) {
		if n.rule = &rs.rules[i]; n.rule.isFor(&r.Caller) && holds(AskUser, n.rule.ExpiresAt, r.Now) && !p.hasNeed(n.rule) {
			p.needs = append(p.needs, n)
		}
	}
	consider := func(i int, sure bool) {
		// An unknown flag does not hide which service a command reaches.
		reachesService := p.effect != "" && p.of == DataAccess
		if p.isCoveredBy(rs.rules[i].Access, Denied) && (reachesService || p.heeds(Denied, rs.patterns[i])) {
			add(i, need{sure: sure})
		}
	}
	if rs.approvals.Visit(&p.target, consider); p.resolved != nil {
		rs.approvals.Visit(p.resolved, consider)
	}
	if p.of == FileAccess && p.isOnTree() {
		rs.approvals.SearchBelow(&p.target.Path, func(i int) bool {
			if p.reachesBelow(rs.rules[i].Access) {
				add(i, need{below: true})
			}
			return false
		})
	}
}

func (p *part) hasNeed(rule *Rule) bool {
	return slices.ContainsFunc(p.needs, func(n need) bool { return n.rule == rule })
}

// requireApproval has the last word on a part that the other stages answered with v. Only a deny gets past it.
func (e *evaluation) requireApproval(p *part, v verdict) verdict {
	if rs := e.chain.Rules; rs == nil || rs.approvals == nil {
		return v
	}
	onlyLacksAnAllow := v.stage == StageDefaultDeny && !p.private && !p.found.couldDeny() && !p.recalled.mayDeny
	if onlyLacksAnAllow && p.effect != "" && p.hold == nil { // Those who approve a command see its effects too.
		p.needs = append(p.needs, e.parts[p.cause].needs...)
	}
	standsForAnAllow := onlyLacksAnAllow && slices.ContainsFunc(p.needs, func(n need) bool { return !n.below })
	denies := v.result == Denied && !standsForAnAllow
	var unmet []need
	for _, n := range p.needs {
		if required := n.rule.requirement(); e.isMet(p, required.Key) {
			e.approved = appendNew(e.approved, []string{required.Key})
		} else {
			unmet, e.required = append(unmet, n), appendNew(e.required, []Requirement{required})
		}
	}
	switch {
	case denies:
	case len(unmet) > 0:
		return verdict{AskUser, StageUser, unmet[0].reason(), unmet[0].rule}
	case standsForAnAllow:
		return verdict{result: Allowed, stage: StageRemembered, reason: remembers(p.answeredBy, "allowed")}
	}
	return v
}

// isMet reports whether a group has already given the approval with this key.
func (e *evaluation) isMet(p *part, key string) bool {
	if slices.Contains(e.request.Approved, key) {
		return true
	}
	for _, a := range p.recalled.allows {
		if covers := a.Exact || p.hold == nil && p.unclear == "" && !e.isForAnotherFolder(a, p); covers && slices.Contains(a.AskedBy, key) {
			p.answeredBy = cmp.Or(p.answeredBy, a.By)
			return true
		}
	}
	return false
}

func (n need) reason() string {
	rule, people := n.rule, "people"
	if rule.Approval.Count == 1 {
		people = "person"
	}
	doubt := ""
	if !n.sure {
		doubt = " could match it, and"
	}
	reason := fmt.Sprintf("the rule for %s%s needs the approval of %d %s of %s", rule.Prefix, doubt, rule.Approval.Count, people, rule.Approval.Group)
	return strings.TrimSuffix(reason+": "+rule.Description, ": ")
}
