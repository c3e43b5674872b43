package approval

import (
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

var errNotRemembered = fault.InvalidInput.New("a rule that needs a group's approval does not let this answer be remembered; answer without remembering")

// retest brings an open request up to date with the rules and with its voters' groups.
// It returns the denial that no approval outranks, if there is one.
func retest(tx *gorm.DB, owner snapshot.View, request *models.PermissionRequest) (denial *models.Decision, changed bool, err error) {
	c, gone := owner.Case(request.Check, request.Surroundings, tx.NowFunc())
	if gone != nil {
		return &models.Decision{Result: policy.Denied, DecidedBy: policy.StageToolPolicy, Reason: gone.Error()}, false, nil //nolint:nilerr // It is the denial.
	}
	if denial := c.Guard(); denial != nil {
		return denial, false, nil
	}
	decided, _ := c.Chain.Decide(c.Request) // Guard refuses bad input.
	if !request.NeedsGroup() && len(decided.Required) == 0 {
		return nil, false, nil
	}
	if decided.Result == policy.Denied { // An owner's approval outranks some denials, but a group's none.
		return c.Decision(decided), false, nil
	}
	lacked := request.Lacks()
	if changed = !slices.Equal(request.Required, decided.Required); changed {
		Require(request, decided.Required)
		request.Reason = decided.Reason
	}
	err = recount(tx, &request.Quorum)
	return nil, changed || request.Lacks() != lacked, err
}

// recount keeps the votes of those who are still enabled, and still in a group that must approve.
func recount(tx *gorm.DB, q *models.Quorum) error {
	if len(q.Votes) == 0 {
		return nil
	}
	var voters []*models.User
	if err := tx.Find(&voters, "id IN ? AND NOT disabled", q.Voters()).Error; err != nil {
		return fmt.Errorf("read who has approved: %w", err)
	}
	var kept []models.Vote
	for _, vote := range q.Votes {
		if i := slices.IndexFunc(voters, func(voter *models.User) bool { return voter.ID == vote.UserID }); i >= 0 {
			if vote.Groups = q.Among(voters[i].Groups); len(vote.Groups) > 0 {
				kept = append(kept, vote)
			}
		}
	}
	q.Votes = kept
	return nil
}

// mayApprove goes by the request as retest left it.
func (a *landing) mayApprove() error {
	switch request := a.request; {
	case !request.Open():
		return errAlreadyEnded(request)
	case request.NeedsGroup():
		return mayVote(&a.answerer.User.User, request, a.tx.NowFunc())
	case !hasOwnRight(a.p, a.answerer, request):
		return fault.Forbidden.New("no rule needs your group's approval of this any more, so it is for the caller's owner")
	}
	return nil
}

// vote counts an approval, and ends the request with the last one that it needs.
func (a *landing) vote(changed bool) error {
	request := a.request
	if a.Remember != nil && !request.CanRemember() {
		return errNotRemembered
	}
	if _, err := a.remembered(a.Remember); err != nil { // Now, so that one person's mistake does not fail another's vote.
		return err
	}
	isNew := !slices.Contains(request.Voters(), a.p.UserID)
	if isNew {
		request.Votes = append(request.Votes, models.Vote{UserID: a.p.UserID, Groups: request.Among(a.answerer.User.Groups), Remember: a.Remember})
	}
	switch {
	case request.Lacks() == 0:
		return a.carry()
	case isNew:
		return a.note(a.p.UserID)
	case changed:
		return a.note("")
	}
	return nil
}

// carry ends a request that has all of its approvals.
func (a *landing) carry() error {
	var remembered []*models.RememberedAnswer
	if terms := agreed(a.request.Votes); terms != nil && a.request.CanRemember() {
		var err error
		if remembered, err = a.remembered(terms); err != nil {
			return err
		}
	}
	for _, answer := range remembered {
		answer.AskedBy, answer.ApprovedBy = slices.Concat(answer.AskedBy, a.request.Keys()), a.request.Voters()
	}
	return a.finish(policy.Allowed, a.ending(approvedBy(a.request)), remembered)
}

func approvedBy(request *models.PermissionRequest) string {
	return "approved by " + strings.Join(request.Voters(), " and ")
}

// note stores and audits a change that does not end the request: an approval, or with no voterID, a change in what it needs.
func (a *landing) note(voterID string) error {
	l, err := openLedger(a.tx.DB)
	if err != nil {
		return err
	}
	reason := "tested again: no group's approval is needed"
	if voterID != "" {
		reason = a.commented("approved by " + voterID + ", and still needs " + a.request.Lacking())
	} else if a.request.NeedsGroup() {
		reason = "tested again: " + a.request.Reason
	}
	return l.note(a.request, models.Decision{Result: policy.AskUser, DecidedBy: policy.StageUser, Reason: reason}, voterID)
}

// agreed returns the most that every voter wanted remembered: the shortest time, the
// narrowest scope, and the prefixes that all chose, or else the exact request.
func agreed(votes []models.Vote) *Remember {
	if slices.ContainsFunc(votes, func(vote models.Vote) bool { return vote.Remember == nil }) {
		return nil
	}
	narrowestFirst := []models.RememberScope{models.ScopeConversation, models.ScopeCaller, models.ScopeUser}
	terms := *votes[0].Remember
	terms.Prefixes = slices.Clone(terms.Prefixes)
	for _, vote := range votes[1:] {
		theirs := vote.Remember
		terms.Seconds = min(terms.Seconds, theirs.Seconds)
		if slices.Index(narrowestFirst, theirs.Scope) < slices.Index(narrowestFirst, terms.Scope) {
			terms.Scope = theirs.Scope
		}
		terms.Prefixes = slices.DeleteFunc(terms.Prefixes, func(prefix policy.Prefix) bool { return !slices.Contains(theirs.Prefixes, prefix) })
	}
	return &terms
}
