package approval

import (
	"fmt"
	"slices"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// forgetCorrected removes what its actor has said before on the same expired request, or about the very same thing.
// Left there, a deny would outrank its correction, and a wide allow would outlast a narrower one.
func forgetCorrected(tx change.Tx, request *models.PermissionRequest, answers []*models.RememberedAnswer) error {
	var earlier []*models.RememberedAnswer
	if err := tx.Order("id").Find(&earlier, "user_id = ? AND answered_by_user_id = ?", request.UserID, tx.ActorUserID).Error; err != nil {
		return fmt.Errorf("read earlier answers: %w", err)
	}
	for _, old := range earlier {
		sameThing := slices.ContainsFunc(answers, func(answer *models.RememberedAnswer) bool { return reachOf(answer) == reachOf(old) })
		if !sameThing && old.ExpiredRequestID != request.ID {
			continue
		}
		if err := tx.RecordAfter(tx.Delete(old), "rememberedAnswer.forget", old.ID, old, nil); err != nil {
			return err
		}
	}
	return nil
}

// reach is what an answer covers, and for whom.
type reach struct {
	policy.Prefix
	exact                                               bool
	cwd, arguments, callerID, conversationID, projectID string
}

func reachOf(a *models.RememberedAnswer) reach {
	return reach{policy.Prefix{Type: a.PermissionType, Prefix: a.Resource, Access: a.Access}, a.Exact, a.Cwd, a.ArgumentsDigest, a.CallerID, a.ConversationID, a.ProjectID}
}

// requireNoDeny refuses an allow for request that a remembered deny would leave with no effect.
func requireNoDeny(tx change.Tx, view snapshot.View, request *models.PermissionRequest) (err error) {
	if view.User, err = snapshot.LoadUser(tx.DB, request.UserID); err != nil {
		return fmt.Errorf("read the remaining answers: %w", err)
	}
	if is := redecide(view, request, time.Now()); is.Result == policy.Denied && is.Stage == policy.StageRemembered {
		return fault.Conflict.New("another remembered answer denies this, and a deny outranks an allow; that answer must be forgotten first")
	}
	return nil
}
