package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const (
	claudeSettings = ".claude/settings.json"
	claudeRecord   = ".config/gatehouse/hooks/claude-code.json"
)

func liveCallers(owner *Client) []gjson.Result {
	return owner.Do(`{callers {nodes {id isCurator timeoutSeconds revokedAt}}}`, nil).Get(`nodes.#(revokedAt==~null)#`).Array()
}

func TestConnectClaudeCode(t *testing.T) {
	t.Parallel()
	owner, laptop := Start(t).User("owner"), NewLaptop(t)
	const original = "{\n  \"model\": \"opus\",\n  \"env\": {\"A\": \"1\"}\n}\n"
	laptop.Write("my work/notes.md", "")
	require.NoError(t, os.Mkdir(laptop.Path(".claude"), 0o700))
	require.NoError(t, os.Symlink(laptop.Write("dotfiles/settings.json", original), laptop.Path(claudeSettings)))

	assert.Contains(t, laptop.As(owner).Do("connect", "claude-code", "--trust", "my work"), "for 30 days")
	settings, record := laptop.Read("dotfiles/settings.json"), laptop.Read(claudeRecord)
	laptop.As(owner).Do("connect", "claude-code", "--trust=~/my work")
	assert.Equal(t, settings, laptop.Read(claudeSettings))
	assert.Equal(t, record, laptop.Read(claudeRecord))
	require.Len(t, liveCallers(owner), 1)
	assert.JSONEq(t, `[true,300]`, liveCallers(owner)[0].Get("[isCurator,timeoutSeconds]").Raw)
	assert.Len(t, owner.Do(`{rememberedAnswers {nodes {id}}}`, nil).Get("nodes").Array(), 1)

	assert.NotContains(t, settings+record, owner.Token)
	assert.NotContains(t, settings, gjson.Get(record, "token").Str)
	info, err := os.Stat(laptop.Path(claudeRecord))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())

	handler := gjson.Get(settings, "hooks.PreToolUse.0.hooks.0")
	assert.Equal(t, "block", handler.Get("onFailure").Str)
	run := func(line, tool, path string) Output {
		// A project's settings can set variables, which must not redirect the hook.
		misled := laptop.With("GATEHOUSE_URL=not a URL", "GATEHOUSE_TOKEN=gatehouse_other")
		return Finish(t, misled.Program(hookInput(laptop.Home, tool, Vars{"file_path": path}), "sh", "-c", line))
	}
	line := handler.Get("command").Str
	assert.Regexp(t, "^allow", claudeSays(t, run(line, "Write", "my work/notes.md")))
	assert.Regexp(t, "^deny", claudeSays(t, run(line, "Read", claudeRecord)))
	assert.Equal(t, 2, run(strings.Replace(line, Binary, laptop.Path("uninstalled"), 1), "Read", "x").Status)

	assert.Contains(t, laptop.As(owner).Do("connect", "claude-code", "--remove"), "Revoked")
	assert.Equal(t, original, laptop.Read(claudeSettings)) //nolint:testifylint // The bytes must be the same, not only the JSON.
	assert.NoFileExists(t, laptop.Path(claudeRecord))
	assert.Empty(t, liveCallers(owner))
	assert.Empty(t, owner.Do(`{rememberedAnswers {nodes {id}}}`, nil).Get("nodes").Array())
	assert.Contains(t, laptop.Do("connect", "claude-code", "--remove"), "not connected")
}

