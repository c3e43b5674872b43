package rules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/redact"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const (
	defaultReplaySpan = 7 * 24 * time.Hour
	maxReplayEntries  = 50_000
	maxReplayTime     = 10 * time.Second
	maxReplayChanges  = 200
	replayPage        = 500
)

// Placement says where draft rules stand against the saved ones.
type Placement string

// The placements.
const (
	PlaceFirst   Placement = "FIRST"
	PlaceLast    Placement = "LAST"
	PlaceInstead Placement = "INSTEAD"
)

// Draft is rules to try on a span of the audit log.
type Draft struct {
	// Preset, if set, is applied to the saved rules before Rules are placed.
	Preset       *string
	Rules        []*models.RuleSpec
	Placement    Placement
	Since, Until *time.Time
}

// Replay is what a draft would change.
type Replay struct {
	Examined, Changed, Skipped int
	Truncated                  bool
	Changes                    []*ReplayChange
	Caveats, Warnings          []string
}

// ReplayChange is one check that the draft would answer differently, or put to other people.
type ReplayChange struct {
	Entry         *models.AuditEntry
	Before, After policy.Result
	DecidedBy     policy.Stage
	Reason        string
	Caveat        *string
}

// Replay decides past checks twice, with the saved rules and with the draft. All
// else is as it is now in both, so that only the draft's effect shows.
func (s *Service) Replay(ctx context.Context, p auth.Principal, draft Draft) (_ *Replay, err error) {
	defer fault.While("replay the audit log", &err)
	if err := cmp.Or(p.RequireRole(auth.RoleAdmin), input.Batch("the list of rules", len(draft.Rules))); err != nil {
		return nil, err
	}
	r := &replayer{service: s, now: time.Now(), presets: shippedPresets(), users: map[string]*snapshot.User{}}
	r.until = *cmp.Or(draft.Until, &r.now)
	r.since = *cmp.Or(draft.Since, new(r.until.Add(-defaultReplaySpan)))
	if !r.since.Before(r.until) {
		return nil, fault.InvalidInput.New("since must be before until")
	}
	if err := r.prepare(ctx, p, draft); err != nil {
		return nil, err
	}
	bounded, cancel := context.WithTimeout(ctx, maxReplayTime)
	defer cancel()
	if err := r.run(bounded); err != nil {
		if ctx.Err() != nil || bounded.Err() == nil {
			return nil, err
		}
		r.Truncated = true
	}
	return &r.Replay, nil
}

type replayer struct {
	service *Service
	Replay
	now, since, until time.Time
	saved, drafted    *snapshot.Global
	presets           []*Preset
	savedByID         map[string]*models.ACLRule
	users             map[string]*snapshot.User
	surroundings      map[string]models.Surroundings // by request, for the page in hand
}

// replayed is a past check, decided again.
type replayed struct {
	policy.Decision
	subject *snapshot.Case
}

// asksOf returns how many people of each group must approve.
func (d *replayed) asksOf() map[string]int {
	counts := map[string]int{}
	for _, required := range d.Required {
		counts[required.Group] = max(counts[required.Group], required.Count)
	}
	return counts
}

func (r *replayer) prepare(ctx context.Context, p auth.Principal, draft Draft) error {
	rows := make([]*models.ACLRule, len(draft.Rules))
	for i, spec := range draft.Rules {
		rows[i] = &models.ACLRule{ID: models.NewID(), RuleSpec: *spec}
		if err := cmp.Or(checkRule(r.service.db.WithContext(ctx), rows[i]), input.Future("expiresAt", spec.ExpiresAt)); err != nil {
			return about(err, fmt.Sprintf("rule %d", i+1))
		}
	}
	view, err := r.service.snapshots.Current(ctx, p.UserID)
	if err != nil {
		return err
	}
	r.saved, r.drafted = view.Global, new(*view.Global)
	r.savedByID = map[string]*models.ACLRule{}
	for _, rule := range r.saved.Rows {
		r.savedByID[rule.ID] = rule
	}
	all, base := rows, r.saved.Rows
	if draft.Preset != nil {
		preset, err := r.service.preset(p, *draft.Preset)
		if err != nil {
			return err
		}
		base = preset.plan(base, r.now).rows
	}
	switch draft.Placement {
	case PlaceFirst:
		all = slices.Concat(rows, base)
	case PlaceLast:
		all = slices.Concat(base, rows)
	case PlaceInstead:
	}
	if r.drafted.ACL, err = snapshot.NewACL(all); err != nil {
		return err
	}
	r.Warnings = warn(r.drafted.ACL, rows)
	return nil
}

