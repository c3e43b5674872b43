package policy

import (
	"slices"
	"strings"
)

const signInAgain = "; a rule would allow it for a group of the caller's owner, who must first sign in to Gatehouse again"

// isFor reports whether the caller is within the rule's scope.
func (r *Rule) isFor(c *Caller) bool {
	return (r.UserID == "" || r.UserID == c.UserID) && (r.CallerID == "" || r.CallerID == c.ID) && r.isForGroupOf(c)
}

// isForGroupOf goes by the last known groups. As with names, what restricts also meets another letter case.
func (r *Rule) isForGroupOf(c *Caller) bool {
	return r.Group == "" || slices.ContainsFunc(c.Groups, func(group string) bool {
		return group == r.Group || r.Result != Allowed && strings.EqualFold(group, r.Group)
	})
}

// isStaleFor reports whether the rule would allow by groups that are too old for that.
func (r *Rule) isStaleFor(c *Caller) bool {
	return r.Group != "" && r.Result == Allowed && c.GroupsStale
}

// sharesCallersWith reports whether some caller could be within the scope of both rules.
func (r *Rule) sharesCallersWith(other *Rule) bool {
	meet := func(a, b string) bool { return a == "" || b == "" || a == b }
	return meet(r.UserID, other.UserID) && meet(r.CallerID, other.CallerID)
}
