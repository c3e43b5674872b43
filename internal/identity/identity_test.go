package identity

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestAnEvictedCallerIsLookedUpAgain(t *testing.T) {
	db := pgtest.Open(t)
	s := New(db, postgres.NewListener(db), snapshot.NewStore(db), nil)
	require.NoError(t, change.EnsureUser(db.DB, "owner"))
	issued, err := s.CreateCaller(t.Context(), auth.Principal{UserID: "owner", Role: auth.RoleUser}, NewCaller{Name: "agent", UseDefaultCallback: true})
	require.NoError(t, err)
	first, err := s.Authenticate(t.Context(), issued.Token)
	require.NoError(t, err)
	require.True(t, s.callers.Contains(first.TokenHash))

	for i := range cachedIdentities {
		s.callers.Add(strconv.Itoa(i), auth.Principal{})
	}
	require.False(t, s.callers.Contains(first.TokenHash))

	again, err := s.Authenticate(t.Context(), issued.Token)
	require.NoError(t, err)
	assert.Equal(t, first, again)
}
