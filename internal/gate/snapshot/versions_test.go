package snapshot

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/postgres/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestAPartIsReadAgainOnlyWhenItsVersionDiffers(t *testing.T) {
	db := pgtest.Open(t)
	store := NewStore(db)
	after := func(statement string) View {
		require.NoError(t, db.Exec(statement).Error)
		view, err := store.Current(t.Context(), "owner")
		require.NoError(t, err)
		return view
	}
	first := after("INSERT INTO users (id, version) VALUES ('owner', 5)")

	shared := after("UPDATE policy_state SET version = version + 1")
	assert.NotSame(t, first.Global, shared.Global)
	assert.Same(t, first.User, shared.User)

	restored := after("UPDATE users SET version = 2, disabled = true")
	assert.True(t, restored.User.Disabled, "a restored database counts from a lower version")
	assert.Same(t, shared.Global, restored.Global)

	_, err := store.Current(t.Context(), "nobody")
	assert.ErrorIs(t, err, ErrNoUser)
}

func TestLockedWorkNeverSeesAStaleView(t *testing.T) {
	db := pgtest.Open(t)
	store := NewStore(db)
	require.NoError(t, db.Exec("INSERT INTO users (id) VALUES ('owner')").Error)
	_, err := store.Current(t.Context(), "owner")
	require.NoError(t, err)
	require.NoError(t, db.Exec("UPDATE users SET version = version + 1, disabled = true").Error)

	cached, err := store.Cached(t.Context(), "owner")
	require.NoError(t, err)
	require.False(t, cached.User.Disabled)

	var sawDisabled []bool
	require.NoError(t, store.Locked(t.Context(), "owner", func(_ *gorm.DB, view View) error {
		sawDisabled = append(sawDisabled, view.User.Disabled)
		return nil
	}))
	assert.Equal(t, []bool{true}, sawDisabled)
}
