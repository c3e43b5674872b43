package claudecode

import (
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

func TestInspect(t *testing.T) {
	const (
		user, project, local, top = ".claude/settings.json", "work/sub/.claude/settings.json", "work/sub/.claude/settings.local.json", "work/.claude/settings.local.json"
		managed, dropIn, remote   = "etc/managed-settings.json", "etc/managed-settings.d/a.json", ".claude/remote-settings.json"
		off, on                   = `{"disableAllHooks": true}`, `{"disableAllHooks": false}`
		only                      = `{"allowManagedHooksOnly": true}`
		other                     = `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "lint --token secret"}]}]}}`
		prefix                    = `{"env": {"CLAUDE_CODE_SHELL_PREFIX": "log"}}`
	)
	type files = map[string]string
	for _, c := range []struct {
		files     files
		variable  string
		isManaged bool
		// want is part of the one problem, after "warns: " if that is a warning.
		want string
	}{
		{files: files{user: `{"hooks": {"PreToolUse": [{"hooks": [{"command": "gatehouse hook claude-code"}, {"type": "prompt"}]}], "Stop": []}}`}},
		{files: files{project: off}, want: project},
		{files: files{project: "\ufeff" + `{"disableAllHooks": false, "disableAllHooks": true}`}, want: project},
		{files: files{project: "// Claude Code ignores this file.\n" + off}},
		{files: files{user: on, project: off}, want: project},
		{files: files{user: off, project: on}, want: "~/" + user},
		{files: files{user: off, project: off, local: on}},
		{files: files{top: off}, want: top},
		{files: files{"work/.claude/settings.json": off}},
		{files: files{local: off, managed: on}},
		{files: files{local: off}, isManaged: true},
		{files: files{dropIn: off, managed: on}, isManaged: true, want: dropIn},
		{files: files{managed: "{"}, want: "cannot be read"},

		{files: files{managed: only}, want: "allowManagedHooksOnly"},
		{files: files{remote: only}, want: remote},
		{files: files{managed: `{"allowManagedHooksOnly": "no"}`}, want: "allowManagedHooksOnly"},
		{files: files{managed: only, dropIn: `{"allowManagedHooksOnly": false}`}},
		{files: files{project: only}},
		{files: files{managed: only, user: other}, isManaged: true},
		{files: files{managed: `{"strictPluginOnlyCustomization": true}`}, want: "strictPluginOnlyCustomization"},
		{files: files{dropIn: `{"strictPluginOnlyCustomization": ["skills"]}`}},
		{files: files{managed: `{"strictPluginOnlyCustomization": ["hooks"]}`, dropIn: `{"strictPluginOnlyCustomization": ["skills"]}`}, want: managed},
		{files: files{remote: `{"model": "a"}`}, isManaged: true, want: "claude.ai"},
		{files: files{remote: `{"managedSourcesBehavior": "merge"}`}, isManaged: true},

		{variable: "CLAUDE_CODE_SIMPLE= Yes", want: "bare mode"},
		{variable: "CLAUDE_CODE_SIMPLE=0"},
		{variable: "CLAUDE_CODE_SIMPLE=1", isManaged: true},
		{variable: "CLAUDE_CODE_SIMPLE=1", files: files{user: `{"env": {"CLAUDE_CODE_SIMPLE": "0"}}`}},
		{variable: "CLAUDE_CODE_RESTRICTED=1", want: "restricted mode"},
		{files: files{".claude.json": `{"env": {"CLAUDE_CODE_SAFE_MODE": 1}}`}, want: ".claude.json"},
		{files: files{project: `{"env": {"CLAUDE_CODE_SIMPLE": "1"}}`}},
		{files: files{project: prefix}, want: "CLAUDE_CODE_SHELL_PREFIX"},
		{files: files{user: prefix}, want: "warns: CLAUDE_CODE_SHELL_PREFIX"},

		{files: files{user: `{"model": null}`}, want: "model is not text"},
		{files: files{user: `{"permissions": {"defaultMode": "yolo"}}`}, want: "defaultMode"},
		{files: files{user: `{"hooks": {"PreToolUse": [{"command": "x"}]}}`}, want: "PreToolUse.0.hooks is not a list"},

		{files: files{local: other}, want: "warns: Another hook, in ~/" + local},
		{files: files{user: strings.Replace(other, "PreToolUse", "PermissionRequest", 1)}, isManaged: true, want: "warns: Another hook"},
		{files: files{"p/hooks/hooks.json": other}},
		{files: files{"p/hooks/hooks.json": other, user: `{"enabledPlugins": {"p@m.x": true}}`}, want: "warns: Another hook, in the plugin p@m.x"},
		{files: files{"p/.claude-plugin/plugin.json": other, user: `{"enabledPlugins": {"p@m.x": true}}`}, want: "warns: Another hook, in the plugin"},
		{files: files{"p/hooks/hooks.json": `{"modules": ["./a.ts"]}`, project: `{"enabledPlugins": {"p@m.x": true}}`}, want: "warns: Another hook"},
	} {
		all := files{"work/.git": "", ".claude/plugins/installed_plugins.json": `{"plugins": {"p@m.x": [{"installPath": "~~/p"}]}}`}
		maps.Copy(all, c.files)
		home := newHome(t, all)
		if name, value, ok := strings.Cut(c.variable, "="); ok {
			t.Setenv(name, value)
		}
		site := agent.Site{File: home + "/" + user, Cwd: home + "/work/sub", Managed: c.isManaged}
		problems := inspect(site, readLayers(site, home+"/etc"))
		if c.want == "" {
			assert.Empty(t, problems, c)
			continue
		}
		require.Len(t, problems, 1, c)
		want, warns := strings.CutPrefix(c.want, "warns: ")
		assert.Contains(t, strings.ReplaceAll(problems[0].Text, home, "~"), want)
		assert.Equal(t, warns, problems[0].Warning, c)
		assert.NotEmpty(t, problems[0].Remedy)
		assert.NotContains(t, problems[0].Text, "secret")
	}
}
