package conformance

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const copilotHooks = ".copilot/hooks/gatehouse.json"

var copilotCLI = enrol(&subject{
	id:      "copilot",
	program: installed("@github/copilot-" + copilotPlatform() + "/copilot"),
	setUp: func(d *desk) []string {
		d.Write(".copilot/mcp-config.json", fmt.Sprintf(`{"mcpServers": {%q: {"type": "http", "url": %q, "tools": ["*"]}}}`, mcpServer, d.MCPURL))
		d.Write(".copilot/config.json", fmt.Sprintf(`{"trustedFolders": [%q]}`, d.Work))
		// It unpacks 235 MB and compiles them in each new home, so the desks share those.
		cache := filepath.Join(filepath.Dir(Binary), "copilot-cache")
		return []string{
			"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_CACHE_HOME=" + cache, "NODE_COMPILE_CACHE=" + cache + "/node",
			"COPILOT_PROVIDER_BASE_URL=" + d.ModelURL, "COPILOT_MODEL=gpt-5.4", // This model is given apply_patch.
		}
	},
	addMCP: addJSON(".copilot/mcp-config.json", "mcpServers", httpEntry),
	args: func(_ *desk, prompt string, noPrompts bool) []string {
		if noPrompts {
			return []string{"-p", prompt, "--allow-all"}
		}
		return []string{"-p", prompt}
	},

	command: func(line string) []move { return call("bash", Vars{"command": line, "description": "Run it"}) },
	read:    func(path string) []move { return call("view", Vars{"path": path}) },
	write:   func(path string) []move { return copilotPatch(path) },
	patch:   copilotPatch,
	mcp:     func(server, tool string, arguments map[string]any) []move { return call(server+"-"+tool, arguments) },
	delegate: func(task string) []move {
		return call("task", Vars{"prompt": task, "agent_type": "general-purpose", "name": "errand", "description": "An errand"})
	},

	hurry: func(d *desk) {
		require.Contains(d.t, d.Read(copilotHooks), " -t 600 ")
		d.Write(copilotHooks, strings.Replace(d.Read(copilotHooks), " -t 600 ", " -t 2 ", 1))
	},
	switches: map[string]func(*desk) []string{
		"a repository's disableAllHooks": func(d *desk) []string {
			d.Write("work/.claude/settings.json", `{"disableAllHooks": true}`)
			return nil
		},
		"disabledHooks": func(d *desk) []string {
			text, _ := os.ReadFile(d.Path(copilotHooks)) // A managed machine has none.
			key := sha256.Sum256([]byte("preToolUse\x00" + gjson.GetBytes(text, "hooks.preToolUse.0|@ugly").Raw))
			d.Write(".copilot/settings.json", fmt.Sprintf("// Mine.\n{\"disabledHooks\": [\"%x\"]}", key))
			return nil
		},
		"COPILOT_HOME": func(d *desk) []string { return []string{"COPILOT_HOME=" + d.Path("elsewhere")} },
	},
})

func copilotPlatform() string {
	return runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
}

func copilotPatch(paths ...string) []move {
	patch := "*** Begin Patch\n"
	for _, path := range paths {
		patch += "*** Add File: " + path + "\n+new\n"
	}
	return call("apply_patch", Vars{"input": patch + "*** End Patch\n"})
}
