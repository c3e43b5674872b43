package gate

import (
	"cmp"
	"context"
	"reflect"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/internal/gate/audit"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// replayWindow is how long after its end a request still answers to its key.
const replayWindow = 5 * time.Minute

// checkWithRequests answers a batch that makes or finds requests. It holds the
// user's row, so that keys, the limit on pending requests and an answer being
// remembered at the same moment cannot race it.
func (g *Gate) checkWithRequests(ctx context.Context, p auth.Principal, inputs []Input, last func(*models.Decision) bool) (items batch, err error) {
	err = g.Snapshots.Locked(ctx, p.UserID, func(tx *gorm.DB, view snapshot.View) error {
		if items, err = decide(p, view, inputs); err != nil {
			return err
		}
		keyed, err := approval.WithKeys(tx, items.keys())
		if err != nil {
			return err
		}
		var asked []*models.PermissionRequest
		var askers batch
		for i, it := range items {
			if earlier := keyed[it.key()]; earlier != nil {
				if err := replay(tx, it, earlier); err != nil {
					return err
				}
			} else if it.decision.Result == policy.AskUser {
				it.decision.Request = g.newRequest(it)
				asked, askers = append(asked, it.decision.Request), append(askers, it)
				if it.in.IdempotencyKey != "" {
					keyed[it.key()] = it.decision.Request
				}
			}
			if last(it.decision) {
				items = items[:i+1]
				break
			}
		}
		if err := g.checkRoom(tx, asked); err != nil {
			return err
		}
		for i, request := range asked { // Only once there is room, since explaining costs more than deciding.
			explain(request, askers[i].subject.Explain())
			askers[i].decision.Explain = request.Standing().Explain
		}
		if err := audit.Append(tx, items.entries()...); err != nil || len(asked) == 0 {
			return err
		}
		return approval.Open(tx, asked)
	})
	return items, err
}

// replay answers an item with the request that its key made earlier.
func replay(tx *gorm.DB, it *item, earlier *models.PermissionRequest) error {
	if !reflect.DeepEqual(earlier.Check, it.check) {
		return fault.Conflict.New("this idempotencyKey was used with another input; give each operation its own")
	}
	now := it.subject.Request.Now
	if earlier.Overdue(now) {
		if err := approval.Expire(tx, earlier); err != nil {
			return err
		}
	}
	if earlier.EndedAt != nil && now.Sub(*earlier.EndedAt) > replayWindow {
		return fault.Conflict.New("the request with this idempotencyKey ended more than five minutes ago; use a new key")
	}
	if refusal := it.subject.Guard(); refusal != nil {
		it.decision, refusal.Request = refusal, earlier
		return nil
	}
	it.decision, it.ruleIDs = earlier.Standing(), nil
	return nil
}

func (g *Gate) newRequest(it *item) *models.PermissionRequest {
	timeout := g.AskTimeout
	if seconds := cmp.Or(it.in.TimeoutSeconds, it.caller.TimeoutSeconds); seconds != nil {
		timeout = time.Duration(*seconds) * time.Second
	}
	if most := it.in.MaxTimeoutSeconds; most != nil && float64(*most) < timeout.Seconds() {
		timeout = time.Duration(*most) * time.Second
	}
	now := g.DB.NowFunc()
	return &models.PermissionRequest{
		ID: models.NewID(), Check: it.check, Surroundings: it.in.Surroundings, Caller: it.caller,
		IdempotencyKey: it.in.IdempotencyKey, Description: it.in.Description, Diff: it.in.Diff,
		Reason: it.decision.Reason, Status: models.RequestPending, CreatedAt: now, ExpiresAt: now.Add(timeout),
	}
}

func (g *Gate) checkRoom(tx *gorm.DB, asked []*models.PermissionRequest) error {
	added := map[*models.Caller]int{}
	for _, request := range asked {
		added[request.Caller]++
	}
	for caller, count := range added {
		pending, err := approval.CountPending(tx, caller)
		if err != nil {
			return err
		}
		if pending+count > g.MaxPending {
			return fault.Busy("a caller can have %d pending requests; wait for answers, or cancel some", g.MaxPending)
		}
	}
	return nil
}
