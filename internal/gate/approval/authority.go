package approval

import (
	"fmt"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const (
	maxAnswers = 10_000
	// imposedSQL is imposed as a condition.
	imposedSQL = "(result = 'DENIED' AND answered_by_user_id <> user_id)"
	// answererLock keeps one person's answers for others apart from the withdrawal of their right to give them.
	answererLock = "hashtextextended('answerer ' || ?, 0)"
)

// imposed reports whether an admin or an approver denied this to the user, who therefore cannot undo it.
func imposed(answer *models.RememberedAnswer) bool {
	return answer.Result == policy.Denied && answer.AnsweredByUserID != answer.UserID
}

// admit says whether one person's answers may be stored. tx must hold the row of the user whom they are for.
func admit(tx *gorm.DB, answers []*models.RememberedAnswer) error {
	first := answers[0]
	if first.AnsweredByUserID != first.UserID {
		if err := holdRight(tx, first); err != nil {
			return err
		}
	}
	for _, userID := range first.ApprovedBy {
		if err := holdRight(tx, &models.RememberedAnswer{AnsweredByUserID: userID}); err != nil {
			return err
		}
	}
	// Imposed denies are counted apart, or a user could keep one out by filling their memory.
	var stored int64
	err := tx.Model(&models.RememberedAnswer{}).
		Where("user_id = ? AND expires_at > ? AND "+imposedSQL+" = ?", first.UserID, time.Now(), imposed(first)).Count(&stored).Error
	if err != nil {
		return fmt.Errorf("count remembered answers: %w", err)
	}
	if int(stored)+len(answers) > maxAnswers {
		return fault.LimitExceeded.New("a user can have %d remembered answers; forget some, or answer without remembering", maxAnswers)
	}
	return nil
}

// holdRight keeps the answerer's right from being withdrawn until tx ends.
func holdRight(tx *gorm.DB, answer *models.RememberedAnswer) error {
	// It must not wait: a withdrawal may be waiting for the row that tx holds.
	var held bool
	if err := tx.Raw("SELECT pg_try_advisory_xact_lock_shared("+answererLock+")", answer.AnsweredByUserID).Scan(&held).Error; err != nil {
		return fmt.Errorf("hold the right to answer: %w", err)
	}
	if !held {
		return fault.Conflict.New("an admin is changing the rights of someone who answered; try again")
	}
	return requireRight(tx, answer)
}

// requireRight refuses unless whoever gave an answer for another user still could.
func requireRight(db *gorm.DB, answer *models.RememberedAnswer) error {
	query := db.Model(&models.User{}).Where("id = ? AND NOT disabled", answer.AnsweredByUserID)
	if answer.ProjectID != "" {
		query = query.Where("id IN (SELECT user_id FROM project_rights WHERE project_id = ? AND approver)", answer.ProjectID)
	}
	var entitled int64
	if err := query.Count(&entitled).Error; err != nil {
		return fmt.Errorf("read the right to answer: %w", err)
	}
	if entitled == 0 {
		return fault.Forbidden.New("you may no longer answer for this user")
	}
	return nil
}

func mayForget(db *gorm.DB, p auth.Principal, answer *models.RememberedAnswer) error {
	switch {
	case p.IsAdmin():
		return nil
	case p.UserID == answer.AnsweredByUserID && answer.ProjectID != "":
		return requireRight(db, answer)
	case p.UserID == answer.UserID && imposed(answer) && answer.ProjectID == "":
		return fault.Forbidden.New("%s remembered this deny; only an admin can forget it", answer.AnsweredByUserID)
	case p.UserID == answer.UserID && imposed(answer):
		return fault.Forbidden.New("%s remembered this deny; only they or an admin can forget it", answer.AnsweredByUserID)
	}
	return p.RequireOwner(answer.UserID)
}

// WithdrawAllows forgets the allows that someone remembered for other users: in one project, or with no projectID, all, also those given as one of a group.
// tx must hold no user's row yet, and must end their right to answer.
func WithdrawAllows(tx change.Tx, answererID, projectID string) error {
	if err := tx.Exec("SELECT pg_advisory_xact_lock("+answererLock+")", answererID).Error; err != nil {
		return fmt.Errorf("wait for answers under way: %w", err)
	}
	given := func() *gorm.DB {
		by := tx.Where("answered_by_user_id = ? AND answered_by_user_id <> user_id", answererID)
		if projectID == "" {
			by = by.Or("approved_by @> to_jsonb(?::text)", answererID)
		}
		return tx.Model(&models.RememberedAnswer{}).Where(by).Where(&models.RememberedAnswer{ProjectID: projectID, Result: policy.Allowed})
	}
	// In the order of their ids, the answerer among them, so that two withdrawals cannot deadlock.
	err := tx.Exec("UPDATE users SET version = version + 1 WHERE id IN (SELECT id FROM users WHERE id = ? OR id IN (?) ORDER BY id FOR NO KEY UPDATE)",
		answererID, given().Select("user_id")).Error
	if err != nil {
		return fmt.Errorf("outdate the users who were allowed: %w", err)
	}
	var ended []*models.RememberedAnswer
	if err := tx.Clauses(clause.Returning{}).Where("id IN (?)", given().Select("id")).Delete(&ended).Error; err != nil {
		return fmt.Errorf("forget withdrawn allows: %w", err)
	}
	for _, answer := range ended {
		if err := tx.Record("rememberedAnswer.forget", answer.ID, answer, nil); err != nil {
			return err
		}
	}
	return nil
}

// ForgetCaller ends the answers of a caller that p revokes. Unless p is an admin, the denies that
// others imposed pass to all of the owner's callers, so that a replacement does not escape them. To a caller, its owner is another.
func ForgetCaller(tx change.Tx, p auth.Principal, caller *models.Caller) (err error) {
	defer fault.While("forget a caller's answers", &err)
	const ofCaller = "user_id = ? AND caller_id = ?"
	var widened []*models.RememberedAnswer
	if !p.IsAdmin() {
		kept := imposedSQL
		if p.IsCaller() {
			kept = "result = 'DENIED'"
		}
		err := tx.Model(&widened).Clauses(clause.Returning{}).
			Where(ofCaller+" AND expires_at > ? AND "+kept, caller.OwnerUserID, caller.ID, time.Now()).Update("caller_id", "").Error
		if err != nil {
			return fmt.Errorf("keep a revoked caller's denies: %w", err)
		}
	}
	for _, after := range widened {
		before := *after
		before.CallerID = caller.ID
		if err := tx.Record("rememberedAnswer.widen", after.ID, before, after); err != nil {
			return err
		}
	}
	return tx.Delete(&models.RememberedAnswer{}, ofCaller, caller.OwnerUserID, caller.ID).Error
}
