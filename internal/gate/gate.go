// Package gate answers checks: it runs the chain on a snapshot, and lets an
// answer out only once its audit row is durable and the snapshot proved current.
package gate

import (
	"context"
	"errors"
	"time"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/internal/gate/audit"
	"github.com/gatehouse-agents/gatehouse/internal/gate/limit"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/metrics"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/rules"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Gate decides what callers may do.
type Gate struct {
	DB        *postgres.DB
	Snapshots *snapshot.Store
	Audit     *audit.Writer
	Approvals *approval.Service
	Hits      *rules.Hits
	// AskTimeout is how long a person has, unless the check or the caller says otherwise.
	AskTimeout time.Duration
	// MaxPending bounds one caller's pending requests.
	MaxPending int
	Limits     *limit.Checks
}

// Check decides and audits. If it must ask, it waits up to waitSeconds for the outcome.
func (g *Gate) Check(ctx context.Context, p auth.Principal, in Input, waitSeconds int) (*models.Decision, error) {
	if err := approval.CheckWait(waitSeconds); err != nil {
		return nil, err
	}
	decisions, err := g.CheckBatch(ctx, p, []Input{in})
	if err != nil {
		return nil, err
	}
	decision := decisions[0]
	if decision.Result != policy.AskUser || waitSeconds == 0 {
		return decision, nil
	}
	request, err := g.Approvals.Request(ctx, p, decision.Request.ID, waitSeconds)
	if fault.CodeOf(err) == fault.LimitExceeded {
		return decision, nil // Too many are waiting, but the request is made, and the caller needs its id.
	}
	if err != nil {
		return nil, err
	}
	if outcome := request.Decision(); outcome != nil {
		return outcome, nil
	}
	return decision, nil
}

// CheckBatch decides and audits all of inputs, or none.
func (g *Gate) CheckBatch(ctx context.Context, p auth.Principal, inputs []Input) ([]*models.Decision, error) {
	return g.CheckUntil(ctx, p, inputs, func(*models.Decision) bool { return false })
}

// CheckUntil is CheckBatch that ends with the first decision that is last. The
// inputs after it must be valid, but nobody is asked about them and they leave no audit.
func (g *Gate) CheckUntil(ctx context.Context, p auth.Principal, inputs []Input, last func(*models.Decision) bool) ([]*models.Decision, error) {
	if !p.IsCaller() {
		if err := p.RequireWriter(); err != nil {
			return nil, err
		}
	}
	if err := input.Batch("the batch", len(inputs)); err != nil {
		return nil, err
	}
	if len(inputs) == 0 {
		_, err := g.Snapshots.Confirm(ctx, p)
		return nil, err
	}
	began := time.Now()
	turn, err := g.enter(ctx, p, inputs...)
	if err != nil {
		return nil, err
	}
	defer turn.End()
	view, err := g.Snapshots.Cached(ctx, p.UserID)
	for attempt := 0; err == nil; attempt++ {
		if attempt == snapshot.MaxAttempts {
			return nil, snapshot.ErrRestless
		}
		var items batch
		if items, err = g.attempt(ctx, turn, p, view, inputs, last); err == nil {
			metrics.CheckSeconds.Observe(time.Since(began).Seconds())
			return g.conclude(turn, items), nil
		}
		if errors.Is(err, snapshot.ErrStale) {
			view, err = g.Snapshots.Current(ctx, p.UserID)
		}
	}
	return nil, g.explainRefusal(ctx, p, err)
}

// attempt returns snapshot.ErrStale, having written nothing, if view was not current.
func (g *Gate) attempt(ctx context.Context, turn limit.Turn, p auth.Principal, view snapshot.View, inputs []Input, last func(*models.Decision) bool) (items batch, err error) {
	turn.Compute(func() { items, err = decide(p, view, inputs) })
	if err != nil {
		// No commit will vouch for this refusal, so the versions are read instead.
		current, readErr := g.Snapshots.Current(ctx, p.UserID)
		if readErr != nil {
			return nil, readErr
		}
		if current.Versions() != view.Versions() {
			return nil, snapshot.ErrStale
		}
		return nil, err
	}
	if items = items.until(last); !items.asks() {
		var earlier map[approval.Key]*models.PermissionRequest
		if keys := items.keys(); len(keys) > 0 {
			if earlier, err = approval.WithKeys(g.DB.WithContext(ctx), keys); err != nil {
				return nil, err
			}
		}
		if len(earlier) == 0 {
			return items, g.Audit.Write(ctx, view.Versions(), items.entries())
		}
	}
	err = turn.Ask(ctx, func() (err error) {
		items, err = g.checkWithRequests(ctx, p, inputs, last)
		return err
	})
	return items, err
}

func (g *Gate) conclude(turn limit.Turn, items batch) []*models.Decision {
	decisions := make([]*models.Decision, len(items))
	for i, item := range items {
		item.decision.AuditID = item.entry.ID
		decisions[i] = paceTrace(turn, item.decision)
		g.Hits.Count(item.ruleIDs, item.entry.Timestamp)
		metrics.Checks.WithLabelValues(string(item.decision.Result), string(item.decision.DecidedBy)).Inc()
	}
	return decisions
}

// Evaluate returns what Check would answer. It asks nobody and writes nothing.
func (g *Gate) Evaluate(ctx context.Context, p auth.Principal, in Input) (*models.Decision, error) {
	if err := p.RequireAnyone(); err != nil {
		return nil, err
	}
	turn, err := g.enter(ctx, p, in)
	if err != nil {
		return nil, err
	}
	defer turn.End()
	view, err := g.Snapshots.Confirm(ctx, p)
	if err != nil {
		return nil, err
	}
	if p.IsAdmin() && in.CallerID != "" && view.User.Callers[in.CallerID] == nil {
		if view, err = g.viewOfOwner(ctx, in.CallerID); err != nil {
			return nil, err
		}
	}
	as := p
	if p.IsAdmin() && in.CallerID != "" { // An admin can try any caller, a hosted one too.
		as = auth.Principal{UserID: view.User.ID, CallerID: in.CallerID}
	}
	var evaluated *item
	turn.Compute(func() { evaluated, err = decideOne(as, view, &in, time.Now()) })
	if err != nil {
		return nil, g.explainRefusal(ctx, p, err)
	}
	return paceTrace(turn, evaluated.decision), nil
}

func (g *Gate) viewOfOwner(ctx context.Context, callerID string) (snapshot.View, error) {
	caller, err := postgres.ByID[models.Caller](g.DB.WithContext(ctx), "caller", callerID)
	if err != nil {
		return snapshot.View{}, err
	}
	view, err := g.Snapshots.Current(ctx, caller.OwnerUserID)
	if err == nil && view.User.Disabled {
		err = errOwnerDisabled
	}
	return view, err
}
