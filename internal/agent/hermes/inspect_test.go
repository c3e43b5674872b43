package hermes

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

func TestInspect(t *testing.T) {
	const connected = "plugins: {enabled: [gatehouse, other]}\n"
	type files = map[string]string
	for _, test := range []struct {
		files          files
		variable, want string
		warning        bool
	}{
		{},
		{variable: "HERMES_SAFE_MODE", want: "HERMES_SAFE_MODE is set in the environment"},
		{variable: "HERMES_SAFE_MODE", files: files{"home/.env": "HERMES_SAFE_MODE=0\n"}},
		{files: files{"home/.env": "\ufeffA=1\r\nexport HERMES_SAFE_MODE = \"Yes\" # why\r\n"}, want: "home/.env"},
		{files: files{"home/.env": "HERMES_SAFE_MODE=0", "etc/.env": "HERMES_SAFE_MODE=1"}, want: "etc/.env"},
		{files: files{"home/config.yaml": "plugins: {enabled: [gatehouse], disabled: [gatehouse]}"}, want: "plugins.disabled"},
		{files: files{"etc/config.yaml": "plugins: {enabled: [other]}"}, want: "etc/config.yaml leaves out"},
		{files: files{"etc/config.yaml": "plugins: {disabled: [other]}"}},
		{files: files{"home/config.yaml": connected + "model: {openai_runtime: codex_app_server}"}, want: "Codex"},
		{variable: "HERMES_ENABLE_PROJECT_PLUGINS", want: "a repository's own plugin", warning: true},
		{variable: "HERMES_ENABLE_PROJECT_PLUGINS", files: files{"work/.hermes/plugins/gatehouse/plugin.yaml": ""}, want: "a repository's own plugin"},
		{files: files{"home/config.yaml": connected + "skills: {inline_shell: on}"}, want: "inline commands", warning: true},
		{files: files{"home/config.yaml": connected + "terminal: {backend: ssh}"}, want: "is ssh", warning: true},
		{files: files{"home/config.yaml": connected + "hooks: {pre_tool_call: [{command: lint}]}"}, want: "rewrite", warning: true},
		{files: files{"home/plugins/other/__init__.py": `ctx.register_hook("pre_tool_call", f)`}, want: "The plugin other", warning: true},
		{files: files{"home/profiles/coder/config.yaml": ""}, want: "The profile coder has no hook", warning: true},
		{files: files{"home/profiles/coder/config.yaml": "", "home/active_profile": "coder\n"}, want: "starts in the profile coder"},
		{files: files{"home/profiles/coder/config.yaml": connected, "home/profiles/coder/" + gatePluginCode: "", "home/active_profile": "coder\n"}},
		{files: files{"home/profiles/coder/config.yaml": "", "home/profiles/coder/" + gatePluginCode: "", "home/active_profile": "coder\n"}, want: "starts in the profile coder"},
	} {
		t.Run(test.want, func(t *testing.T) {
			root := t.TempDir()
			t.Setenv("HERMES_MANAGED_DIR", root+"/etc")
			for _, name := range []string{"HERMES_SAFE_MODE", "HERMES_ENABLE_PROJECT_PLUGINS"} {
				t.Setenv(name, map[bool]string{true: "1"}[name == test.variable])
			}
			for _, files := range []files{{"home/config.yaml": connected, "home/" + gatePluginCode: gateSource}, test.files} {
				for name, text := range files {
					require.NoError(t, os.MkdirAll(filepath.Dir(root+"/"+name), 0o700))
					require.NoError(t, os.WriteFile(root+"/"+name, []byte(text), 0o600))
				}
			}
			problems := Agent{}.Inspect(agent.Site{File: root + "/home/config.yaml", Cwd: root + "/work"})
			if test.want == "" {
				assert.Empty(t, problems)
				return
			}
			require.Len(t, problems, 1)
			assert.Contains(t, problems[0].Text, test.want)
			assert.Equal(t, test.warning, problems[0].Warning)
			assert.True(t, strings.HasSuffix(problems[0].Remedy, "."), problems[0].Remedy)
		})
	}
}
