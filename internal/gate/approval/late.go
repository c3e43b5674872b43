package approval

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// A group may take longer than an agent can wait. So its request stays open, and a repeat of the call takes it up again.

// lateWindow is how long a group can answer after the agent's wait, and how long its late approval is then good for.
const lateWindow = time.Hour

// Require sets whose approval a request needs. How long they have is fixed once, so that no repeat draws it out.
func Require(request *models.PermissionRequest, required []policy.Requirement) {
	if request.Required = required; len(required) == 0 {
		request.Quorum = models.Quorum{}
	} else if request.AnswerableUntil == nil {
		request.AnswerableUntil = new(request.ExpiresAt.Add(lateWindow))
	}
}

// answerLate records the answer to a request whose agent has given up.
func (l *ledger) answerLate(request *models.PermissionRequest, result policy.Result, ending models.Ending) error {
	request.LateResult, request.AnsweredByUserID, request.Comment, request.EndReason = result, ending.AnsweredByUserID, ending.Comment, ending.EndReason
	said := models.Decision{Result: result, DecidedBy: ending.EndStage, Rule: ending.EndRule}
	if result == policy.Allowed { // Only the repeated call is audited as allowed.
		request.RepeatUntil, said.Result = new(l.now.Add(lateWindow)), policy.AskUser
		request.EndReason += "; the agent had given up, and the same call is let through once within an hour"
	}
	said.Reason = request.EndReason
	return l.note(request, said, ending.AnsweredByUserID)
}

// Resume makes a new request into an earlier one for the same call, if that is still open or was approved late.
// It is then pending again, or approved. among narrows the search, and Store saves the result.
func Resume(among *gorm.DB, request *models.PermissionRequest) (resumed bool, err error) {
	defer fault.While("find an earlier request for the same call", &err)
	now := request.CreatedAt
	var earlier []*models.PermissionRequest
	err = among.Omit("diff").Where("caller_id = ? AND resource = ? AND diff = ? AND NOT "+isPending, request.CallerID, request.Resource, request.Diff).
		Where("answerable_until > ? OR repeat_until > ?", now, now).Order("repeat_until NULLS LAST, id").Find(&earlier).Error
	if err != nil {
		return false, err
	}
	for _, old := range earlier {
		if isSameCall(old, request) {
			return true, takeUp(among.Session(&gorm.Session{NewDB: true}), old, request)
		}
	}
	return false, nil
}

func takeUp(tx *gorm.DB, old, request *models.PermissionRequest) error {
	now := request.CreatedAt
	request.ID, request.CreatedAt, request.CreatedRevision, request.Revision = old.ID, old.CreatedAt, old.CreatedRevision, old.Revision
	if request.Votes = old.Votes; old.AnswerableUntil != nil {
		request.AnswerableUntil, request.ExpiresAt = old.AnswerableUntil, earlierOf(request.ExpiresAt, *old.AnswerableUntil)
	}
	if err := recount(tx, &request.Quorum); err != nil || request.Lacks() > 0 {
		return err
	}
	request.Status, request.AnswerableUntil = models.RequestApproved, nil
	request.Ending = models.Ending{
		EndedAt: &now, AnsweredByUserID: request.Votes[len(request.Votes)-1].UserID, Comment: old.Comment,
		EndStage: policy.StageUser, EndReason: approvedBy(request) + " when it was asked before",
	}
	return nil
}

func earlierOf(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

// closeLapsed ends the time in which groups could answer late.
func (s *Service) closeLapsed(ctx context.Context) error {
	const lapsed = "answerable_until <= ? AND NOT " + isPending
	db := s.db.WithContext(ctx)
	var ids []string
	if err := db.Model(&models.PermissionRequest{}).Where(lapsed, time.Now()).Limit(perSweep).Pluck("id", &ids).Error; err != nil || len(ids) == 0 {
		return err
	}
	return db.Transaction(func(tx *gorm.DB) error {
		l, err := openLedger(tx)
		if err != nil {
			return fmt.Errorf("close lapsed requests: %w", err)
		}
		return tx.Model(&models.PermissionRequest{}).Where("id IN ?", ids).Where(lapsed, l.now).
			Updates(map[string]any{"answerable_until": nil, "revision": l.revision, "end_reason": expiredReason}).Error
	})
}
