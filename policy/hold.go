package policy

import "github.com/gatehouse-agents/gatehouse/policy/internal/match"

// hold keeps a part for a person, whatever its role: a curator asks, any other
// caller is denied, and no prefix is suggested. No callback or remembered prefix
// allows it. An exact remembered answer does, and a rule that names it lifts the hold.
type hold struct {
	// why is a clause for a person to read, such as "it reads the variable TOKEN".
	why string
	// namedBy reports whether a rule's prefix, which covers the part, names what
	// is held. If it is nil, no rule can.
	namedBy func(*match.Pattern) bool
}

// holdFor holds p for a person. With several holds, a rule must name them all.
func (p *part) holdFor(why string, namedBy func(*match.Pattern) bool) {
	earlier := p.hold
	switch {
	case earlier == nil:
		p.hold = &hold{why, namedBy}
	case earlier.namedBy != nil:
		p.hold = &hold{earlier.why, func(pattern *match.Pattern) bool {
			return namedBy != nil && namedBy(pattern) && earlier.namedBy(pattern)
		}}
	}
}

func (h *hold) isNamedBy(pattern *match.Pattern) bool {
	return h.namedBy != nil && pattern.Names() && h.namedBy(pattern)
}

// liftHold looks for a rule that names a held part. A wider allow that stands
// before such a rule does not hide it.
func (e *evaluation) liftHold(p *part) {
	if p.hold == nil || p.found.rule == nil || p.found.rule.Result == Denied {
		return
	}
	naming := e.chain.Rules.findAmong(&e.request, p, p.hold.isNamedBy)
	switch {
	case naming.rule == nil || !naming.sure || p.unclear != "":
	case naming.rule.Result == Allowed:
		p.hold = nil
		// Of two allows, the one that names the part decides, unless only the wider is for curators too.
		wider := p.found.rule
		if reachesAsFar := naming.rule.IncludeCurators || !wider.IncludeCurators; wider.Result == Allowed && reachesAsFar {
			p.found = naming
		}
	case naming.rule.Result == AskUser:
		p.found, p.askedByName = naming, true
	}
}
