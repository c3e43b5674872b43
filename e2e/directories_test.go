package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const (
	directoriesOp        = `{directoryGrants {id path access workspace}}`
	grantDirectoryOp     = `mutation($path: String!, $access: Access!) {directoryGrantCreate(input: {userId: "owner", path: $path, access: $access}) {id path}}`
	revokeDirectoryOp    = `mutation($id: ID!) {directoryGrantRevoke(id: $id) {id}}`
	replaceDirectoriesOp = `mutation($grants: [DirectoryInput!]!) {directoryGrantsReplace(userId: "owner", grants: $grants) {id path access}}`
)

func TestDirectoryGrantsBeginWithAWorkspace(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner, folder := server.Admin(), server.User("owner"), t.TempDir()
	first := owner.Do(directoriesOp, nil)
	assert.JSONEq(t, `[{"access": "WRITE", "workspace": true}]`, first.Get("#.{access,workspace}").Raw)
	assert.DirExists(t, first.Get("0.path").Str)
	assert.Equal(t, "invalid_input", admin.Try(revokeDirectoryOp, Vars{"id": first.Get("0.id").Str}).Code())

	id := admin.Do(grantDirectoryOp, Vars{"path": folder, "access": "WRITE"}).Get("id").Str
	assert.Equal(t, id, admin.Do(grantDirectoryOp, Vars{"path": folder + "/./", "access": "READ"}).Get("id").Str)
	assert.Equal(t, []string{"WRITE", "READ"}, Strings(owner.Do(directoriesOp, nil).Get("#.access")))
	assert.Len(t, server.User("stranger").Do(directoriesOp, nil).Array(), 1)

	admin.Do(revokeDirectoryOp, Vars{"id": id})
	assert.JSONEq(t, first.Raw, owner.Do(directoriesOp, nil).Raw)
	assert.Equal(t, "not_found", admin.Try(revokeDirectoryOp, Vars{"id": id}).Code())
}

func TestReplacingDirectoryGrantsIsIdempotentAndAllOrNone(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin := server.Admin()
	admin.Do(grantDirectoryOp, Vars{"path": t.TempDir(), "access": "READ"})
	grants := []Vars{{"path": t.TempDir(), "access": "READ", "expiresAt": "2999-01-01T00:00:00.123456789+02:00"}, {"path": t.TempDir(), "access": "WRITE"}}
	replaced := admin.Do(replaceDirectoriesOp, Vars{"grants": grants})
	assert.Equal(t, []string{"WRITE", "READ", "WRITE"}, Strings(replaced.Get("#.access")))

	assert.Equal(t, "invalid_input", admin.Try(replaceDirectoriesOp, Vars{"grants": []Vars{grants[0], {"path": "relative", "access": "READ"}}}).Code())
	assert.JSONEq(t, replaced.Raw, admin.Do(replaceDirectoriesOp, Vars{"grants": grants}).Raw)
	asRead := append([]Vars{{"path": replaced.Get("0.path").Str, "access": "WRITE"}}, grants...)
	assert.JSONEq(t, replaced.Raw, admin.Do(replaceDirectoriesOp, Vars{"grants": asRead}).Raw)
	assert.Len(t, settingEvents(server, "directoryGrant").Array(), 4)

	server.SQL("UPDATE directory_grants SET expires_at = now() WHERE access = 'READ'; UPDATE users SET version = version + 1")
	assert.Equal(t, []string{"WRITE", "WRITE"}, Strings(server.User("owner").Do(directoriesOp, nil).Get("#.access")))
}

func TestNoGrantOverlapsTheDataFolder(t *testing.T) {
	t.Parallel()
	template := folderOf(t, map[string]string{"SOUL.md": "Soul."})
	server := Start(t, "--hermes-template", template)
	link := filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Symlink(filepath.Join(server.DataDir, "homes"), link))
	for _, path := range []string{
		server.DataDir, filepath.Dir(server.DataDir), "/", filepath.Join(server.DataDir, "homes"), link, link + "/shared", link + "/..",
		template, filepath.Join(template, "SOUL.md"), filepath.Join(t.TempDir(), "missing"), "notes", "/tmp\x00",
	} {
		assert.Equal(t, "invalid_input", server.Admin().Try(grantDirectoryOp, Vars{"path": path, "access": "WRITE"}).Code(), path)
	}
	beside := server.DataDir + "-notes"
	require.NoError(t, os.Mkdir(beside, 0o700))
	server.Admin().Do(grantDirectoryOp, Vars{"path": beside, "access": "WRITE"})
}
