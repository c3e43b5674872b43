package gate

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/internal/gate/audit"
	"github.com/gatehouse-agents/gatehouse/internal/gate/limit"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/identity/coverage"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/pgtest"
	"github.com/gatehouse-agents/gatehouse/internal/rules"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

var (
	owner = auth.Principal{UserID: "owner", Role: auth.RoleUser}
	admin = auth.Principal{UserID: "admin", Role: auth.RoleAdmin}
	agent = auth.Principal{UserID: "owner", CallerID: "curator"}
)

// world is a gate whose rules allow /open, deny /vault, and leave the rest to a person.
type world struct {
	*Gate
	t *testing.T
}

func newWorld(t *testing.T) world {
	t.Parallel()
	db := pgtest.Open(t)
	snapshots := snapshot.NewStore(db)
	approvals, err := approval.New(t.Context(), db, postgres.NewListener(db), snapshots)
	require.NoError(t, err)
	w := world{t: t, Gate: &Gate{
		DB: db, Snapshots: snapshots, Audit: audit.NewWriter(db), Approvals: approvals, Hits: rules.NewHits(db), Sightings: coverage.NewSightings(db),
		AskTimeout: time.Hour, MaxPending: 2, Limits: &limit.Checks{},
	}}
	var writing sync.WaitGroup
	ctx, stop := context.WithCancel(t.Context())
	writing.Go(func() { w.Audit.Run(ctx) })
	t.Cleanup(func() { stop(); writing.Wait() })
	w.exec(`INSERT INTO users (id) VALUES ('owner'), ('other'), ('admin');
		INSERT INTO callers (id, owner_user_id, name, is_curator, use_default_callback, hosted_profile_id, project_id, revoked_at, created_at)
		SELECT id, owner, id, true, false, profile, project, revoked::timestamptz, now() FROM (VALUES
			('curator', 'owner', '', '', NULL), ('hosted', 'owner', 'profile', '', NULL), ('bound', 'owner', '', 'one', NULL),
			('revoked', 'owner', '', '', 'epoch'), ('foreign', 'other', '', '', NULL)) AS made (id, owner, profile, project, revoked)`)
	w.addRule(policy.Allowed, "/open")
	w.addRule(policy.Denied, "/vault")
	return w
}

func (w world) exec(statement string) {
	_, err := w.DB.Pool.Exec(w.t.Context(), statement)
	require.NoError(w.t, err)
}

// addRule goes through a store of its own, as another replica would. The rule comes first, so that no other hides it.
func (w world) addRule(result policy.Result, folder string) {
	service := rules.New(w.DB, snapshot.NewStore(w.DB), w.Hits)
	saved, err := service.Create(w.t.Context(), admin, []models.RuleSpec{
		{PermissionType: policy.FileAccess, ResourcePrefix: folder, Result: result, IncludeCurators: true, Enforced: result == policy.Denied},
	})
	require.NoError(w.t, err)
	all, err := service.All(w.t.Context(), admin)
	require.NoError(w.t, err)
	_, err = service.Move(w.t.Context(), admin, saved.Rule().ID, all[0].ID)
	require.NoError(w.t, err)
}

func (w world) check(in Input) *models.Decision {
	decision, err := w.Check(w.t.Context(), agent, in, 0)
	require.NoError(w.t, err)
	return decision
}

func (w world) refusal(inputs ...Input) fault.Code {
	_, err := w.CheckBatch(w.t.Context(), agent, inputs)
	require.Error(w.t, err)
	return fault.CodeOf(err)
}

func stored[Row any](w world) (rows []Row) {
	require.NoError(w.t, w.DB.Order("id").Find(&rows).Error)
	return rows
}

func writes(paths ...string) Input {
	var actions []policy.Action
	for _, path := range paths {
		actions = append(actions, policy.Action{Type: policy.FileAccess, Resource: path, Access: policy.Write})
	}
	return Input{Action: actions[0], Also: actions[1:]}
}

func TestNoAnswerLeavesWithoutItsAuditEntry(t *testing.T) {
	w := newWorld(t)
	for i, path := range []string{"/open/a", "/vault/a", "/else/a"} {
		decision := w.check(writes(path))
		entry := stored[models.AuditEntry](w)[i]
		assert.Equal(t, []any{decision.AuditID, decision.Result, path}, []any{entry.ID, entry.Result, entry.Resource})
	}
	w.exec("ALTER TABLE audit_entries ADD CHECK (false) NOT VALID")
	assert.Equal(t, fault.Unavailable, w.refusal(writes("/open/a")))
	assert.Equal(t, fault.Unavailable, w.refusal(writes("/else/b")))
	assert.Len(t, stored[models.PermissionRequest](w), 1)
}

func TestTheNextCheckSeesAChangeMadeElsewhere(t *testing.T) {
	w := newWorld(t)
	require.Equal(t, policy.Allowed, w.check(writes("/open/a")).Result)
	w.addRule(policy.Denied, "/open/a")
	assert.Equal(t, policy.Denied, w.check(writes("/open/a")).Result)
	assert.Len(t, stored[models.AuditEntry](w), 2, "the stale attempt left nothing")

	w.exec("UPDATE users SET disabled = true, version = version + 1 WHERE id = 'owner'")
	assert.Equal(t, fault.Unauthenticated, w.refusal(writes("/open/b")))
	w.exec("UPDATE users SET disabled = false, version = version + 1 WHERE id = 'owner'")
	assert.Equal(t, policy.Allowed, w.check(writes("/open/b")).Result, "a stale refusal does not stand either")
}

