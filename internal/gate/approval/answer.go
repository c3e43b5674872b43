package approval

import (
	"cmp"
	"context"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Answer is what a person says to the request with this ID.
type Answer struct {
	ID       string
	Remember *Remember
	Comment  string
}

// Approve allows a request, unless something that outranks approvals now refuses it.
// Where a group must approve, it is one vote.
func (s *Service) Approve(ctx context.Context, p auth.Principal, answer Answer) (*models.PermissionRequest, error) {
	return s.answer(ctx, p, answer, policy.Allowed)
}

// Deny refuses a request.
func (s *Service) Deny(ctx context.Context, p auth.Principal, answer Answer) (*models.PermissionRequest, error) {
	return s.answer(ctx, p, answer, policy.Denied)
}

// AnswerAs is Approve or Deny for a user who is known without a token. Only a token makes an admin.
func (s *Service) AnswerAs(ctx context.Context, userID string, answer Answer, result policy.Result) (*models.PermissionRequest, error) {
	if result != policy.Allowed && result != policy.Denied {
		return nil, fault.InvalidInput.New("an answer is ALLOWED or DENIED")
	}
	user, err := findUser(s.db.WithContext(ctx), userID)
	if err != nil {
		return nil, err
	}
	p := auth.Principal{UserID: userID, Role: auth.RoleUser}
	if user.Role == auth.RoleAuditor {
		p.Role = user.Role
	}
	return s.answer(ctx, p, answer, result)
}

func (s *Service) answer(ctx context.Context, p auth.Principal, answer Answer, result policy.Result) (_ *models.PermissionRequest, err error) {
	defer fault.While("answer a request", &err)
	if err := cmp.Or(p.RequireWriter(), input.Text("comment", answer.Comment, input.MaxNote)); err != nil {
		return nil, err
	}
	request, err := s.load(ctx, answer.ID)
	if err != nil {
		return nil, err
	}
	answerer, err := s.mayAnswer(ctx, p, request)
	if err != nil {
		return nil, err
	}
	var a landing
	err = s.snapshots.Locked(ctx, request.UserID, func(tx *gorm.DB, owner snapshot.View) error {
		a = landing{Answer: answer, result: result, p: p, answerer: answerer, owner: owner, tx: change.Tx{DB: tx, ActorUserID: p.UserID}}
		return a.land()
	})
	if err := cmp.Or(err, a.refusal); err != nil {
		return nil, err
	}
	return a.request, nil
}

// landing is one answer on its way into a request. Its transaction holds the row of the caller's owner, so answers take turns.
type landing struct {
	Answer
	result          policy.Result
	p               auth.Principal
	answerer, owner snapshot.View
	tx              change.Tx

	request *models.PermissionRequest
	// refusal turns the answer down, but lets what it found out be committed.
	refusal error
}

// load reads the request as it stands now.
func (a *landing) load() (err error) {
	if a.request, err = find(a.tx.DB, a.ID); err != nil {
		return err
	}
	if a.request.Overdue(a.tx.NowFunc()) {
		if err := Expire(a.tx.DB, a.request); err != nil {
			return err
		}
	}
	if until := a.request.AnswerableUntil; until != nil && !until.After(a.tx.NowFunc()) { // It is about to be closed.
		a.request.AnswerableUntil = nil
	}
	return nil
}

func (a *landing) land() error {
	if err := a.load(); err != nil {
		return err
	}
	switch {
	case !a.request.Open():
		if !repeats(a.request, a.result) {
			a.refusal = errAlreadyEnded(a.request)
		}
		return nil
	case a.result == policy.Denied:
		return a.deny()
	}
	return a.approve()
}

func (a *landing) deny() error {
	isOnlyOfGroup := !hasOwnRight(a.p, a.answerer, a.request)
	if a.Remember != nil && isOnlyOfGroup && (!a.request.NeedsGroup() || !a.request.CanRemember()) {
		return errNotRemembered
	}
	remembered, err := a.remembered(a.Remember)
	if err != nil {
		return err
	}
	return a.finish(policy.Denied, a.ending("denied by "+a.p.UserID), remembered)
}

func (a *landing) approve() error {
	request := a.request
	denial, changed, err := retest(a.tx.DB, a.owner, request)
	if err != nil {
		return err
	}
	if a.refusal = a.mayApprove(); a.refusal != nil {
		if !changed {
			return nil
		}
		return a.note("") // Those who must now approve are told.
	}
	if denial != nil {
		ending := a.ending("")
		ending.EndStage, ending.EndRule = denial.DecidedBy, denial.Rule
		ending.EndReason = "approved by " + a.p.UserID + ", but " + denial.Reason
		return a.finish(policy.Denied, ending, nil)
	}
	if request.NeedsGroup() {
		return a.vote(changed)
	}
	remembered, err := a.remembered(a.Remember)
	if err != nil {
		return err
	}
	return a.finish(policy.Allowed, a.ending("approved by "+a.p.UserID), remembered)
}

func (a *landing) remembered(r *Remember) ([]*models.RememberedAnswer, error) {
	return answers(a.p, hasOwnRight(a.p, a.answerer, a.request), a.owner, r, a.request, a.result)
}

func (a *landing) ending(reason string) models.Ending {
	return models.Ending{AnsweredByUserID: a.p.UserID, Comment: a.Comment, EndStage: policy.StageUser, EndReason: a.commented(reason)}
}

func (a *landing) commented(reason string) string {
	if a.Comment == "" {
		return reason
	}
	return reason + ": " + a.Comment
}

// finish gives the request its last answer.
func (a *landing) finish(result policy.Result, ending models.Ending, remembered []*models.RememberedAnswer) error {
	l, err := openLedger(a.tx.DB)
	if err != nil {
		return err
	}
	if err := l.answer(a.request, result, ending); err != nil {
		return err
	}
	return remember(a.tx, l, a.owner, remembered)
}

// repeats reports whether a closed request already got this answer, even if an approval was overruled.
func repeats(request *models.PermissionRequest, result policy.Result) bool {
	if request.Status != models.RequestApproved && request.Status != models.RequestDenied {
		return request.LateResult == result
	}
	overruled := request.Status == models.RequestDenied && request.EndStage != policy.StageUser && request.EndStage != policy.StageRemembered
	approvesAgain := overruled && result == policy.Allowed
	return approvesAgain || request.Standing().Result == result
}

func errAlreadyEnded(request *models.PermissionRequest) error {
	return fault.RequestAlreadyAnswered.New("this request has already ended as %s; the agent must ask again", request.Status)
}
