package rules

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/policyfile"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/page"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/pgtest"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

var admin = auth.Principal{UserID: "admin", Role: auth.RoleAdmin}

type editor struct {
	*Service
	t *testing.T
}

func newEditor(t *testing.T) editor {
	t.Parallel()
	db := pgtest.Open(t)
	require.NoError(t, change.EnsureUser(db.DB, admin.UserID))
	return editor{New(db, snapshot.NewStore(db), NewHits(db)), t}
}

func folderRule(result policy.Result, folder string) models.RuleSpec {
	return models.RuleSpec{PermissionType: policy.FileAccess, ResourcePrefix: folder, Result: result, Enforced: true}
}

func (e editor) add(specs ...models.RuleSpec) *Saved {
	saved, err := e.Create(e.t.Context(), admin, specs)
	require.NoError(e.t, err)
	return saved
}

func (e editor) listed() []*models.ACLRule {
	listed, err := e.List(e.t.Context(), admin, page.Request{First: page.MaxSize})
	require.NoError(e.t, err)
	return listed.Nodes
}

func (e editor) prefixes() (prefixes []string) {
	for _, rule := range e.listed() {
		prefixes = append(prefixes, rule.ResourcePrefix)
	}
	return prefixes
}

func (e editor) export() string {
	document, err := e.Export(e.t.Context(), admin, policyfile.YAML)
	require.NoError(e.t, err)
	return document
}

func TestOnlyAnAdminReadsOrChangesThePolicy(t *testing.T) {
	e := newEditor(t)
	id, document := e.add(folderRule(policy.Denied, "/srv")).Rule().ID, e.export()
	for _, p := range []auth.Principal{{UserID: "user", Role: auth.RoleUser}, {UserID: "auditor", Role: auth.RoleAuditor}, {UserID: "admin", CallerID: "agent"}} {
		refused := func(_ any, err error) { assert.Equal(t, fault.Forbidden, fault.CodeOf(err), p) }
		refused(e.List(t.Context(), p, page.Request{}))
		refused(e.Export(t.Context(), p, policyfile.YAML))
		refused(e.Create(t.Context(), p, []models.RuleSpec{folderRule(policy.Allowed, "/srv")}))
		refused(e.Delete(t.Context(), p, id))
		refused(e.Apply(t.Context(), p, document, true, nil))
		refused(e.SetDefaultCallback(t.Context(), p, nil, nil))
	}
	assert.Equal(t, document, e.export())
}

func TestOneBadRuleKeepsOutItsWholeList(t *testing.T) {
	e := newEditor(t)
	_, err := e.Create(t.Context(), admin, []models.RuleSpec{folderRule(policy.Allowed, "/srv"), folderRule(policy.Denied, "relative")})
	require.ErrorContains(t, err, "rule 2")
	assert.Equal(t, fault.InvalidInput, fault.CodeOf(err))
	assert.Empty(t, e.listed())
}

func TestAHiddenRuleIsWarnedOfUntilItMovesUp(t *testing.T) {
	e := newEditor(t)
	saved := e.add(folderRule(policy.Allowed, "/srv"), folderRule(policy.Denied, "/srv/vault"))
	require.Len(t, saved.Warnings, 1)
	assert.Contains(t, saved.Warnings[0], `"/srv/vault" never decides`)

	moved, err := e.Move(t.Context(), admin, saved.Rules[1].ID, saved.Rules[0].ID)
	require.NoError(t, err)
	assert.Empty(t, moved.Warnings)
	assert.Equal(t, []string{"/srv/vault", "/srv"}, e.prefixes())
}

func TestAFileKeepsTheIDAndHitsOfARuleThatStays(t *testing.T) {
	e := newEditor(t)
	kept := e.add(folderRule(policy.Denied, "/srv/vault")).Rule().ID
	document := e.export()
	e.add(folderRule(policy.Allowed, "/srv"))
	e.hits.Count([]string{kept, kept}, time.Now())
	require.Len(t, e.listed(), 2)

	_, err := e.Apply(t.Context(), admin, document, false, nil)
	require.NoError(t, err)
	left := e.listed()
	require.Len(t, left, 1)
	assert.Equal(t, []any{kept, 2}, []any{left[0].ID, left[0].Hits})
}

func TestAFileIsNotAppliedOverAChangeSinceItsPreview(t *testing.T) {
	e := newEditor(t)
	empty := e.export()
	e.add(folderRule(policy.Denied, "/srv/a"))
	preview, err := e.Apply(t.Context(), admin, empty, true, nil)
	require.NoError(t, err)
	require.True(t, preview.Changed)

	e.add(folderRule(policy.Denied, "/srv/b"))
	_, err = e.Apply(t.Context(), admin, empty, false, &preview.BaseRevision)
	assert.Equal(t, fault.Conflict, fault.CodeOf(err))
	assert.Equal(t, []string{"/srv/a", "/srv/b"}, e.prefixes())
}