func TestWhoMayCheckAsWhom(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct {
		as              auth.Principal
		caller, project string
		want            fault.Code
	}{
		{auth.Principal{}, "curator", "", fault.Unauthenticated},
		{auth.Principal{UserID: "owner", Role: auth.RoleAuditor}, "curator", "", fault.Forbidden},
		{owner, "", "", fault.InvalidInput},
		{owner, "nobody", "", fault.NotFound},
		{owner, "revoked", "", fault.NotFound},
		{owner, "foreign", "", fault.Forbidden},
		{owner, "hosted", "", fault.Forbidden},
		{owner, "bound", "two", fault.Forbidden},
		{admin, "curator", "", fault.Forbidden},
		{agent, "bound", "", fault.Forbidden},
	} {
		in := writes("/open/a")
		in.CallerID, in.ProjectID = c.caller, c.project
		_, err := w.Check(t.Context(), c.as, in, 0)
		assert.Equal(t, c.want, fault.CodeOf(err), "%+v: %v", c, err)
	}
	in := writes("/else/a")
	in.CallerID = "hosted"
	decision, err := w.Evaluate(t.Context(), admin, in)
	require.NoError(t, err)
	assert.Equal(t, policy.AskUser, decision.Result)
	assert.Empty(t, stored[models.AuditEntry](w))
	assert.Empty(t, stored[models.PermissionRequest](w))
}

func TestABatchIsWrittenWholeOrNotAtAll(t *testing.T) {
	w := newWorld(t)
	many := writes(slices.Repeat([]string{"/open/a"}, policy.MaxActions)...)
	assert.Equal(t, fault.InvalidInput, w.refusal(writes("/open/a"), writes("/open/a", "\x00")))
	assert.Equal(t, fault.LimitExceeded, w.refusal(many, writes("/open/a")))
	assert.Equal(t, fault.LimitExceeded, w.refusal(writes("/else/a"), writes("/else/b"), writes("/else/c")), "past MaxPending")
	assert.Empty(t, stored[models.AuditEntry](w))

	decisions, err := w.CheckUntil(t.Context(), agent, []Input{writes("/open/a"), writes("/vault/a"), writes("/else/a")},
		func(d *models.Decision) bool { return d.Result == policy.Denied })
	require.NoError(t, err)
	assert.Len(t, decisions, 2)
	assert.Len(t, stored[models.AuditEntry](w), 2)
	assert.Empty(t, stored[models.PermissionRequest](w))
	assert.Equal(t, policy.Allowed, w.check(many).Result)
}

func TestAKeyFindsItsRequestOnlyForTheSameActions(t *testing.T) {
	w := newWorld(t)
	keyed := func(key string, paths ...string) Input {
		in := writes(paths...)
		in.IdempotencyKey = key
		return in
	}
	for key, paths := range map[string][]string{"one": {"/else/a"}, "two": {"/else/a", "/else/b"}} {
		id := w.check(keyed(key, paths...)).Request.ID
		assert.Equal(t, id, w.check(keyed(key, paths...)).Request.ID)
		_, err := w.Approvals.Approve(t.Context(), owner, approval.Answer{ID: id})
		require.NoError(t, err)
		assert.Equal(t, policy.Allowed, w.check(keyed(key, paths...)).Result)
		assert.Equal(t, fault.Conflict, w.refusal(keyed(key, "/else/a", "/else/c")))
	}
	w.addRule(policy.Denied, "/else/b")
	assert.Equal(t, policy.Denied, w.check(keyed("two", "/else/a", "/else/b")).Result)
}

func TestAnAnswerIsRememberedForEachActionThatAsked(t *testing.T) {
	w := newWorld(t)
	in := writes("/open/a", "/else/b", "c")
	in.Cwd = "/else"
	request := w.check(in).Request
	assert.Len(t, request.Parts(), 3)
	waiting := w.check(writes("/else/c", "/else/b")).Request
	_, err := w.Approvals.Approve(t.Context(), owner, approval.Answer{ID: request.ID, Remember: &approval.Remember{Seconds: 3600}})
	require.NoError(t, err)

	assert.Len(t, stored[models.RememberedAnswer](w), 2)
	settled, err := w.Approvals.Request(t.Context(), owner, waiting.ID, 0)
	require.NoError(t, err)
	assert.Equal(t, models.RequestApproved, settled.Status)
	assert.Equal(t, policy.Allowed, w.check(writes("/else/c")).Result)
	assert.Equal(t, policy.AskUser, w.check(writes("/else/c", "/else/d")).Result)
}

func TestAnApprovalMeetsANewDenyOfAFurtherAction(t *testing.T) {
	w := newWorld(t)
	id := w.check(writes("/else/a", "/else/b")).Request.ID
	w.addRule(policy.Denied, "/else/b")
	request, err := w.Approvals.Approve(t.Context(), owner, approval.Answer{ID: id})
	require.NoError(t, err)
	assert.Equal(t, models.RequestDenied, request.Status)
	assert.Equal(t, policy.StageEnforcedRule, request.EndStage)
}
