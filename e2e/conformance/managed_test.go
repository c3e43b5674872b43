package conformance

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

// filesIn returns the text of each file that isolate's folder holds, by its path in the namespace.
func filesIn(t *testing.T, etc string) map[string]string {
	files := map[string]string{}
	require.NoError(t, filepath.WalkDir(etc, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		for above := path; above != etc; above = filepath.Dir(above) {
			info, err := os.Stat(above)
			require.NoError(t, err)
			assert.EqualValues(t, 0o044, info.Mode()&0o066, "every user reads %s, and only root writes it", above)
		}
		text, err := os.ReadFile(path)
		files["/etc"+strings.TrimPrefix(path, etc)] = string(text)
		return err
	}))
	return files
}

func TestAMachinesSettingsAreWrittenAsPrintedAndRemoved(t *testing.T) {
	t.Parallel()
	d := newDesk(t, subjectOf("claude-code"))
	etc := d.isolate()
	admin := func(args ...string) Output {
		return d.start(d.With("GATEHOUSE_URL=https://gatehouse.example.com"), "sh", append([]string{"-c", `umask 077; exec "$@"`, "sh", managedProgram, "connect", "--managed"}, args...)...)
	}
	var printed map[string]string
	require.NoError(t, json.Unmarshal([]byte(admin("--print").Stdout), &printed))
	assert.Empty(t, filesIn(t, etc))
	assert.Contains(t, admin("--print", "--system", "darwin", "--program", "/usr/local/bin/gatehouse").Stdout, "/Library/Application Support/ClaudeCode/")

	require.NoError(t, os.Chmod(d.Path("bin"), 0o777))
	assert.Contains(t, admin("--yes", "--program", d.Path("bin/gatehouse")).Stderr, "other than root")
	assert.Empty(t, filesIn(t, etc))

	for range 2 {
		output := admin("--yes")
		require.Zero(t, output.Status, output.Stderr)
		written := filesIn(t, etc)
		assert.Len(t, written, len(printed))
		for path, text := range printed {
			if !strings.HasPrefix(path, "/etc/gatehouse/") { // A record also notes the folders that were made.
				assert.Equal(t, text, written[path], path)
			}
		}
	}
	assert.Zero(t, admin("--yes", "--remove").Status)
	assert.Empty(t, filesIn(t, etc))
}

func TestAMachinesHookTakesOnlyItsOwnServersToken(t *testing.T) {
	t.Parallel()
	d := newDesk(t, subjectOf("claude-code"))
	d.isolate()
	hook := func() Output {
		return d.start(d.As(d.Owner.Curator()), "sh", "-c", `echo '{"tool_name": "Bash", "tool_input": {"command": "pwd"}}' | "$0" hook claude-code --config /etc/gatehouse/hooks/claude-code.json`, managedProgram)
	}
	manage := func(url string) {
		require.Zero(t, d.start(d.With("GATEHOUSE_URL="+url), managedProgram, "connect", d.id, "--managed").Status)
	}
	d.connect()
	manage("https://gatehouse.example.com")
	assert.Equal(t, 2, hook().Status)
	assert.Contains(t, d.status().Stdout, "This machine uses https://gatehouse.example.com")
	assert.Contains(t, d.gatehouse(d.As(d.Owner), "connect", d.id).Stderr, "connect to that server")

	manage(d.Server.URL)
	assert.Contains(t, hook().Stdout, `"allow"`)
	assert.Contains(t, d.status().Stdout, "may ask twice")
	assert.NotContains(t, d.connect().status().Stdout, "may ask twice")

	require.Zero(t, d.gatehouse(d.As(d.Owner), "connect", d.id, "--remove").Status)
	assert.Equal(t, 2, hook().Status, "a user cannot disconnect from the machine's hook")
}
