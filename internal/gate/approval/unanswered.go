package approval

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const (
	expiredReason = "nobody answered in time"
	// perSweep keeps transactions small, since each holds up every other request.
	perSweep = 100
)

// Cancel withdraws a request. It is for the caller, its owner and admins.
// A caller cannot say whether it only ran out of time, so a group can still answer it.
func (s *Service) Cancel(ctx context.Context, p auth.Principal, id string) (_ *models.PermissionRequest, err error) {
	defer fault.While("cancel a request", &err)
	request, err := s.Request(ctx, p, id, 0)
	if err != nil {
		return nil, err
	}
	end := func(tx *gorm.DB) error {
		return giveUp(tx, models.RequestCancelled, "cancelled by the caller", "id = ?", id)
	}
	if !p.IsCaller() {
		if err := p.RequireOwner(request.UserID); err != nil {
			return nil, err
		}
		end = func(tx *gorm.DB) error { return withdraw(tx, "cancelled by "+p.UserID, "id = ?", id) }
	}
	wasLive := request.AnswerableUntil != nil || request.RepeatUntil != nil
	db := s.db.WithContext(ctx)
	if err := db.Transaction(end); err != nil {
		return nil, err
	}
	if request, err = find(db, id); err != nil {
		return nil, err
	}
	if closedLate := wasLive && !p.IsCaller() && request.Status == models.RequestExpired; request.Status != models.RequestCancelled && !closedLate {
		return nil, errAlreadyEnded(request)
	}
	return request, nil
}

// CancelAll cancels the requests whose check has the fields that are set in like. The end of a run is only its agent giving up.
func CancelAll(tx *gorm.DB, like models.Check, why string) error {
	if like.RunID != "" {
		return giveUp(tx, models.RequestCancelled, "cancelled: "+why, &models.PermissionRequest{Check: like})
	}
	return withdraw(tx, "cancelled: "+why, &models.PermissionRequest{Check: like})
}

// giveUp ends the pending requests that match, never as a person's refusal. Those that need a group stay open to it.
func giveUp(tx *gorm.DB, status models.RequestStatus, reason string, query any, args ...any) error {
	return eachMatch(tx, isPending, query, args, func(l *ledger, request *models.PermissionRequest) error {
		ending := models.Ending{EndStage: policy.StageUnanswered, EndReason: reason}
		if until := request.AnswerableUntil; until != nil && until.After(l.now) {
			request.AnswerableUntil = new(earlierOf(*until, l.now.Add(lateWindow)))
			ending.EndReason += "; it still waits for " + request.Lacking() + ", and once they approve, the same call is let through once"
		} else {
			request.AnswerableUntil = nil
		}
		return l.end(request, status, ending)
	})
}

// withdraw cancels the requests that match for good, with any late approval that is still unused.
func withdraw(tx *gorm.DB, reason string, query any, args ...any) error {
	return eachMatch(tx, isLive, query, args, func(l *ledger, request *models.PermissionRequest) error {
		request.AnswerableUntil, request.RepeatUntil = nil, nil
		if request.Status == models.RequestPending {
			return l.end(request, models.RequestCancelled, models.Ending{EndStage: policy.StageUnanswered, EndReason: reason})
		}
		request.LateResult, request.AnsweredByUserID, request.EndReason = policy.NoOpinion, "", reason
		return l.note(request, models.Decision{Result: policy.Denied, DecidedBy: policy.StageUnanswered, Reason: reason}, "")
	})
}

func eachMatch(tx *gorm.DB, state string, query any, args []any, end func(*ledger, *models.PermissionRequest) error) (err error) {
	defer fault.While("end unanswered requests", &err)
	l, err := openLedger(tx)
	if err != nil {
		return err
	}
	requests, err := l.find(state, query, args...)
	for i := 0; i < len(requests) && err == nil; i++ {
		err = end(l, requests[i])
	}
	return err
}

// Expire ends an overdue request, unless something else just did, and reloads it.
func Expire(tx *gorm.DB, request *models.PermissionRequest) (err error) {
	defer fault.While("expire a request", &err)
	if err := expire(tx, request.ID); err != nil {
		return err
	}
	reloaded, err := find(tx, request.ID)
	if err == nil {
		*request = *reloaded
	}
	return err
}

// expire tests the time again, since a repeat of the call may have renewed it.
func expire(tx *gorm.DB, ids ...string) error {
	return giveUp(tx, models.RequestExpired, expiredReason, "id IN ? AND expires_at <= ?", ids, time.Now())
}

func (s *Service) expireOverdue(ctx context.Context) error {
	db := s.db.WithContext(ctx)
	for {
		var ids []string
		err := db.Model(&models.PermissionRequest{}).Where(isPending).Where("expires_at <= ?", time.Now()).Limit(perSweep).Pluck("id", &ids).Error
		if err != nil {
			return err
		}
		if len(ids) == 0 {
			return s.closeLapsed(ctx)
		}
		if err := db.Transaction(func(tx *gorm.DB) error { return expire(tx, ids...) }); err != nil {
			return err
		}
	}
}
