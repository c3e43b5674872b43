// Package gate answers checks: it runs the chain on a snapshot, and lets an
// answer out only once its audit row is durable and the snapshot proved current.
// This file holds the whole way of a check that asks nobody.
package gate

import (
	"cmp"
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
	"github.com/gatehouse-agents/gatehouse/internal/identity/coverage"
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
	Sightings *coverage.Sightings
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
func (g *Gate) CheckUntil(ctx context.Context, p auth.Principal, inputs []Input, last func(*models.Decision) bool) (_ []*models.Decision, err error) {
	defer fault.While("decide a check", &err)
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
			return g.conclude(ctx, turn, items), nil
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

func decide(p auth.Principal, view snapshot.View, inputs []Input) (batch, error) {
	now := time.Now()
	if err := view.Admit(p, now); err != nil {
		return nil, err
	}
	items := make(batch, len(inputs))
	for i := range inputs {
		var err error
		if items[i], err = decideOne(p, view, &inputs[i], now); err != nil {
			if len(inputs) > 1 {
				err = about("input", i, err)
			}
			return nil, err
		}
	}
	return items, nil
}

func decideOne(p auth.Principal, view snapshot.View, in *Input, now time.Time) (*item, error) {
	if err := validate(in); err != nil {
		return nil, err
	}
	caller, err := callerOf(p, view, in.CallerID)
	if err != nil {
		return nil, err
	}
	if caller.ProjectID != "" && in.ProjectID != "" && in.ProjectID != caller.ProjectID {
		return nil, fault.Forbidden.New("this caller is bound to project %q, and cannot act in another", caller.ProjectID)
	}
	it := &item{in: in, caller: caller, check: models.Check{
		Action: in.Action, Also: append([]policy.Action(nil), in.Also...), CallerID: caller.ID, UserID: caller.OwnerUserID,
		ProjectID: cmp.Or(caller.ProjectID, in.ProjectID), ConversationID: in.ConversationID, RunID: in.RunID,
	}}
	if in.LocalServers {
		asLocal(&it.check, view.Global)
	}
	if it.subject, err = view.Case(it.check, in.Surroundings, now); err != nil {
		return nil, err
	}
	decided, err := it.subject.Chain.Decide(it.subject.Request)
	it.decision, it.ruleIDs = it.subject.Decision(decided), decided.RuleIDs
	return it, snapshot.Refusal(err)
}

func (g *Gate) conclude(ctx context.Context, turn limit.Turn, items batch) []*models.Decision {
	decisions := make([]*models.Decision, len(items))
	for i, item := range items {
		item.decision.AuditID = item.entry.ID
		decisions[i] = paceTrace(turn, item.decision)
		g.Hits.Count(item.ruleIDs, item.entry.Timestamp)
		g.Sightings.Note(item.caller.ID, auth.UserAgentFrom(ctx), item.entry.Timestamp)
		metrics.Checks.WithLabelValues(string(item.decision.Result), string(item.decision.DecidedBy)).Inc()
	}
	return decisions
}

// paceTrace keeps a trace, which runs the chain again after the turn has ended, within its holder's share.
func paceTrace(turn limit.Turn, decision *models.Decision) *models.Decision {
	explain := decision.Explain
	decision.Explain = func() (explained models.Explanation) {
		turn.Compute(func() { explained = explain() })
		return explained
	}
	return decision
}