// isCheckSQL leaves out reports, and a request's later entries, which repeat the check that asked.
const isCheckSQL = `outcome IS NULL AND (request_id = '' OR result = 'ASK_USER' AND answered_by_user_id = '' AND NOT EXISTS (
	SELECT FROM audit_entries earlier WHERE earlier.request_id = audit_entries.request_id AND earlier.request_id <> '' AND earlier.id < audit_entries.id))`

// run reads from the newest entry back. Ids rise with time, so it ends at a page that is wholly before the span.
func (r *replayer) run(ctx context.Context) error {
	for before, inSpan := int64(math.MaxInt64), true; inSpan; {
		var entries []*models.AuditEntry
		err := r.service.db.WithContext(ctx).Preload("Caller.Owner").Where(`id < ? AND "timestamp" < ?`, before, r.until).
			Where(isCheckSQL).Order("id DESC").Limit(replayPage).Find(&entries).Error
		if err != nil {
			return err
		}
		if err := r.loadSurroundings(ctx, entries); err != nil {
			return err
		}
		inSpan = false
		for _, entry := range entries {
			if before = entry.ID; entry.Timestamp.Before(r.since) {
				continue
			}
			if inSpan = true; r.Examined+r.Skipped == maxReplayEntries {
				r.Truncated = true
				return nil
			}
			if err := cmp.Or(ctx.Err(), r.compare(ctx, entry)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *replayer) compare(ctx context.Context, entry *models.AuditEntry) error {
	if entry.DecidedBy == policy.StageAllowedRoots { // No rule is consulted before the roots.
		r.Examined++
		return nil
	}
	if r.users[entry.UserID] == nil {
		view, err := r.service.snapshots.Current(ctx, entry.UserID)
		if err != nil && !errors.Is(err, snapshot.ErrNoUser) {
			return err
		}
		r.users[entry.UserID] = cmp.Or(view.User, &snapshot.User{})
	}
	before, after := r.decide(r.saved, entry), r.decide(r.drafted, entry)
	if before == nil || after == nil {
		r.Skipped++
		return nil
	}
	r.Examined++
	caveat := caveatOf(entry)
	if r.wentByMachine(entry, before) {
		before.Result, caveat = entry.Result, cmp.Or(caveat, new(machineCaveat))
		if objects := after.Rule != nil && after.Rule.Result != policy.Allowed; !objects || entry.Result != policy.Allowed {
			after = before
		}
	}
	if caveat != nil && !slices.Contains(r.Caveats, *caveat) {
		r.Caveats = append(r.Caveats, *caveat)
	}
	if before.Result == after.Result && (after.Result != policy.AskUser || maps.Equal(before.asksOf(), after.asksOf())) {
		return nil
	}
	if r.Changed++; len(r.Changes) < maxReplayChanges {
		r.Changes = append(r.Changes, &ReplayChange{entry, before.Result, after.Result, after.Stage, after.Reason, caveat})
	}
	return nil
}

// decide returns nil for a check that could not be made today.
func (r *replayer) decide(global *snapshot.Global, entry *models.AuditEntry) *replayed {
	c, err := snapshot.View{Global: global, User: r.users[entry.UserID]}.Case(entry.Check, r.surroundings[entry.RequestID], r.now)
	if err != nil || c.Chain.Barred != "" {
		return nil
	}
	// Callbacks see the check's own time: at night, one for business hours would hide every change.
	c.Chain.Callbacks = make([]policy.Callback, len(global.Callbacks))
	for i, callback := range global.Callbacks {
		c.Chain.Callbacks[i] = policy.CallbackFunc(func(subject policy.Subject) (policy.Result, string, error) {
			subject.Request.Now = entry.Timestamp
			return callback.Evaluate(subject)
		})
	}
	decision, err := c.Chain.Decide(c.Request)
	if err != nil {
		return nil
	}
	return &replayed{decision, c}
}

func caveatOf(entry *models.AuditEntry) *string {
	switch {
	case slices.ContainsFunc(entry.Actions(), func(a policy.Action) bool { return strings.Contains(a.Resource+a.Arguments, redact.Hidden) }):
		return new("a secret was masked in the log, so the masked text was decided")
	case slices.ContainsFunc(entry.Actions(), func(a policy.Action) bool { return strings.Contains(a.Arguments, redact.CutEnd) }):
		return new("long arguments were cut in the log, so what is left of them was decided")
	case entry.RunID != "":
		return new("the log does not keep a hosted run's folders or resolved addresses, so its check was decided without them")
	}
	return nil
}

// about says which item of a list a fault concerns.
func about(err error, item string) error {
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return refusal.Code.New("%s: %s", item, refusal.Message)
	}
	return err
}
