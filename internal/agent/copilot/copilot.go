// Package copilot gates GitHub Copilot CLI on someone's machine.
package copilot

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/models"
)

// ID is the agent's id.
const ID = "copilot"

// Agent is an agent.Managed hook.
type Agent struct{}

func (Agent) ID() string   { return ID }
func (Agent) Name() string { return "Copilot CLI" }

// guard runs the hook. Copilot goes ahead when a hook outlives its limit, or ends well with no decision that it can read, and it tells the
// model only what is on stdout. So guard keeps the time itself, and ends all but a go-ahead in status 2, with a denial that gives the cause.
const guard = `read -rd "" -t 600 said < <(exec "$@" 2>&1); [ $? -gt 128 ] && kill -9 $! && said="no answer came in time"; ` +
	`case $said in "{}" | "{\"permissionDecision\":\"allow\"}") echo "$said"; exit 0;; "{\"permissionDecision\":\"deny\""*"}") ;; ` +
	`*) said="{\"permissionDecision\":\"deny\",\"permissionDecisionReason\":\"The Gatehouse hook failed: ${said//[\"\\\\[:cntrl:]]/ }\"}";; esac; ` +
	`echo "$said"; echo "$said" >&2; exit 2`

func (Agent) Terms() agent.Terms {
	return agent.Terms{
		Program: "copilot", Oldest: "1.0.70", TooOld: "It goes ahead when its hook ends in status 2.",
		Gaps: []string{
			"Without --managed, Copilot runs no hook when it is started with --config-dir, or in a trusted repository that sets disableAllHooks.",
		},
		Timeout: 10 * time.Minute, AskTimeout: 5 * time.Minute,
		HomeVariable: "COPILOT_HOME", HomeFolder: ".copilot", SettingsFile: "hooks/gatehouse.json",
		Command: "bash -pc '" + guard + "' hook %s --notice-fd 3 3>&1", Notes: notes,
	}
}

func (a Agent) Reply(c agent.Call, v *agent.Verdict) any {
	switch {
	case v != nil && !v.Allowed:
		return map[string]string{"permissionDecision": "deny", "permissionDecisionReason": v.Reason}
	case v == nil || a.mayRefuse(c):
		return struct{}{}
	}
	return map[string]string{"permissionDecision": "allow"} // It then does not ask again.
}

// Neither event follows a call that a hook or a person refused.
const successEvent, failureEvent = "postToolUse", "postToolUseFailure"

// failedCommand ends the result of a command that Copilot counts as a success all the same.
var failedCommand = lazy.Regexp(`with exit code -?[1-9]\d*>\s*$`)

func (Agent) Outcome(c agent.Call) models.ToolCallOutcome {
	sent := gjson.ParseBytes(c.Sent)
	text := sent.Get("toolResult.textResultForLlm").Str + sent.Get("tool_result.text_result_for_llm").Str
	return agent.FailedIf(sent.Get("error").Exists() || c.Tool == "bash" && failedCommand.MatchString(text))
}

func (Agent) SwitchFiles() []string {
	return append(repositorySettings(), ".copilot/hooks/gatehouse.json", ".copilot/settings.json", ".copilot/config.json",
		policyFile, "/etc/github-copilot/managed-settings.json", "GitHubCopilot/managed-settings.json")
}

// sessionFolders are those of the call's session and of its parent, since a subagent has none of its own.
func sessionFolders(c agent.Call) (folders []string) {
	for _, id := range []string{c.Session, gjson.GetBytes(c.Sent, "parentAgentId").Str} {
		if id != "" && !strings.ContainsAny(id, "/.*") {
			folders = append(folders, filepath.Join("session-state", id))
		}
	}
	return folders
}

// notes are the session's plan and working papers. Its log is not among them, and long output is saved in scratch space.
func notes(c agent.Call) (places []string) {
	for _, folder := range sessionFolders(c) {
		for _, name := range []string{"plan.md", "files", "research", "checkpoints"} {
			places = append(places, filepath.Join(folder, name))
		}
	}
	return places
}
