package policy

import "time"

// HiddenBy returns the first earlier rule that covers what the rule at index
// covers, for the same callers and for as long.
func (rs *Rules) HiddenBy(index int) (Rule, bool) {
	if rs == nil || index < 0 || index >= len(rs.rules) {
		return Rule{}, false
	}
	rule, pattern, first := &rs.rules[index], rs.patterns[index], index
	rs.visit(scope{rule.UserID, rule.CallerID}, pattern.Sample(), func(i int, sure bool) {
		earlier := &rs.rules[i]
		if i < first && sure && earlier.canHide(rule) && rs.patterns[i].AsWideAs(pattern) {
			first = i
		}
	})
	if first == index {
		return Rule{}, false
	}
	return rs.rules[first], true
}

func (r *Rule) canHide(later *Rule) bool {
	outlasts := r.ExpiresAt.IsZero() || !later.ExpiresAt.IsZero() && !r.ExpiresAt.Before(later.ExpiresAt)
	sameCallers := r.Group == "" || r.Group == later.Group
	return outlasts && sameCallers && r.Access.covers(later.Access) && (later.Approval == nil || r.enforcedDeny())
}

// Suspension finds a timed allow that stands before an enforced deny and overrides
// some of it, where the rule at index is one of the two.
func (rs *Rules) Suspension(index int, now time.Time) (allow, deny Rule, ok bool) {
	if rs == nil || index < 0 || index >= len(rs.rules) {
		return Rule{}, Rule{}, false
	}
	if rule := &rs.rules[index]; !rule.enforcedDeny() && !rule.allowsForNow(now) {
		return Rule{}, Rule{}, false
	}
	for other := range rs.rules {
		if first, second := min(index, other), max(index, other); rs.rules[first].allowsForNow(now) && rs.suspends(first, second) {
			return rs.rules[first], rs.rules[second], true
		}
	}
	return Rule{}, Rule{}, false
}

func (r *Rule) allowsForNow(now time.Time) bool { return r.Result == Allowed && r.ExpiresAt.After(now) }

func (rs *Rules) suspends(first, second int) bool {
	allow, deny := &rs.rules[first], &rs.rules[second]
	if !deny.enforcedDeny() || allow.Type != deny.Type {
		return false
	}
	sharesAccess := allow.Access.covers(deny.Access) || deny.Access.covers(allow.Access)
	allowed, denied := rs.patterns[first], rs.patterns[second]
	return sharesAccess && allow.sharesCallersWith(deny) && (allowed.Covers(denied.Sample()) || denied.Covers(allowed.Sample()))
}
