package copilot

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

func commandFor(program string) string {
	return fmt.Sprintf(Agent{}.Terms().Command, program+" hook copilot --config /c/gatehouse/hooks/copilot.json")
}

func TestHooksKeepTheirBytes(t *testing.T) {
	for _, text := range []string{
		"{}", `{"version":1,"hooks":{"preToolUse":[{"bash":"lint"}]}}`, "{\r\n\t\"hooks\": {\r\n\t\t\"sessionEnd\": []\r\n\t}\r\n}\r\n", `{"hooks": null}`,
	} {
		u := settings.Undo{}
		added, err := addHook(text, commandFor("/bin/gatehouse"), u)
		require.NoError(t, err)
		again, err := addHook(added, commandFor("/bin/gatehouse"), u)
		require.NoError(t, err)
		assert.Equal(t, added, again)
		moved, err := addHook(added, commandFor("'/my bin/gatehouse-hook'"), u)
		require.NoError(t, err)
		assert.True(t, json.Valid([]byte(moved)))
		assert.Equal(t, 3, strings.Count(moved, "hook copilot"), "one checks, and two report")
		assert.NotContains(t, moved, "/bin/gatehouse")
		removed, err := removeHook(moved, u)
		require.NoError(t, err)
		assert.Equal(t, text, removed)
	}
}

func TestFilesThatCopilotWouldSkipAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeff{}": "byte order mark", "// mine\n{}": "no comments", `{"disableAllHooks": true}`: "never run", `{"hooks": {"sessionEnd": {}}}`: "form []",
	} {
		_, err := addHook(text, commandFor("gatehouse"), settings.Undo{})
		require.ErrorContains(t, err, want)
	}
}

func TestTheGuardPassesOnlyAGoAhead(t *testing.T) {
	assert.Contains(t, guard, fmt.Sprintf(" -t %.0f ", Agent{}.Terms().Timeout.Seconds()))
	run := func(script, input string) (string, int) {
		shell := exec.CommandContext(t.Context(), "sh", "-c", fmt.Sprintf(Agent{}.Terms().Command, `sh -c "$0"`), script)
		shell.Stdin = strings.NewReader(input)
		output, _ := shell.Output() // The status tells.
		return string(output), shell.ProcessState.ExitCode()
	}
	const reason = "a \"b\" \\n $HOME `c` *\n%s"
	for verdict, want := range map[*agent.Verdict]int{nil: 0, {Allowed: true, Reason: reason}: 0, {Reason: reason}: 2} {
		reply, err := json.Marshal(Agent{}.Reply(agent.Call{}, verdict))
		require.NoError(t, err)
		output, status := run("cat; echo", string(reply))
		assert.Equal(t, string(reply)+"\n", output)
		assert.Equal(t, want, status)
	}
	for _, script := range []string{"true", "exit 1", "kill -9 $$", "cat", "cat >&2; exit 2", `echo noise; echo '{"permissionDecision":"allow"}'`} {
		output, status := run(script, reason)
		assert.Equal(t, 2, status, script)
		assert.True(t, json.Valid([]byte(output)), output)
		assert.Equal(t, "deny", gjson.Get(output, "permissionDecision").Str)
		assert.Equal(t, strings.HasPrefix(script, "cat"), strings.Contains(output, "$HOME `c` *"), output)
	}
}

// connected returns a site whose user has the hook, in a folder below the top of a repository.
func connected(t *testing.T, files map[string]string) (root string, site agent.Site) {
	root = filepath.Join(t.TempDir(), "[odd]")
	t.Setenv("COPILOT_HOME", root+"/home")
	site = agent.Site{File: root + "/home/hooks/gatehouse.json", Cwd: root + "/repo/src"}
	text, err := addHook("", commandFor("gatehouse"), settings.Undo{})
	require.NoError(t, err)
	write(t, site.File, text)
	write(t, root+"/repo/.git", "")
	for name, text := range files {
		write(t, filepath.Join(root, name), text)
	}
	return root, site
}

