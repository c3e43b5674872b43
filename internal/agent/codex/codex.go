// Package codex gates OpenAI's Codex CLI on someone's machine.
package codex

import (
	"encoding/json"
	"time"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// ID is the agent's id.
const ID = "codex"

// Agent is an agent.Managed hook.
type Agent struct{}

func (Agent) ID() string   { return ID }
func (Agent) Name() string { return "Codex" }

const (
	// callEvent comes before every tool call, and promptEvent when Codex is then about to ask the person itself.
	callEvent, promptEvent = "PreToolUse", "PermissionRequest"
	reportEvent            = "PostToolUse"
	hookTimeout            = 10 * time.Minute
	homeFolder, configFile = ".codex", "config.toml"
)

func (Agent) Terms() agent.Terms {
	return agent.Terms{
		Program: "codex", Oldest: "0.177.3", TooOld: "It cannot block a call when a hook fails, and skips one that asks it to.",
		Gaps: []string{
			"Unless the hook is managed, a trusted repository's settings or a flag such as `--disable hooks`, `--ignore-user-config` or `--search` can switch it off or get round it.",
			"Codex does not tell a hook how a command ended, so the audit log says only that it ran.",
		},
		Timeout: hookTimeout, AskTimeout: 5 * time.Minute,
		HomeVariable: "CODEX_HOME", HomeFolder: homeFolder, SettingsFile: configFile, Command: "%s || exit 2",
		Notes:   func(agent.Call) []string { return []string{"memories", "memories_v2", "generated_images"} },
		Allowed: noteAllowed,
	}
}

// Parse takes a command that only applies a patch for that patch, as Codex does.
func (a Agent) Parse(input []byte) (agent.Call, error) {
	c, err := agent.ParseCall(a, callEvent, input, promptEvent)
	if err != nil {
		return c, err
	}
	args, err := toolcall.Parse(c.Input)
	if err != nil {
		return c, err
	}
	text := args.Text("command")
	if patch, folder, ok := patchOfCommand(text); ok && c.Tool == shellTool && c.Event == callEvent {
		if c.Cwd, err = resolve(c.Cwd, folder); err != nil {
			return c, err
		}
		c.Tool, text = patchTool, patch
		c.Input, err = json.Marshal(map[string]string{"command": patch})
	}
	if c.Tool == patchTool || c.Tool == shellTool && runsPatch(text) {
		c.Diff = text
	}
	return c, err
}

func (Agent) Actions(c agent.Call) ([]policy.Action, error) {
	if c.Event == promptEvent || repeatsAllowedPatch(c) {
		return nil, nil
	}
	return checks(c.Tool, c.Input, c.Cwd)
}

func (Agent) Reply(c agent.Call, v *agent.Verdict) any {
	switch {
	case v != nil && !v.Allowed: // Codex would miss a denial on stdout if the user's shell printed anything as it started.
		return agent.Refusal(v.Reason)
	case c.Event == promptEvent && promptsForAllowedCall(c):
		return map[string]any{"hookSpecificOutput": map[string]any{"hookEventName": promptEvent, "decision": map[string]string{"behavior": "allow"}}}
	}
	return nil // A call then goes ahead, and a prompt goes to the person.
}

// Outcome is unknown for a command, since the hook is given its output and not its status.
func (Agent) Outcome(c agent.Call) models.ToolCallOutcome {
	if sent(c, "tool_name") == shellTool {
		return models.OutcomeUnknown
	}
	return agent.FailedIf(gjson.GetBytes(c.Sent, "tool_response.isError").Bool())
}

// SwitchFiles has .env, since Codex passes its variables to the shell that runs the hook.
func (Agent) SwitchFiles() []string {
	return []string{
		".codex/config.toml", ".codex/*.config.toml", ".codex/hooks.json", ".codex/.env",
		"/etc/codex/config.toml", "/etc/codex/managed_config.toml", "/etc/codex/requirements.toml", "/etc/codex/hooks.json",
	}
}
