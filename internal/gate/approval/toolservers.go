package approval

import (
	"slices"

	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// ForgetAllowsOf ends what people allowed of their own MCP servers of this name, which a tool server is taking:
// every remembered allow that covers one of its tools, and the requests whose approval could still come to count for it.
// tx must hold no user's row yet.
func ForgetAllowsOf(tx change.Tx, server string) (err error) {
	defer fault.While("forget the allows of an MCP server", &err)
	found, err := allowsOf(tx, server)
	if err != nil || len(found.userIDs) == 0 {
		return err
	}
	err = tx.Exec("UPDATE users SET version = version + 1 WHERE id IN (SELECT id FROM users WHERE id IN ? ORDER BY id FOR NO KEY UPDATE)", found.userIDs).Error
	if err != nil {
		return err
	}
	// Again, now that no answer of theirs is under way.
	if found, err = allowsOf(tx, server); err != nil {
		return err
	}
	const perStatement = 10_000
	for ids := range slices.Chunk(found.answerIDs, perStatement) {
		var ended []*models.RememberedAnswer
		if err := tx.Clauses(clause.Returning{}).Where("id IN ?", ids).Delete(&ended).Error; err != nil {
			return err
		}
		events := make([]change.Event, len(ended))
		for i, answer := range ended {
			events[i] = change.Event{Action: "rememberedAnswer.forget", Target: answer.ID, Before: answer}
		}
		if err := tx.RecordAll(events); err != nil {
			return err
		}
	}
	if len(found.requestIDs) == 0 {
		return nil
	}
	return withdraw(tx.DB, "cancelled: a tool server of this name was registered or deleted", "id IN ?", found.requestIDs)
}

type allows struct{ userIDs, answerIDs, requestIDs []string }

func allowsOf(tx change.Tx, server string) (found allows, err error) {
	meets := func(a policy.Action) bool {
		return policy.Prefix{Type: a.Type, Prefix: a.Resource}.Meets(server, policy.Denied) // A deny takes every spelling.
	}
	var answers []*models.RememberedAnswer
	err = tx.Select("id", "user_id", "resource").Find(&answers, "permission_type = ? AND result = ?", policy.Function, policy.Allowed).Error
	if err != nil {
		return found, err
	}
	for _, answer := range answers {
		if meets(policy.Action{Type: policy.Function, Resource: answer.Resource}) {
			found.userIDs, found.answerIDs = append(found.userIDs, answer.UserID), append(found.answerIDs, answer.ID)
		}
	}
	var requests []*models.PermissionRequest
	err = tx.Select("id", "user_id", "permission_type", "resource", "also").Where(isLive).Find(&requests).Error
	for _, request := range requests {
		if slices.ContainsFunc(request.Actions(), meets) {
			found.userIDs, found.requestIDs = append(found.userIDs, request.UserID), append(found.requestIDs, request.ID)
		}
	}
	found.userIDs = slices.Compact(slices.Sorted(slices.Values(found.userIDs)))
	return found, err
}