func TestInspect(t *testing.T) {
	const off, other = `{"disableAllHooks": true}`, `{"hooks": {"preToolUse": [{"bash": "lint"}]}}`
	for _, c := range []struct {
		files   map[string]string
		want    string
		warning bool
	}{
		{files: map[string]string{"home/settings.json": `{"disabledHooks": ["another"]}`, "home/config.json": "{"}},
		{files: map[string]string{"repo/.claude/settings.json": off, "repo/.github/copilot/settings.local.json": `{"disableAllHooks": false}`}},
		{files: map[string]string{"repo/.claude/settings.json": `{"hooks": {"PreToolUse": [{"hooks": [{"command": "gatehouse hook claude-code"}]}]}}`}},
		{files: map[string]string{"home/settings.json": "\ufeff// Mine.\r\n" + off}, want: "disableAllHooks", warning: true},
		{files: map[string]string{"home/settings.json": `{"disabledHooks": ["` + disableKey(commandFor("gatehouse")) + `"]}`}, want: "disabledHooks"},
		{files: map[string]string{"repo/.github/copilot/settings.json": off, "repo/.claude/settings.local.json": `{"disableAllHooks": false}`}, want: "disableAllHooks"},
		{files: map[string]string{"repo/.github/hooks/a.json": other}, want: "can change a call", warning: true},
		{files: map[string]string{"home/installed-plugins/shop/a/hooks/hooks.json": other}, want: "can change a call", warning: true},
		{files: map[string]string{"repo/.github/extensions/a/extension.mjs": ""}, want: "can change a call", warning: true},
		{files: map[string]string{"home/hooks/a.json": `{"hooks": {"permissionRequest": [{"bash": "log"}]}}`}, want: "may prompt", warning: true},
	} {
		_, site := connected(t, c.files)
		problems := Agent{}.Inspect(site)
		if c.want == "" {
			assert.Empty(t, problems)
		} else if assert.Len(t, problems, 1, c.files) {
			assert.Contains(t, problems[0].Text, c.want)
			assert.Equal(t, c.warning, problems[0].Warning)
		}
	}
	root, site := connected(t, nil)
	for file, isRead := range map[string]bool{"/mine.json": false, "/home/hooks/mine.txt": false, "/repo/.github/hooks/mine.json": true} {
		site.File = root + file
		assert.Equal(t, isRead, Agent{}.Inspect(site)[0].Warning, file)
	}
}

func TestLockdown(t *testing.T) {
	file := filepath.Join(t.TempDir(), "managed-settings.json")
	for text, problems := range map[string]int{
		`{"allowManagedHooksOnly": true}`: 1, `{"strictPluginOnlyCustomization": true}`: 1, `{"strictPluginOnlyCustomization": ["skills", "hooks"]}`: 1,
		`{"allowManagedHooksOnly": false, "strictPluginOnlyCustomization": ["skills"]}`: 0,
	} {
		write(t, file, text)
		assert.Len(t, lockdown(file), problems, text)
	}
}

func TestAnotherAgentsHookStandsAsideOnlyForCopilotWithItsOwnHookOn(t *testing.T) {
	const copilots = `{"hook_event_name": "PreToolUse", "timestamp": "2026-01-01T00:00:00Z"}`
	borrowed := func(input string) []bool {
		sent, checked := Agent{}.Borrowed([]byte(input))
		return []bool{sent, checked}
	}
	root, site := connected(t, nil)
	t.Setenv("COPILOT_PROJECT_DIR", "")
	assert.Equal(t, []bool{false, false}, borrowed(copilots))
	t.Setenv("COPILOT_PROJECT_DIR", root+"/repo")
	assert.Equal(t, []bool{true, true}, borrowed(copilots))
	for _, others := range []string{`{"hook_event_name": "PreToolUse"}`, strings.Replace(copilots, "{", `{"permission_mode": "default", `, 1)} {
		assert.Equal(t, []bool{false, false}, borrowed(others))
	}
	write(t, root+"/home/settings.json", `{"disabledHooks": ["`+disableKey(commandFor("gatehouse"))+`"]}`)
	assert.Equal(t, []bool{true, false}, borrowed(copilots))
	write(t, site.File, "{}")
	assert.Equal(t, []bool{true, false}, borrowed(copilots))
}