func TestConnectHermes(t *testing.T) {
	t.Parallel()
	server, laptop := Start(t), NewLaptop(t)
	owner := server.User("owner")
	const original = "# Mine\nmodel: ${MODEL}\n"
	laptop.Write(".hermes/config.yaml", original)
	laptop.As(owner).Do("connect", "hermes")
	laptop.As(owner).With("HERMES_HOME="+laptop.Path("profile")).Do("connect", "hermes")

	assert.YAMLEq(t, original+"plugins: {enabled: [gatehouse], hook_callback_timeout: 310}", laptop.Read(".hermes/config.yaml"))
	assert.Contains(t, laptop.Read("profile/plugins/gatehouse/__init__.py"), " hook hermes --config "+laptop.Path(".config/gatehouse/hooks/hermes.json"))
	require.Len(t, liveCallers(owner), 1)
	assert.EqualValues(t, 285, liveCallers(owner)[0].Get("timeoutSeconds").Int())
	laptop.Write(".hermes/plugins/gatehouse/__pycache__/describe.pyc", "")

	// Without the server the agent is freed, and the caller waits for a second try.
	server.Stop()
	output := laptop.Run("connect", "hermes", "--remove")
	assert.Equal(t, 1, output.Status)
	assert.Contains(t, output.Stderr, "not revoked")
	assert.Equal(t, original, laptop.Read(".hermes/config.yaml"))
	assert.NoDirExists(t, laptop.Path(".hermes/plugins"))
	assert.NoFileExists(t, laptop.Path("profile/config.yaml"))
	server.Start()
	laptop.Do("connect", "hermes", "--remove")
	assert.Empty(t, liveCallers(owner))
}

func TestConnectThatFailsLeavesNothing(t *testing.T) {
	t.Parallel()
	server, laptop := Start(t), NewLaptop(t)
	owner := server.User("owner")
	for _, c := range []struct{ settings, args, want string }{
		{"{\n  // mine\n}", "claude-code", "line 2"},
		{"a: 1\nb: [\n", "hermes", "line "},
		{"{}", "claude-code --trust missing", "not a folder"},
	} {
		path := laptop.Write("settings", c.settings)
		output := laptop.As(owner).Run(append([]string{"connect", "--settings", path}, strings.Fields(c.args)...)...)
		assert.Equal(t, 1, output.Status, c.args)
		assert.Contains(t, output.Stderr, c.want)
		assert.Equal(t, c.settings, laptop.Read("settings"))
		assert.Empty(t, liveCallers(owner))
		assert.NoFileExists(t, laptop.Path(claudeRecord))
	}

	// This name leaves no room for that of a staged copy, so the write fails after the caller is made.
	unwritable := laptop.Write(strings.Repeat("n", 250), "")
	assert.Contains(t, laptop.As(owner).Run("connect", "hermes", "--settings", unwritable).Stderr, "too long")
	assert.Len(t, owner.Do(`{callers {nodes {id}}}`, nil).Get("nodes").Array(), 1)
	assert.Empty(t, liveCallers(owner))
	assert.NoFileExists(t, laptop.Path("plugins/gatehouse/__init__.py"))

	laptop.As(owner).Do("connect", "claude-code")
	assert.Contains(t, laptop.As(server.User("stranger")).Run("connect", "claude-code").Stderr, "another user")
	assert.Contains(t, laptop.As(owner).Run("connect", "claude-code", "--name", "other").Stderr, "another name")
	owner.Do(`mutation($id: ID!) {callerRevoke(id: $id) {id}}`, Vars{"id": liveCallers(owner)[0].Get("id").Str})
	laptop.As(owner).Do("connect", "claude-code")
	assert.Len(t, liveCallers(owner), 1, "a revoked caller is replaced")
}

func TestConnectWithACallersToken(t *testing.T) {
	t.Parallel()
	owner, laptop := Start(t).User("owner"), NewLaptop(t)
	laptop.As(owner.Caller()).Do("connect", "claude-code")
	assert.Regexp(t, "^deny: .*nothing allows", claudeSays(t, laptop.Start(hookInput("/", "Bash", Vars{"command": "make"}), "hook", "claude-code").Finish()))
	assert.Contains(t, laptop.Do("connect", "claude-code", "--remove"), "not revoked")
	assert.NoFileExists(t, laptop.Path(claudeSettings))
	assert.Len(t, liveCallers(owner), 1)
}

func TestHooksPageExample(t *testing.T) {
	t.Parallel()
	server := Start(t)
	printed := server.RunExamples("docs/hooks.md", "MY_TOKEN="+server.User("owner").Token, "CLAUDE_CONFIG_DIR=")
	assert.Regexp(t, `(?s)"permissionDecision":"allow".*"permissionDecision":"deny".*Revoked`, printed)
}
