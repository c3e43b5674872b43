// Package claudecode gates Claude Code on someone's machine.
package claudecode

import (
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// ID is the agent's id.
const ID = "claude-code"

// Agent is an agent.Hook.
type Agent struct{}

func (Agent) ID() string   { return ID }
func (Agent) Name() string { return "Claude Code" }

const hookEvent, hookTimeout = "PreToolUse", 10 * time.Minute

func (Agent) Terms() agent.Terms {
	return agent.Terms{
		Program: "claude", Timeout: hookTimeout, AskTimeout: 5 * time.Minute,
		HomeVariable: "CLAUDE_CONFIG_DIR", HomeFolder: ".claude", SettingsFile: "settings.json", Command: "%s || exit 2", Notes: notes,
	}
}

func (a Agent) Parse(input []byte) (agent.Call, error) { return agent.ParseCall(a, hookEvent, input) }

func (Agent) Actions(c agent.Call) ([]policy.Action, error) { return Checks(c.Tool, c.Input, c.Cwd) }

func (Agent) Reply(_ agent.Call, v *agent.Verdict) any {
	if v == nil { // It then still shows its own dialogs, such as the one that ends a plan.
		return struct{}{}
	}
	decision := "deny"
	if v.Allowed {
		decision = "allow" // It then does not ask again.
	}
	return map[string]any{"hookSpecificOutput": map[string]string{
		"hookEventName": hookEvent, "permissionDecision": decision, "permissionDecisionReason": v.Reason,
	}}
}

func (Agent) SwitchFiles() []string {
	return []string{".claude/settings.json", ".claude/settings.local.json", "/etc/claude-code/managed-settings.json", "ClaudeCode/managed-settings.json"}
}
