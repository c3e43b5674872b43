// Package hermes hosts Hermes, gates it on someone's machine, and reads and writes the files of its profiles.
package hermes

import (
	"time"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// ID is the agent's id.
const ID = "hermes"

// Agent is an agent.Driver and an agent.Hook.
type Agent struct{}

func (Agent) ID() string   { return ID }
func (Agent) Name() string { return "Hermes" }

const (
	hookEvent = "pre_tool_call"
	// hookTimeout is how long the plugin waits for the hook, in seconds. Hermes goes ahead once a shell hook has taken that long.
	hookTimeout = 300
)

func (Agent) Terms() agent.Terms {
	return agent.Terms{
		Program: "hermes", Oldest: "0.19.0",
		TooOld: "It does not tell a plugin which folder each session is in, so a relative path could be judged in the wrong one.",
		Gaps: []string{
			"Hermes runs no hook with `--safe-mode`, in a profile that is not connected, or if it cannot load `config.yaml` or the plugin.",
			"An allowed `execute_code` script is plain Python: the Hermes tools that it calls are checked, and its own file and network calls are not.",
			"After an allowed edit, Hermes may run a linter or a language server on the file, such as `npx tsc`, and that passes no hook.",
			"When Hermes hands its turn to Codex or Copilot, that agent's own tools do not pass this hook.",
			"Hermes keeps its own prompt for a command that it finds dangerous, even one that Gatehouse allowed.",
		},
		Timeout: hookTimeout * time.Second, AskTimeout: 285 * time.Second, // A request must expire a little sooner.
		HomeVariable: "HERMES_HOME", HomeFolder: ".hermes", SettingsFile: configFile,
		Command: "%s", // The plugin blocks the call on any failure.
		// Long web pages, subagents' reports and, after 0.19, other long output. Until then that is in the temporary folder, as scratch space.
		Notes:            func(agent.Call) []string { return savedInHome },
		Allowed:          followShell,
		RepliesOnFailure: true, // Run as a shell hook, its status means nothing to 0.19.
	}
}

func (a Agent) Parse(input []byte) (agent.Call, error) { return agent.ParseCall(a, hookEvent, input) }

func (Agent) Actions(c agent.Call) ([]policy.Action, error) { return shellOf(c).Actions(c) }

func (Agent) Reply(_ agent.Call, v *agent.Verdict) any {
	if v == nil || v.Allowed {
		return struct{}{}
	}
	return map[string]string{"action": "block", "message": v.Reason}
}

// Outcome is as the plugin found it.
func (Agent) Outcome(c agent.Call) models.ToolCallOutcome {
	return agent.FailedIf(gjson.GetBytes(c.Sent, "failed").Bool())
}

func (Agent) SwitchFiles() (files []string) {
	names := []string{configFile, envFile, consentFile, gatePluginFolder + "/*", gatePluginFolder + "/*/*"} // Python prefers compiled code.
	for _, edit := range pluginFiles("") {
		names = append(names, edit.Path)
	}
	for _, name := range names {
		files = append(files, ".hermes/"+name, ".hermes/profiles/*/"+name)
	}
	return append(files, ".hermes/"+activeProfileFile)
}
