package profile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/supported/hosted"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/pgtest"
	"github.com/gatehouse-agents/gatehouse/internal/profile"
	"github.com/gatehouse-agents/gatehouse/models"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

var (
	owner    = auth.Principal{UserID: "owner", Role: auth.RoleUser}
	stranger = auth.Principal{UserID: "stranger", Role: auth.RoleUser}
	admin    = auth.Principal{UserID: "admin", Role: auth.RoleAdmin}
)

func newService(t *testing.T) *profile.Service {
	db := pgtest.Open(t)
	for _, p := range []auth.Principal{owner, stranger, admin} {
		require.NoError(t, change.EnsureUser(db.DB, p.UserID))
	}
	return profile.New(db, hosted.NewRegistry(agent.Config{Programs: map[string]agent.Program{"opencode": {}}}), t.TempDir(), "")
}

func TestResolve(t *testing.T) {
	service := newService(t)
	resolve := func(p auth.Principal, agentID, profileID string) *profile.Runnable {
		runnable, err := service.Resolve(t.Context(), p, agentID, profileID)
		require.NoError(t, err)
		require.DirExists(t, runnable.Home.Dir())
		return runnable
	}
	describe := func(r *profile.Runnable) []any { return []any{r.ID, r.AsShared, r.WithoutEnv} }
	assert.Equal(t, []any{"owner_default", false, false}, describe(resolve(owner, "hermes", "")))
	assert.Equal(t, []any{"owner_default", true, true}, describe(resolve(admin, "hermes", "owner_default")))

	_, err := service.UpdatePreferences(t.Context(), owner, profile.PreferencesChange{DefaultProfileID: new("shared_lite")})
	require.NoError(t, err)
	assert.Equal(t, []any{"shared_lite", true, false}, describe(resolve(owner, "hermes", "")))

	other := resolve(owner, "opencode", "")
	assert.True(t, other.OwnedBy("owner"))
	assert.Equal(t, other.ID, resolve(owner, "opencode", "").ID)
	assert.NotEqual(t, other.Home, resolve(owner, "reasonix", "").Home)

	_, err = service.Update(t.Context(), admin, profile.Update{ProfileID: "shared_lite", Status: new(models.ProfileDisabled)})
	require.NoError(t, err)
	for _, c := range []struct {
		p                  auth.Principal
		agentID, profileID string
		want               fault.Code
	}{
		{owner, "hermes", "", fault.ProfileForbidden},
		{admin, "hermes", "shared_lite", fault.ProfileForbidden},
		{stranger, "hermes", "owner_default", fault.ProfileForbidden},
		{owner, "chat", "owner_default", fault.InvalidInput},
		{owner, "unknown", "", fault.NotFound},
		{auth.Principal{UserID: "owner", CallerID: "c"}, "chat", "", fault.Forbidden},
		{auth.Principal{UserID: "owner", Role: auth.RoleAuditor}, "chat", "", fault.Forbidden},
	} {
		_, err := service.Resolve(t.Context(), c.p, c.agentID, c.profileID)
		assert.Equal(t, c.want, fault.CodeOf(err), c)
	}
}

func TestAUserCannotMakeProfilesWithoutEnd(t *testing.T) {
	service, in := newService(t), profile.NewProfile{DisplayName: "More", Kind: models.ProfilePersonal, AgentID: "chat"}
	for range 20 {
		_, err := service.Create(t.Context(), owner, in)
		require.NoError(t, err)
		in.DisplayName += "!"
	}
	_, err := service.Create(t.Context(), owner, in)
	assert.Equal(t, fault.LimitExceeded, fault.CodeOf(err))
}
