package models

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// Quorum is whom a request needs in place of its caller's owner, and how far they have come. It is empty for most.
type Quorum struct {
	Required []policy.Requirement `gorm:"serializer:json"`
	Votes    []Vote               `gorm:"serializer:json"`
	// AnswerableUntil outlasts the agent's wait. It is nil once no answer is taken.
	AnswerableUntil *time.Time
	// LateResult is the answer that came after the agent gave up. An allow lets the same call through once, until RepeatUntil.
	LateResult  policy.Result
	RepeatUntil *time.Time
}

// Vote is one person's approval.
type Vote struct {
	UserID string `json:"userId"`
	// Groups are the required ones that it counts for.
	Groups   []string  `json:"groups"`
	Remember *Remember `json:"remember,omitempty"`
}

// Remember says for how long, for whom and how widely an answer holds.
type Remember struct {
	Seconds int           `json:"seconds"`
	Scope   RememberScope `json:"scope"`
	// Prefixes each cover a part of the request. With none, each action that asked is remembered exactly.
	Prefixes []policy.Prefix `json:"prefixes,omitempty"`
}

// RequestApproval is how far one group has come.
type RequestApproval struct {
	Group   string
	Count   int
	UserIDs []string
}

// Approver is a person who approved. Name is nil if their token gave none.
type Approver struct {
	ID   string
	Name *string
}

func (a RequestApproval) lacks() int { return max(a.Count-len(a.UserIDs), 0) }

// NeedsGroup reports whether a rule takes the answer from the caller's owner.
func (q *Quorum) NeedsGroup() bool { return len(q.Required) > 0 }

// Groups returns those that must approve, each once.
func (q *Quorum) Groups() (groups []string) {
	for _, required := range q.Required {
		if !slices.Contains(groups, required.Group) {
			groups = append(groups, required.Group)
		}
	}
	return groups
}

// Among returns the groups that must approve and are among own.
func (q *Quorum) Among(own []string) []string {
	return slices.DeleteFunc(q.Groups(), func(group string) bool { return !slices.Contains(own, group) })
}

// Approvals tells how far each group has come. Of several rules for one group, the highest count holds.
func (q *Quorum) Approvals() (approvals []RequestApproval) {
	for _, group := range q.Groups() {
		approval := RequestApproval{Group: group}
		for _, required := range q.Required {
			if required.Group == group {
				approval.Count = max(approval.Count, required.Count)
			}
		}
		for _, vote := range q.Votes {
			if slices.Contains(vote.Groups, group) {
				approval.UserIDs = append(approval.UserIDs, vote.UserID)
			}
		}
		approvals = append(approvals, approval)
	}
	return approvals
}

// Lacks is how many approvals the groups have yet to give.
func (q *Quorum) Lacks() (count int) {
	for _, approval := range q.Approvals() {
		count += approval.lacks()
	}
	return count
}

// Lacking is Lacks in words, such as "1 more person of sre".
func (q *Quorum) Lacking() string {
	var clauses []string
	for _, approval := range q.Approvals() {
		more, people := "", "people"
		if len(approval.UserIDs) > 0 {
			more = "more "
		}
		if approval.lacks() == 1 {
			people = "person"
		}
		if approval.lacks() > 0 {
			clauses = append(clauses, fmt.Sprintf("%d %s%s of %s", approval.lacks(), more, people, approval.Group))
		}
	}
	return strings.Join(clauses, " and ")
}

// Voters returns who has approved, in order.
func (q *Quorum) Voters() (userIDs []string) {
	for _, vote := range q.Votes {
		userIDs = append(userIDs, vote.UserID)
	}
	return userIDs
}

// Keys identifies the rules that are required.
func (q *Quorum) Keys() (keys []string) {
	for _, required := range q.Required {
		keys = append(keys, required.Key)
	}
	return keys
}

// CanRemember reports whether every rule lets an approval be remembered.
func (q *Quorum) CanRemember() bool {
	return !slices.ContainsFunc(q.Required, func(required policy.Requirement) bool { return !required.Remember })
}
