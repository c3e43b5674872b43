package codex

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

const hookLine = "/bin/gatehouse hook codex --config /c.json || exit 2"

var userEdit = Agent{}.Edits("/h/.codex/config.toml")[0]

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func theirHook(command string, group int) string {
	return fmt.Sprintf("\n[[hooks.PreToolUse]]\nhooks = [{type = 'command', command = '%s'}]\n\n[hooks.state.'/h/.codex/config.toml:pre_tool_use:%d:0']\ntrusted_hash = '%[1]s'\n", command, group)
}

func TestSettingsKeepTheirBytes(t *testing.T) {
	for _, text := range []string{
		"", "\n", "# only a comment", "#:schema ./schema.json\n[tui]\n", "\ufeffmodel = 'a' # mine\r\n\r\n[features]\r\napps = false\r\n",
		"web_search = 'live'\nfeatures.unified_exec_tty = true\n", "features = {unified_exec_tty = false, hooks = true}\n", "[features.code_mode]\nenabled = true",
		"[hooks]\n[hooks.state]\n", "allowed_web_search_modes = [\n  'cached',\n]\n", theirHook("lint", 0),
	} {
		for _, edit := range []settings.Edit{userEdit, Agent{}.ManagedEdits("linux")[0]} {
			u := settings.Undo{}
			added := must(edit.Add(text, hookLine, u))
			assert.Equal(t, added, must(edit.Add(added, hookLine, settings.Undo{})))
			f := must(settings.ParseTOML(added))
			assert.Equal(t, false, f.Get("features", "unified_exec_tty"))
			if edit.Path == userEdit.Path {
				assert.Equal(t, "disabled", f.Get("web_search"))
			} else {
				assert.Equal(t, []any{"disabled"}, f.Get("allowed_web_search_modes"))
			}
			if strings.Contains(text, "\r") {
				assert.Equal(t, strings.Count(added, "\n"), strings.Count(added, "\r\n"))
			}
			moved := must(edit.Add(added, "/usr"+hookLine, u))
			assert.Equal(t, 2, strings.Count(moved, hookLine), moved)
			assert.Equal(t, 1, strings.Count(moved, Agent{}.Terms().ReportCommand(hookLine)), moved)
			assert.Equal(t, text, must(edit.Remove(moved, u)))
		}
	}
}

func TestTheUsersLaterChangesOutlastTheHook(t *testing.T) {
	u := settings.Undo{}
	text := strings.Replace(must(userEdit.Add("", hookLine, u)), `"disabled"`, `"live"`, 1) + theirHook("lint", 1) + theirHook("scan", 2)
	assert.Equal(t, text, must(userEdit.Add(text, hookLine, u)))
	for _, text := range []string{must(userEdit.Add(text, "/usr"+hookLine, u)), must(userEdit.Remove(text, u))} {
		f := must(settings.ParseTOML(text))
		assert.Equal(t, "live", f.Get("web_search"))
		for i, command := range []string{"lint", "scan"} {
			assert.Equal(t, command, f.Get("hooks", callEvent, fmt.Sprint(i), "hooks", "0", "command"))
			assert.Equal(t, command, f.Get("hooks", "state", fmt.Sprintf("/h/.codex/config.toml:pre_tool_use:%d:0", i), "trusted_hash"))
		}
	}
}

