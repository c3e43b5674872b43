package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/pgtest"
)

func operationsPage(t *testing.T) string {
	page, err := os.ReadFile("../docs/operations.md")
	require.NoError(t, err)
	return string(page)
}

// followManual runs the commands under a heading of the operations page, in dir, with the server's settings.
func followManual(t *testing.T, heading string, server *Server, dir string) {
	t.Helper()
	_, section, _ := strings.Cut(operationsPage(t), "# "+heading+"\n")
	_, script, found := strings.Cut(section, "```sh\n")
	require.True(t, found, heading)
	script, _, _ = strings.Cut(script, "```")
	shell := exec.CommandContext(patiently(t), "sh", "-ec", script)
	shell.Dir, shell.Env = dir, server.Command().Env
	shell.Env = append(shell.Env, "PATH="+filepath.Dir(Binary)+":"+os.Getenv("PATH"))
	output := Finish(t, shell)
	require.Zero(t, output.Status, output.Stderr)
}

func TestBackUpAndRestoreAsTheManualSays(t *testing.T) {
	t.Parallel()
	for kind, databaseURL := range map[string]func(testing.TB) string{
		"an outside Postgres":  func(t testing.TB) string { return pgtest.EmptyURL(t) + "&pool_max_conns=5&connect_timeout=30" },
		"the private Postgres": func(testing.TB) string { return "" },
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			original, restored, backups := New(t), New(t), t.TempDir()
			for _, server := range []*Server{original, restored} {
				server.DatabaseURL, server.DataDir = databaseURL(t), filepath.Join(server.DataDir, "my data")
				server.Env = []string{"GATEHOUSE_JWT_SECRET="} // The generated secret is part of the backup.
			}
			original.Start()
			owner := original.Bearer(strings.TrimSpace(Finish(t, original.Command("token", "--user", "owner")).Stdout))
			curator := owner.Curator()
			owner.Approve(curator.Ask(Shell("deploy 'é\t\\N'")), rememberAnHour)
			pending := curator.Ask(Shell("release"))
			switchSkill(owner, "owner_default", "writer", false)
			entries := owner.Audit(nil)

			followManual(t, "Verifying the audit log", original, backups)
			followManual(t, "Back up, with "+kind, original, backups)
			original.Stop()
			require.NoError(t, os.RemoveAll(original.DataDir))
			followManual(t, "Restore, with "+kind, restored, backups)

			owner, curator = owner.On(restored.Start()), curator.On(restored)
			assert.Equal(t, entries, owner.Audit(nil))
			assert.Equal(t, []string{"writer"}, skillsOff(owner, "owner_default"))
			assert.Equal(t, "ALLOWED REMEMBERED", Verdict(curator.Check(Shell("deploy 'é\t\\N'"))))
			assert.Equal(t, "APPROVED", owner.Approve(pending).Get("status").Str)
			assert.Contains(t, requireIntact(t, restored).Stderr, "Checked 5 audit entries")
		})
	}
}
