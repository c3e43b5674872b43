// Package claudecode gates Claude Code on someone's machine.
package claudecode

import (
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// ID is the agent's id.
const ID = "claude-code"

// Agent is an agent.Hook, with settings for a whole machine and transcripts.
type Agent struct{}

func (Agent) ID() string   { return ID }
func (Agent) Name() string { return "Claude Code" }

const hookEvent, hookTimeout = "PreToolUse", 10 * time.Minute

func (Agent) Terms() agent.Terms {
	return agent.Terms{
		Program: "claude", Oldest: "2.1.295", TooOld: "It goes ahead when the hook runs out of time.",
		Gaps: []string{
			"Claude Code runs no hook for a file that you mention with @, a command that you type after !, or the inline commands of a skill that you call yourself.",
			"Claude Code skips a user's hook when it is started with --bare, --safe-mode or --restricted, or with --settings or --setting-sources that leave it out; the hook of `connect --managed` still runs.",
		},
		Timeout: hookTimeout, AskTimeout: 5 * time.Minute,
		HomeVariable: "CLAUDE_CONFIG_DIR", HomeFolder: ".claude", SettingsFile: "settings.json", Command: "%s || exit 2", Notes: notes,
	}
}

func (a Agent) Parse(input []byte) (agent.Call, error) {
	c, err := agent.ParseCall(a, hookEvent, input)
	if c.Tool == "Artifact" {
		c.Diff = artifactDiff(c.Input)
	}
	return c, err
}

func (Agent) Actions(c agent.Call) ([]policy.Action, error) {
	switch c.Tool {
	case "Skill":
		return skillChecks(c)
	case "Agent", "Task":
		return subagentChecks(c)
	}
	if function, ok := configuredMCP(c); ok {
		return toolcall.Invoke(c.Input, "", function), nil
	}
	return Checks(c.Tool, c.Input, c.Cwd)
}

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

// Neither event follows a call that a hook or a person refused.
const successEvent, failureEvent = "PostToolUse", "PostToolUseFailure"

func (Agent) Outcome(c agent.Call) models.ToolCallOutcome {
	return agent.FailedIf(c.Event == failureEvent)
}

func (Agent) SwitchFiles() []string {
	return []string{
		".claude/settings.json", ".claude/settings.local.json", ".claude/remote-settings.json", ".claude.json",
		"/etc/claude-code/managed-settings.json", "/etc/claude-code/managed-settings.d/*",
		"ClaudeCode/managed-settings.json", "ClaudeCode/managed-settings.d/*",
	}
}
