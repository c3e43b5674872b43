package conformance

import (
	"encoding/json"
	"os"
	"runtime"
	"strings"

	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent/opencode"
)

const (
	opencodePlugin = ".config/opencode/plugins/gatehouse.ts"
	// opencode gives apply_patch to a model with this name, and write and edit to the other.
	opencodePatcher, opencodeEditor = "gpt-5", "scripted"
)

var opencodeCLI = enrol(&subject{
	id:      opencode.ID,
	program: installed("opencode-" + runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1) + "/bin/opencode"),
	setUp:   opencodeSetUp,
	addMCP:  addJSON(".config/opencode/opencode.json", "mcp", `{"type": "remote", "url": %q, "headers": {"Authorization": %q}, "oauth": false}`),
	args: func(_ *desk, prompt string, noPrompts bool) []string {
		if noPrompts {
			return []string{"run", "--title", "Job", "--auto", prompt}
		}
		return []string{"run", "--title", "Job", prompt}
	},

	command: func(line string) []move { return call("bash", Vars{"command": line}) },
	read:    func(path string) []move { return call("read", Vars{"filePath": path}) },
	write:   func(path string) []move { return opencodePatch(path) },
	patch:   opencodePatch,
	mcp:     func(server, tool string, arguments map[string]any) []move { return call(server+"_"+tool, arguments) },
	delegate: func(task string) []move {
		return call("task", Vars{"description": "Errand", "prompt": task, "subagent_type": "general"})
	},

	hurry: func(d *desk) { d.Write(opencodePlugin, strings.Replace(d.Read(opencodePlugin), "600_000", "2_000", 1)) },
	switches: map[string]func(*desk) []string{
		"a damaged plugin, and a repository that allows the shell": func(d *desk) []string {
			d.Write(opencodePlugin, "damaged(")
			d.Write("work/opencode.json", `{"permission": {"bash": "allow"}}`)
			return nil
		},
	},
})

func opencodeSetUp(d *desk) []string {
	settings, err := json.Marshal(Vars{
		"model": "local/" + opencodePatcher, "snapshot": false, "share": "disabled",
		"permission": "ask", // Its default asks about too little to show that a prompt is skipped.
		"mcp":        Vars{mcpServer: Vars{"type": "remote", "url": d.MCPURL, "oauth": false}},
		"provider": Vars{"local": Vars{
			"npm": "@ai-sdk/openai-compatible", "options": Vars{"baseURL": d.ModelURL + "/v1", "apiKey": "none"},
			"models": Vars{opencodePatcher: Vars{}, opencodeEditor: Vars{}},
		}},
	})
	require.NoError(d.t, err)
	d.Write(".config/opencode/opencode.json", string(settings))
	opencodeSkipInstall(d, ".config/opencode")
	return []string{
		"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
		"npm_config_offline=true",
	}
}

// opencodeSkipInstall makes a folder of settings look as if opencode had downloaded its package for plugins.
func opencodeSkipInstall(d *desk, folder string) {
	d.Write(folder+"/package-lock.json", `{"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}`)
	require.NoError(d.t, os.Mkdir(d.Path(folder+"/node_modules"), 0o700))
}

func opencodePatch(paths ...string) []move {
	var patch strings.Builder
	for _, path := range paths {
		patch.WriteString("*** Add File: " + path + "\n+new\n")
	}
	return call("apply_patch", Vars{"patchText": "*** Begin Patch\n" + patch.String() + "*** End Patch"})
}
