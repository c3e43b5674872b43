package directory_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/pgtest"
	"github.com/gatehouse-agents/gatehouse/internal/profile/directory"
	"github.com/gatehouse-agents/gatehouse/policy"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestAFolderThatBecameALinkIsNotUsable(t *testing.T) {
	db, folder := pgtest.Open(t), filepath.Join(t.TempDir(), "notes")
	service, err := directory.New(db, snapshot.NewStore(db), t.TempDir(), "")
	require.NoError(t, err)
	require.NoError(t, os.Mkdir(folder, 0o700))
	admin := auth.Principal{UserID: "admin", Role: auth.RoleAdmin}
	_, err = service.Create(t.Context(), admin, directory.NewGrant{UserID: "admin", Folder: directory.Folder{Path: folder, Access: policy.Read}})
	require.NoError(t, err)
	grants, err := service.Usable(t.Context(), admin)
	require.NoError(t, err)
	require.Len(t, grants, 2)

	require.NoError(t, os.Remove(folder))
	require.NoError(t, os.Symlink(t.TempDir(), folder))
	grants, err = service.Usable(t.Context(), admin)
	require.NoError(t, err)
	require.Len(t, grants, 1)
	assert.True(t, grants[0].Workspace)
}
