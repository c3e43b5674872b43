package approval

import (
	"cmp"
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/page"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// LateAnswer is an answer for next time, to the expired request with this ID.
type LateAnswer struct {
	ID       string
	Result   policy.Result
	Remember Remember
}

// EarlyAnswer is an answer ahead of any request.
type EarlyAnswer struct {
	// CallerID is empty for all of the user's callers.
	CallerID       string
	PermissionType policy.Type
	Prefix         string
	Access         policy.Access
	Result         policy.Result
	Seconds        int
}

// RememberLate remembers an answer to a request that expired, which stays expired. It corrects p's earlier one.
func (s *Service) RememberLate(ctx context.Context, p auth.Principal, late LateAnswer) ([]*models.RememberedAnswer, error) {
	if err := p.RequireWriter(); err != nil {
		return nil, err
	}
	request, err := s.Request(ctx, p, late.ID, 0)
	if err != nil {
		return nil, err
	}
	if request.Status != models.RequestExpired {
		return nil, fault.Conflict.New("this request is %s, not EXPIRED; to remember an answer to a pending one, approve or deny it", request.Status)
	}
	answerer, err := s.snapshots.Current(ctx, p.UserID)
	if err != nil {
		return nil, err
	}
	owner, err := s.snapshots.Current(ctx, request.UserID)
	if err != nil {
		return nil, err
	}
	needsGroup := len(redecide(owner, request, time.Now()).Required) > 0
	if needsGroup && late.Result == policy.Allowed || !hasOwnRight(p, answerer, request) {
		return nil, fault.Forbidden.New("a group must approve this request, so one person cannot answer it for next time")
	}
	answers, err := answers(p, true, owner, &late.Remember, request, late.Result)
	if err != nil {
		return nil, err
	}
	for _, answer := range answers {
		answer.ExpiredRequestID = request.ID
	}
	return answers, s.store(ctx, p, answers, func(tx change.Tx, view snapshot.View) error {
		// Or one old request would let them renew for ever what an admin has since left to the ACL.
		if late.Result == policy.Allowed && !p.IsAdmin() && request.Caller.IsCurator && request.RunID == "" && !view.User.CanCreateCurators {
			return fault.Forbidden.New("an admin has withdrawn this user's right to make curators, so a curator's old request cannot allow anything")
		}
		if err := forgetCorrected(tx, request, answers); err != nil || late.Result == policy.Denied {
			return err
		}
		return requireNoDeny(tx, view, request)
	})
}

// RememberEarly remembers an answer for p's own callers.
func (s *Service) RememberEarly(ctx context.Context, p auth.Principal, early EarlyAnswer) (*models.RememberedAnswer, error) {
	answer, err := newAnswer(p, p.UserID, early.Result, early.Seconds)
	if err := cmp.Or(p.RequireWriter(), err); err != nil {
		return nil, err
	}
	answer.CallerID, answer.PermissionType, answer.Resource, answer.Access = early.CallerID, early.PermissionType, early.Prefix, early.Access
	if err := answer.Policy().Validate(); err != nil {
		return nil, snapshot.Refusal(err)
	}
	return answer, s.store(ctx, p, []*models.RememberedAnswer{answer}, func(_ change.Tx, view snapshot.View) error {
		// With a curator they could have approved the same thing; without, this would be a way round the ACL.
		if early.Result == policy.Allowed && !view.User.CanCreateCurators {
			return fault.Forbidden.New("an admin has withdrawn your right to make curators, so you cannot allow things in advance")
		}
		return nil
	})
}

func (s *Service) store(ctx context.Context, p auth.Principal, answers []*models.RememberedAnswer, prepare func(change.Tx, snapshot.View) error) (err error) {
	defer fault.While("remember an answer", &err)
	return s.snapshots.Locked(ctx, answers[0].UserID, func(db *gorm.DB, view snapshot.View) error {
		tx := change.Tx{DB: db, ActorUserID: p.UserID}
		if id := answers[0].CallerID; id != "" && view.User.Callers[id] == nil {
			return fault.NotFound.New("caller %q is unknown, revoked or another user's", id)
		}
		if err := prepare(tx, view); err != nil {
			return err
		}
		l, err := openLedger(db)
		if err != nil {
			return err
		}
		return remember(tx, l, view, answers)
	})
}

// Remembered lists the answers that hold for a user, by default p, newest first.
func (s *Service) Remembered(ctx context.Context, p auth.Principal, userID string, request page.Request) (_ *page.Of[models.RememberedAnswer], err error) {
	defer fault.While("list remembered answers", &err)
	userID = cmp.Or(userID, p.UserID)
	if err := p.RequireReader(userID); err != nil {
		return nil, err
	}
	query := withCaller(s.db.WithContext(ctx)).Where("user_id = ? AND expires_at > ?", userID, time.Now())
	return page.Down(query, request, "id", func(a *models.RememberedAnswer) string { return a.ID })
}

// Forget removes a remembered answer, and returns it as it was.
func (s *Service) Forget(ctx context.Context, p auth.Principal, id string) (_ *models.RememberedAnswer, err error) {
	defer fault.While("forget an answer", &err)
	if err := p.RequireWriter(); err != nil {
		return nil, err
	}
	answer, err := postgres.ByID[models.RememberedAnswer](withCaller(s.db.WithContext(ctx)), "remembered answer", id)
	if err != nil {
		return nil, err
	}
	if err := mayForget(s.db.WithContext(ctx), p, answer); err != nil {
		return nil, err
	}
	return answer, change.ForUser(ctx, s.db.DB, p.UserID, answer.UserID, func(tx change.Tx) error {
		if deleted := tx.Delete(answer); deleted.Error != nil || deleted.RowsAffected == 0 {
			return deleted.Error
		}
		return tx.Record("rememberedAnswer.forget", id, answer, nil)
	})
}
