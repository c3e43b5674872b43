// Package gate answers checks: it runs the chain on a snapshot, and lets an
// answer out only once its audit row is durable and the snapshot proved current.
// This file holds the whole way of a check that asks nobody.
package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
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

// item is one input on its way to an answer.
type item struct {
	in       *Input
	caller   *models.Caller
	check    models.Check
	subject  *snapshot.Case
	decision *models.Decision
	ruleIDs  []string
	entry    *models.AuditEntry
}

func (it *item) key() approval.Key {
	return approval.Key{CallerID: it.caller.ID, Name: it.in.IdempotencyKey}
}

type batch []*item

func (b batch) until(last func(*models.Decision) bool) batch {
	if i := slices.IndexFunc(b, func(it *item) bool { return last(it.decision) }); i >= 0 {
		return b[:i+1]
	}
	return b
}

func (b batch) asks() bool {
	return slices.ContainsFunc(b, func(it *item) bool { return it.decision.Result == policy.AskUser })
}

func (b batch) keys() (keys []approval.Key) {
	for _, it := range b {
		if it.in.IdempotencyKey != "" {
			keys = append(keys, it.key())
		}
	}
	return keys
}

func (b batch) entries() []*models.AuditEntry {
	entries := make([]*models.AuditEntry, len(b))
	for i, it := range b {
		it.entry = it.decision.Entry(it.check, it.subject.Request.Now)
		it.entry.CallID, entries[i] = it.in.CallID, it.entry
	}
	return entries
}

// Input is one tool call that an agent wants to make.
type Input = models.PermissionInput

const maxCwd = 4096

// enter waits for p's turn to decide inputs.
func (g *Gate) enter(ctx context.Context, p auth.Principal, inputs ...Input) (limit.Turn, error) {
	actions := len(inputs)
	for i := range inputs {
		actions += len(inputs[i].Also)
	}
	size, err := Measure(inputs)
	if err := cmp.Or(input.Batch("the list of actions", actions), err); err != nil {
		return limit.Turn{}, err
	}
	return g.Limits.Enter(ctx, p, actions, size)
}

// Measure returns the bytes to decide in inputs, and refuses more than one call may hold.
func Measure(inputs []Input) (size int, err error) {
	for i := range inputs {
		in := &inputs[i]
		size += len(in.Resource) + len(in.Cwd) + in.Machine.Size()
		for _, a := range in.Also {
			size += len(a.Resource) + len(cmp.Or(a.Cwd, in.Cwd))
		}
	}
	if size > limit.MaxText {
		err = fault.LimitExceeded.New("the resources and folders to check have %d bytes; send at most %d at a time", size, limit.MaxText)
	}
	return size, err
}

func validate(in *Input) error {
	err := cmp.Or(
		input.Text("callerId", in.CallerID, input.MaxName),
		validateAction(in.Action),
		input.Text("projectId", in.ProjectID, input.MaxName),
		input.Text("idempotencyKey", in.IdempotencyKey, input.MaxName),
		input.Text("conversationId", in.ConversationID, input.MaxName),
		input.Text("callId", in.CallID, input.MaxName),
		input.Text("description", in.Description, input.MaxNote),
		input.Text("diff", in.Diff, input.MaxDiff),
		approval.CheckTimeout(in.TimeoutSeconds),
	)
	if most := in.MaxTimeoutSeconds; most != nil && *most < 1 {
		err = cmp.Or(err, fault.InvalidInput.New("maxTimeoutSeconds must be at least 1"))
	}
	for i, a := range in.Also {
		err = cmp.Or(err, about("also", i, validateAction(a)))
	}
	return err
}

// validateAction leaves the resource's length and form to the chain.
func validateAction(a policy.Action) error {
	return cmp.Or(input.Text("resource", a.Resource, len(a.Resource)), input.Text("tool", a.Tool, input.MaxName), input.Text("cwd", a.Cwd, maxCwd))
}

// about says which item of a list a fault concerns.
func about(list string, index int, err error) error {
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return refusal.Code.New("%s[%d]: %s", list, index, refusal.Message)
	}
	return err
}

func callerOf(p auth.Principal, view snapshot.View, named string) (*models.Caller, error) {
	id := cmp.Or(named, p.CallerID)
	switch {
	case id == "":
		return nil, fault.InvalidInput.New("with a user's token, name one of your callers in callerId")
	case p.IsCaller() && id != p.CallerID:
		return nil, fault.Forbidden.New("a caller's token checks only for itself; leave callerId out")
	case view.User.Callers[id] == nil:
		return nil, unknownCallerError(id)
	case view.User.Callers[id].Hosted() && !p.IsCaller():
		// It is a curator whatever its owner may make, and only a run confines it.
		return nil, fault.Forbidden.New("caller %q is hosted, and acts only in a run; register a caller for an agent that runs elsewhere", id)
	}
	return view.User.Callers[id], nil
}

// unknownCallerError is a caller that the snapshot lacks. Only the database knows why.
type unknownCallerError string

func (e unknownCallerError) Error() string { return fmt.Sprintf("unknown caller %q", string(e)) }

func (g *Gate) explainRefusal(ctx context.Context, p auth.Principal, err error) error {
	id, ok := errors.AsType[unknownCallerError](err)
	if !ok {
		return err
	}
	caller, err := postgres.ByID[models.Caller](g.DB.WithContext(ctx), "caller", string(id))
	if err != nil {
		return err
	}
	if adminNamedRevoked := p.IsAdmin() && caller.RevokedAt != nil; caller.OwnerUserID != p.UserID && !adminNamedRevoked {
		return fault.Forbidden.New("caller %q is another user's; name one of your own", caller.ID)
	}
	return fault.NotFound.New("caller %q is revoked; register a new one", caller.ID)
}
