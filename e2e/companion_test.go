package e2e

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func TestConnectInstallsTheCompanionOnlyIfItIsOfThisVersion(t *testing.T) {
	t.Parallel()
	server, laptop := Start(t), NewLaptop(t)
	server.Admin().AddRules(Rule("DENIED", "FUNCTION", "hook.settings"))
	owner := laptop.As(server.User("owner"))
	gatehouse, companion := laptop.Path("tools/gatehouse"), laptop.Path("tools/gatehouse-hook")
	laptop.Write("tools/notes.md", "")
	require.NoError(t, os.Link(Binary, gatehouse))

	connectsTo := func(program string) {
		t.Helper()
		output := Finish(t, owner.Program("", gatehouse, "connect", "claude-code", "--trust", "tools"))
		require.Zero(t, output.Status, output.Stderr)
		handlers := gjson.Get(laptop.Read(claudeSettings), "hooks.PreToolUse.#.hooks|@flatten").Array()
		require.Len(t, handlers, 1)
		line := handlers[0].Get("command").Str
		require.Contains(t, line, program+" hook claude-code ")
		for file, want := range map[string]string{"tools/notes.md": "^allow", gatehouse: "^deny", companion: "^deny"} {
			output := Finish(t, laptop.Program(hookInput(laptop.Home, "Write", Vars{"file_path": file}), "sh", "-c", line))
			assert.Regexp(t, want, claudeSays(t, output), file)
		}
	}
	connectsTo(gatehouse)

	require.NoError(t, os.Link(Binary+"-hook", companion))
	connectsTo(companion)

	require.NoError(t, os.Remove(companion))
	require.NoError(t, os.Symlink("/bin/false", companion))
	assert.Contains(t, Finish(t, owner.Program("", gatehouse, "connect", "claude-code", "--status")).Stdout, "of another version")
	connectsTo(gatehouse)
}

func TestEveryMisuseOfTheCompanionBlocks(t *testing.T) {
	t.Parallel()
	laptop := NewLaptop(t)
	for _, args := range [][]string{{}, {"claude-code"}, {"serve"}, {"--bad", "hook"}, {"hook"}, {"hook", "nobody"}, {"hook", "claude-code"}, {"hook", "claude-code", "--timeout=soon"}} {
		output := Finish(t, laptop.Program(hookInput(laptop.Home, "Bash", Vars{"command": "true"}), Binary+"-hook", args...))
		assert.Equal(t, 2, output.Status, args)
		assert.Contains(t, output.Stderr, "gatehouse: ", args)
		assert.Empty(t, output.Stdout, args)
	}
}
