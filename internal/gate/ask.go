package gate

import (
	"cmp"
	"context"
	"slices"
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

const (
	// replayWindow is how long after its end a request still answers to its key.
	replayWindow = 5 * time.Minute
	// groupTimeout is the default wait for people who are not watching the agent.
	groupTimeout = 15 * time.Minute
)

// checkWithRequests answers a batch that makes or finds requests. It holds the
// user's row, so that keys, the limit on pending requests and an answer being
// remembered at the same moment cannot race it.
func (g *Gate) checkWithRequests(ctx context.Context, p auth.Principal, inputs []Input, last func(*models.Decision) bool) (items batch, err error) {
	err = g.Snapshots.Locked(ctx, p.UserID, func(tx *gorm.DB, view snapshot.View) error {
		if items, err = decide(p, view, inputs); err != nil {
			return err
		}
		a := asking{gate: g, tx: tx}
		if a.keyed, err = approval.WithKeys(tx, items.keys()); err != nil {
			return err
		}
		for i, it := range items {
			if err := a.place(it); err != nil {
				return err
			}
			if last(it.decision) {
				items = items[:i+1]
				break
			}
		}
		return a.commit(items)
	})
	return items, err
}

// asking gathers the requests of one batch.
type asking struct {
	gate            *Gate
	tx              *gorm.DB
	keyed           map[approval.Key]*models.PermissionRequest
	askers          batch
	opened, resumed []*models.PermissionRequest
}

// place finds or makes the request of an item, if it has one.
func (a *asking) place(it *item) error {
	earlier := a.keyed[it.key()]
	awaitsRepeat := earlier != nil && earlier.RepeatUntil != nil && approval.SameCheck(earlier.Check, it.check)
	if it.decision.Result != policy.AskUser || earlier != nil && !awaitsRepeat {
		return replay(a.tx, it, earlier)
	}
	request := a.gate.newRequest(it)
	switch resumed, err := a.resume(request, earlier); {
	case err != nil:
		return err
	case resumed:
		a.resumed = append(a.resumed, request)
	case earlier != nil:
		return replay(a.tx, it, earlier)
	default:
		a.opened = append(a.opened, request)
	}
	if it.decision.Request, a.askers = request, append(a.askers, it); request.Status != models.RequestPending {
		it.decision = request.Standing()
	}
	if it.in.IdempotencyKey != "" {
		a.keyed[it.key()] = request
	}
	return nil
}

// resume takes up what a group was asked before about the same call: the request that the key names, or else any not yet taken.
func (a *asking) resume(request, keyed *models.PermissionRequest) (bool, error) {
	if !request.NeedsGroup() {
		return false, nil
	}
	among := a.tx
	if keyed != nil {
		among = among.Where("id = ?", keyed.ID)
	}
	for _, taken := range a.resumed {
		among = among.Where("id <> ?", taken.ID)
	}
	return approval.Resume(among, request)
}

func (a *asking) commit(items batch) error {
	if err := a.gate.checkRoom(a.tx, a.opened); err != nil {
		return err
	}
	for _, it := range a.askers { // Only once there is room, since explaining costs more than deciding.
		explain(it.decision.Request, it.subject.Explain())
		it.decision.Explain = it.decision.Request.Standing().Explain
	}
	if err := audit.Append(a.tx, items.entries()...); err != nil || len(a.askers) == 0 {
		return err
	}
	for _, it := range a.askers {
		if request := it.decision.Request; request.EndedAt != nil {
			request.EndAuditID = it.entry.ID
		}
	}
	return approval.Store(a.tx, a.opened, a.resumed)
}

// replay answers an item with the request that its key made earlier, if there is one.
func replay(tx *gorm.DB, it *item, earlier *models.PermissionRequest) error {
	if earlier == nil {
		return nil
	}
	if !approval.SameCheck(earlier.Check, it.check) {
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
	if refusal := outranks(it, earlier); refusal != nil {
		it.decision, refusal.Request = refusal, earlier
		return nil
	}
	it.decision, it.ruleIDs = earlier.Standing(), nil
	return nil
}

// outranks returns the denial that an earlier request's answer cannot stand against, or nil.
func outranks(it *item, earlier *models.PermissionRequest) *models.Decision {
	if refusal := it.subject.Guard(); refusal != nil || earlier.Status != models.RequestApproved {
		return refusal
	}
	if slices.ContainsFunc(it.subject.Required(), func(required policy.Requirement) bool { return !slices.Contains(earlier.Required, required) }) {
		refusal := *it.decision
		refusal.Result, refusal.DecidedBy = policy.Denied, policy.StageEnforcedRule
		refusal.Reason = "it was approved, but a rule now needs a group's approval of it; ask again with a new idempotencyKey"
		return &refusal
	}
	return nil
}

// timeout is how long an item's agent waits for an answer.
func (g *Gate) timeout(it *item, needsGroup bool) time.Duration {
	timeout, most := g.AskTimeout, it.in.MaxTimeoutSeconds
	if seconds := cmp.Or(it.in.TimeoutSeconds, it.caller.TimeoutSeconds); seconds != nil {
		timeout = time.Duration(*seconds) * time.Second
	}
	// A caller's time is meant for its owner. It holds for a group only where it is all that is known of the agent's limit.
	isAgentsLimit := it.in.TimeoutSeconds != nil || it.caller.TimeoutSeconds != nil && most == nil
	if needsGroup && !isAgentsLimit {
		timeout = max(timeout, groupTimeout)
	}
	if most != nil && float64(*most) < timeout.Seconds() {
		return time.Duration(*most) * time.Second
	}
	return timeout
}

func (g *Gate) newRequest(it *item) *models.PermissionRequest {
	now, required := g.DB.NowFunc(), it.subject.Required()
	request := &models.PermissionRequest{
		ID: models.NewID(), Check: it.check, Surroundings: it.in.Surroundings, Caller: it.caller,
		IdempotencyKey: it.in.IdempotencyKey, Description: it.in.Description, Diff: it.in.Diff,
		Reason: it.decision.Reason, Status: models.RequestPending, CreatedAt: now, ExpiresAt: now.Add(g.timeout(it, len(required) > 0)),
	}
	approval.Require(request, required)
	return request
}

func (g *Gate) checkRoom(tx *gorm.DB, asked []*models.PermissionRequest) error {
	added := map[*models.Caller]int{}
	for _, request := range asked {
		added[request.Caller]++
	}
	for caller, count := range added {
		pending, err := approval.CountOpen(tx, caller)
		if err != nil {
			return err
		}
		if pending+count > g.MaxPending {
			return fault.Busy("a caller can have %d pending requests; wait for answers, or cancel some", g.MaxPending)
		}
	}
	return nil
}
