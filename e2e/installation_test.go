package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/pgtest"
)

// refusal runs a command that must fail, and returns what it said.
func refusal(t *testing.T, server *Server, args ...string) string {
	t.Helper()
	command := Command(patiently(t), args...)
	command.Env = server.Command().Env
	output := Finish(t, command)
	assert.Equal(t, 1, output.Status, "%v: %+v", args, output)
	return output.Stderr + output.Stdout
}

var serveOnAnyPort = []string{"serve", "--listen", "127.0.0.1:0"}

func TestAMistypedDataFolderIsRefusedAndLeftAlone(t *testing.T) {
	t.Parallel()
	for _, databaseURL := range []string{"", Start(t).DatabaseURL} {
		parent := t.TempDir()
		for _, dir := range []string{parent, filepath.Join(parent, "mistyped")} {
			wrong := New(t)
			wrong.DataDir, wrong.DatabaseURL, wrong.Env = dir, databaseURL, []string{"GATEHOUSE_JWT_SECRET="}
			commands := [][]string{{"policy", "apply", examplePolicy}, {"policy", "export"}, {"token", "--user", "admin"}, {"worker"}, {"doctor"}, {"audit", "verify"}}
			if databaseURL == "" {
				commands = append(commands, []string{"postgres", "pg_dump"}, []string{"postgres", "psql", "--command=SELECT"})
			}
			for _, args := range commands {
				assert.Contains(t, refusal(t, wrong, args...), "no Gatehouse installation in "+dir, args)
			}
			wrong.Env = nil
			assert.Zero(t, Finish(t, wrong.Command("token", "--user", "admin")).Status, "the secret is in the environment")
			refusal(t, wrong, "policy", "apply", examplePolicy)
		}
		left, err := os.ReadDir(parent)
		require.NoError(t, err)
		assert.Empty(t, left)
	}
}

func TestAFolderAndADatabaseMustBeAPair(t *testing.T) {
	t.Parallel()
	one, other, empty, fresh := Start(t), Start(t), pgtest.EmptyURL(t), filepath.Join(t.TempDir(), "new")
	for cause, pair := range map[string][2]string{
		"the database to another":      {one.DataDir, other.DatabaseURL},
		"the database is empty":        {one.DataDir, empty},
		"the database does not":        {one.DataDir, pgtest.URL(t)},
		"holds no private database":    {one.DataDir, ""},
		"whose data folder is another": {fresh, one.DatabaseURL},
	} {
		mixed := one.Replica()
		mixed.DataDir, mixed.DatabaseURL = pair[0], pair[1]
		assert.Contains(t, refusal(t, mixed, serveOnAnyPort...), cause)
		assert.Contains(t, refusal(t, mixed, "profile", "import", folderOf(t, map[string]string{"SOUL.md": "A."}), "--shared", "a"), cause)
		refusal(t, mixed, "policy", "apply", examplePolicy)
		refusal(t, mixed, "audit", "verify")
	}
	assert.NoDirExists(t, fresh)
	assert.NoDirExists(t, filepath.Join(one.DataDir, "postgres"))
	untouched := one.Replica()
	untouched.DatabaseURL = empty
	untouched.SQL("CREATE TABLE goose_db_version ()")

	withoutSecret := one.Replica()
	withoutSecret.Env = []string{"GATEHOUSE_JWT_SECRET="}
	assert.Zero(t, Finish(t, withoutSecret.Command("policy", "export")).Status)
	assert.Contains(t, refusal(t, withoutSecret, "token", "--user", "admin"), "GATEHOUSE_JWT_SECRET")

	auditor := Finish(t, Command(patiently(t), "audit", "verify", "--database-url", one.DatabaseURL))
	assert.Zero(t, auditor.Status, auditor.Stderr)

	afterLoss := one.Replica()
	afterLoss.DataDir, afterLoss.Args = fresh, []string{"--adopt"}
	afterLoss.Start().Stop()
	afterLoss.Args = nil
	afterLoss.Start()
}

func TestAnUntiedPairIsAdoptedButNotHalfOfOne(t *testing.T) {
	t.Parallel()
	server := Start(t)
	server.User("owner").Caller()
	server.Stop()
	server.SQL("DROP TABLE installation; DELETE FROM goose_db_version WHERE version_id = 30")
	require.NoError(t, os.Remove(filepath.Join(server.DataDir, "installation")))
	requireIntact(t, server)

	wrong := server.Replica()
	wrong.DataDir = t.TempDir()
	assert.Contains(t, refusal(t, wrong, serveOnAnyPort...), "the folder has none of its files")
	wrong.DataDir, wrong.DatabaseURL = server.DataDir, pgtest.EmptyURL(t)
	assert.Contains(t, refusal(t, wrong, serveOnAnyPort...), "the database is empty")

	server.Start().Stop()
	require.NoError(t, os.Remove(filepath.Join(server.DataDir, "installation")))
	assert.Contains(t, refusal(t, server, serveOnAnyPort...), "whose data folder is another")
	server.SQL("UPDATE installation SET in_folder = false") // as after a crash between the two writes
	server.Start()
}

func TestAnImportSetsAnInstallationUpAndADryRunDoesNot(t *testing.T) {
	t.Parallel()
	server := New(t)
	server.DatabaseURL = ""
	args := []string{"profile", "import", folderOf(t, map[string]string{"SOUL.md": "A."}), "--shared", "coder"}
	assert.Zero(t, Finish(t, server.Command(append(args, "--dry-run")...)).Status)
	assert.Empty(t, filesIn(t, server.DataDir))
	require.Zero(t, Finish(t, server.Command(args...)).Status)
	assert.Len(t, profileIDs(server.Start().Admin()), 3)
}

func TestClockSkewIsReported(t *testing.T) {
	t.Parallel()
	server := Start(t)
	doctor := func() string { return Finish(t, server.Command("doctor", "--unsandboxed")).Stdout }
	assert.Regexp(t, `(?m)^ok +clock`, doctor())
	assert.NotContains(t, server.Log(), "clock skew")
	server.Stop()

	server.SQL(`CREATE FUNCTION public.clock_timestamp() RETURNS timestamptz RETURN pg_catalog.clock_timestamp() + interval '630s'`)
	server.DatabaseURL += "&search_path=public,pg_catalog"
	assert.Regexp(t, `(?m)^warning +clock .*10m\S+ behind the database's`, doctor())
	server.Start()
	assert.EventuallyWithT(t, func(t *assert.CollectT) { assert.Regexp(t, `clock skew.*behind`, server.Log()) }, Patience, Tick)
}
