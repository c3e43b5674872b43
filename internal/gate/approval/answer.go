package approval

import (
	"cmp"
	"context"
	"strings"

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

// Approve allows a request, unless a stage that outranks approvals now refuses it.
func (s *Service) Approve(ctx context.Context, p auth.Principal, answer Answer) (*models.PermissionRequest, error) {
	return s.answer(ctx, p, answer, models.RequestApproved, policy.Allowed)
}

// Deny refuses a request.
func (s *Service) Deny(ctx context.Context, p auth.Principal, answer Answer) (*models.PermissionRequest, error) {
	return s.answer(ctx, p, answer, models.RequestDenied, policy.Denied)
}

func (s *Service) answer(ctx context.Context, p auth.Principal, answer Answer, status models.RequestStatus, result policy.Result) (_ *models.PermissionRequest, err error) {
	defer fault.While("answer a request", &err)
	request, err := s.answerable(ctx, p, answer.ID)
	if err := cmp.Or(err, input.Text("comment", answer.Comment, input.MaxNote)); err != nil {
		return nil, err
	}
	remembered, err := s.answers(ctx, p, answer.Remember, request, result)
	if err != nil {
		return nil, err
	}
	ending := models.Ending{
		AnsweredByUserID: p.UserID, Comment: answer.Comment,
		EndStage: policy.StageUser, EndReason: strings.ToLower(string(status)) + " by " + p.UserID,
	}
	if answer.Comment != "" {
		ending.EndReason += ": " + answer.Comment
	}
	first := false
	err = s.snapshots.Locked(ctx, request.UserID, func(tx *gorm.DB, view snapshot.View) error {
		l, err := openLedger(tx)
		if err != nil {
			return err
		}
		if request, err = find(tx, answer.ID); err != nil || request.Status != models.RequestPending {
			return err
		}
		if request.Overdue(l.now) {
			return Expire(tx, request)
		}
		first = true
		if refusal := guard(view, request, l); refusal != nil && status == models.RequestApproved {
			ending.EndStage, ending.EndRule = refusal.DecidedBy, refusal.Rule
			ending.EndReason = "approved by " + p.UserID + ", but " + refusal.Reason
			return l.end(request, models.RequestDenied, ending)
		}
		if err := l.end(request, status, ending); err != nil {
			return err
		}
		return remember(change.Tx{DB: tx, ActorUserID: p.UserID}, l, view, remembered)
	})
	if err != nil {
		return nil, err
	}
	if !first && !repeats(request, status) {
		return nil, errAlreadyEnded(request)
	}
	return request, nil
}

// repeats reports whether an ended request already got this answer, even if an approval was overruled.
func repeats(request *models.PermissionRequest, status models.RequestStatus) bool {
	overruled := request.Status == models.RequestDenied && request.EndStage != policy.StageUser && request.EndStage != policy.StageRemembered
	approvesAgain := overruled && status == models.RequestApproved
	return approvesAgain || request.Status == status
}

// guard returns the denial that an approval cannot outrank, or nil.
func guard(view snapshot.View, request *models.PermissionRequest, l *ledger) *models.Decision {
	c, err := view.Case(request.Check, request.Surroundings, l.now)
	if err != nil {
		return &models.Decision{Result: policy.Denied, DecidedBy: policy.StageToolPolicy, Reason: err.Error()}
	}
	return c.Guard()
}

func (s *Service) answerable(ctx context.Context, p auth.Principal, id string) (*models.PermissionRequest, error) {
	if err := p.RequireWriter(); err != nil {
		return nil, err
	}
	return s.Request(ctx, p, id, 0)
}

// Cancel withdraws a request. It is for the caller, its owner and admins.
func (s *Service) Cancel(ctx context.Context, p auth.Principal, id string) (_ *models.PermissionRequest, err error) {
	defer fault.While("cancel a request", &err)
	request, err := s.Request(ctx, p, id, 0)
	if err != nil {
		return nil, err
	}
	reason := "cancelled by the caller"
	if !p.IsCaller() {
		if err := p.RequireOwner(request.UserID); err != nil {
			return nil, err
		}
		reason = "cancelled by " + p.UserID
	}
	db := s.db.WithContext(ctx)
	if err := db.Transaction(func(tx *gorm.DB) error { return endUnanswered(tx, models.RequestCancelled, reason, "id = ?", id) }); err != nil {
		return nil, err
	}
	if request, err = find(db, id); err != nil {
		return nil, err
	}
	if request.Status != models.RequestCancelled {
		return nil, errAlreadyEnded(request)
	}
	return request, nil
}

func errAlreadyEnded(request *models.PermissionRequest) error {
	return fault.RequestAlreadyAnswered.New("this request has already ended as %s; the agent must ask again", request.Status)
}
