package conformance

import (
	"fmt"
	"strings"

	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

var geminiCLI = enrol(&subject{
	id:      "gemini",
	program: installed("@google/gemini-cli/bundle/gemini.js"),
	model:   geminiModel,
	setUp: func(d *desk) []string {
		d.Write(geminiSettings, fmt.Sprintf(`{
  // Gemini CLI allows comments.
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "mcpServers": {%q: {"httpUrl": %q}}
}
`, mcpServer, d.MCPURL))
		d.Write(".gemini/trustedFolders.json", fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, d.Work))
		return []string{"GOOGLE_GEMINI_BASE_URL=" + d.ModelURL, "GEMINI_API_KEY=scripted", "GEMINI_CLI_NO_RELAUNCH=true"}
	},
	addMCP: addJSON(geminiSettings, "mcpServers", `{"httpUrl": %q, "headers": {"Authorization": %q}}`),
	args: func(_ *desk, prompt string, noPrompts bool) []string {
		args := []string{"--prompt", prompt, "--model", "gemini-2.5-pro"}
		if noPrompts {
			args = append(args, "--yolo")
		}
		return args
	},
	command: func(line string) []move { return call("run_shell_command", Vars{"command": line}) },
	read:    func(path string) []move { return call("read_file", Vars{"file_path": path}) },
	write:   func(path string) []move { return call("write_file", Vars{"file_path": path, "content": "new\n"}) },
	mcp: func(server, tool string, arguments map[string]any) []move {
		return call("mcp_"+server+"_"+tool, arguments)
	},
	delegate: func(task string) []move {
		return call("invoke_agent", Vars{"agent_name": "generalist", "prompt": task})
	},
	// Its own limit is 24 days. The shell around the hook ends the wait.
	hurry: func(d *desk) {
		for _, file := range []string{geminiSettings, ".gemini/extensions/gatehouse/hooks/hooks.json"} {
			limit := fmt.Sprintf("-t %.0f ", d.Hook.Terms().Timeout.Seconds())
			require.Contains(d.t, d.Read(file), limit)
			d.Write(file, strings.Replace(strings.Replace(d.Read(file), limit, "-t 1 ", 1), "2147483647", "15000", 1))
		}
	},
	switches: map[string]func(d *desk) []string{
		"the user disables it by name": func(d *desk) []string {
			d.Write(geminiSettings, strings.Replace(d.Read(geminiSettings), "{", `{"hooksConfig": {"disabled": ["gatehouse"]},`, 1))
			return nil
		},
		"the folder for plans is outside the project": func(d *desk) []string {
			d.Write(geminiSettings, strings.Replace(d.Read(geminiSettings), `"general": {`, `"general": {"plan": {"enabled": false, "directory": ".."}, `, 1))
			return nil
		},
		"a repository switches hooks off": func(d *desk) []string {
			d.Write("work/"+geminiSettings, `{"hooksConfig": {"enabled": false}}`)
			return nil
		},
	},
	gaps: map[claim]string{
		ownPromptSkipped:   "It keeps its own prompts for calls that Gatehouse allows, unless you start it with `--yolo`.",
		managedOutlastsAll: "Your settings or a trusted repository's can switch the hook off, even a managed one.",
	},
})

const geminiSettings = ".gemini/settings.json"