func TestAHookThatCodexWouldSkipOrWeakenIsMended(t *testing.T) {
	added := must(userEdit.Add("", hookLine, settings.Undo{}))
	for _, change := range [][2]string{
		{"trusted_hash =", "enabled = false\ntrusted_hash ="}, {`"sha256:`, `"sha256:0`}, {`"block"`, `"continue"`},
		{"[[hooks.PreToolUse]]\n", "[[hooks.PreToolUse]]\nmatcher = 'Bash'\n"},
		{"[[hooks.PreToolUse]]\n", "[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ncommand = 'lint'\n"},
	} {
		changed := strings.Replace(added, change[0], change[1], 1)
		f := must(settings.ParseTOML(must(userEdit.Add(changed, hookLine, settings.Undo{}))))
		assert.NotEqual(t, changed, f.String())
		assert.Equal(t, strings.Contains(changed, "lint"), strings.Contains(f.String(), "lint"))
		ours := ourHandlers(f, callEvent)
		require.Len(t, ours, 1)
		assert.Equal(t, object{"trusted_hash": hashOf(callEvent, hookLine)}, f.Get("hooks", "state", fmt.Sprintf("/h/.codex/config.toml:pre_tool_use:%d:0", ours[0].group)))
	}
}

func TestUnfitSettingsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"[features]\nhooks = false": "never run", "features.codex_hooks = false": "never run", "a = 1\n[b": "line 2",
		"features = {apps = true}": "inline", "hooks.PreToolUse = []": "inline",
	} {
		_, err := userEdit.Add(text, hookLine, settings.Undo{})
		require.ErrorContains(t, err, want, text)
	}
}

func TestInspect(t *testing.T) {
	const off, user, project, required = "features.hooks = false\n", ".codex/config.toml", "p/.codex/config.toml", "etc/requirements.toml"
	const trusted, other = "projects.'HOME/p'.trust_level = 'trusted'\n", `{"hooks": {"PreToolUse": [{"hooks": [{"command": "lint"}]}]}}`
	type files = map[string]string
	for _, c := range []struct {
		files   files
		managed bool
		want    string
	}{
		{files{user: must(userEdit.Add("", hookLine, settings.Undo{}))}, false, ""},
		{files{"etc/config.toml": off}, false, "stop"},
		{files{"etc/config.toml": off, user: "features.hooks = true"}, false, ""},
		{files{"etc/managed_config.toml": off, user: "features.hooks = true"}, false, "stop"},
		{files{required: "[feature_requirements]\nhooks = false"}, false, "stop"},
		{files{project: off, user: trusted}, false, "stop"},
		{files{project: off, "p/.git": "gitdir: HOME/main/.git/worktrees/p\n", user: "projects.'HOME/main'.trust_level = 'trusted'"}, false, "stop"},
		{files{project: off}, false, "warning"},
		{files{".codex/fast.config.toml": off}, false, "warning"},
		{files{project: off, user: trusted + off, required: "features.hooks = true"}, true, ""},
		{files{required: "allow_managed_hooks_only = true"}, false, "stop"},
		{files{required: "allow_managed_hooks_only = true", ".codex/hooks.json": other}, true, ""},
		{files{required: "["}, false, "stop"},
		{files{project: "web_search = 'live'\nfeatures.unified_exec_tty = true", user: trusted}, false, "warning warning"},
		{files{required: "allowed_web_search_modes = ['cached']", user: "web_search = 'disabled'"}, false, ""},
		{files{required: "allowed_web_search_modes = ['cached']"}, true, "warning"},
		{files{"p/.codex/hooks.json": other, user: theirHook("lint", 0)}, false, "warning warning"},
		{files{user: "[hooks.state.'a@b:hooks/hooks.json:pre_tool_use:0:0']"}, false, "warning"},
		{files{".codex/hooks.json": strings.Replace(other, "lint", hookLine, 1)}, false, "warning"},
	} {
		home := emptyMachine(t)
		write(t, home+"/p/.git", "")
		for name, text := range c.files {
			write(t, home+"/"+name, strings.ReplaceAll(text, "HOME", home))
		}
		var got []string
		for _, problem := range (Agent{}).Inspect(agent.Site{File: home + "/" + user, Cwd: home + "/p/src", Managed: c.managed}) {
			got = append(got, map[bool]string{true: "warning", false: "stop"}[problem.Warning])
			assert.NotEmpty(t, problem.Remedy)
		}
		assert.Equal(t, c.want, strings.Join(got, " "), "%+v", c)
	}
}
