package hook

import (
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent/claudecode"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
)

// Host is an agent program that runs the hook.
type Host struct {
	Name, Title, Event string
	// Timeout is how long the host waits for a hook.
	Timeout time.Duration
	// AskTimeout is how long a person has to answer.
	AskTimeout time.Duration

	checks func(call) ([]toolcall.Check, error)
	// allowed, if set, is told of each call that may go ahead.
	allowed func(call) error
	reply   func(verdict) any
}

// margin is the time that giving up takes.
const margin = 10 * time.Second

// Patience is how long the hook may take and still answer in time.
func (h *Host) Patience() time.Duration { return h.Timeout - margin }

// verdict is the answer to one tool call.
type verdict struct {
	allowed bool
	reason  string
}

// The hosts.
var (
	ClaudeCode = &Host{
		Name: "claude-code", Title: "Claude Code", Event: "PreToolUse", Timeout: 10 * time.Minute, AskTimeout: 5 * time.Minute,
		checks: func(c call) ([]toolcall.Check, error) { return claudecode.Checks(c.tool, c.input, c.cwd) },
		reply: func(v verdict) any {
			decision := "deny"
			if v.allowed {
				decision = "allow" // Claude Code then does not ask again.
			}
			return map[string]any{"hookSpecificOutput": map[string]string{
				"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": v.reason,
			}}
		},
	}
	// Hermes waits five minutes at most, so its requests must expire a little sooner.
	Hermes = &Host{
		Name: "hermes", Title: "Hermes", Event: "pre_tool_call", Timeout: 5 * time.Minute, AskTimeout: 285 * time.Second,
		checks:  func(c call) ([]toolcall.Check, error) { return c.shell().Checks(c.tool, c.input) },
		allowed: call.followShell,
		reply: func(v verdict) any {
			if v.allowed {
				return struct{}{}
			}
			return map[string]string{"action": "block", "message": v.reason}
		},
	}
	Hosts = map[string]*Host{ClaudeCode.Name: ClaudeCode, Hermes.Name: Hermes}
)
