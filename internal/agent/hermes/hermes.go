// Package hermes hosts Hermes, gates it on someone's machine, and reads and writes the files of its profiles.
package hermes

import (
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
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
	// hookTimeout is the longest that Hermes waits for a hook, in seconds.
	hookTimeout = 300
)

func (Agent) Terms() agent.Terms {
	return agent.Terms{
		Program: "hermes", Timeout: hookTimeout * time.Second, AskTimeout: 285 * time.Second, // A request must expire a little sooner.
		HomeVariable: "HERMES_HOME", HomeFolder: ".hermes", SettingsFile: configFile,
		Command: `/bin/sh -c '"$0" "$@" || exit 2' %s`, // Hermes uses no shell.
		Allowed: followShell,
	}
}

func (a Agent) Parse(input []byte) (agent.Call, error) { return agent.ParseCall(a, hookEvent, input) }

func (Agent) Actions(c agent.Call) ([]policy.Action, error) {
	return shellOf(c).Checks(c.Tool, c.Input)
}

func (Agent) Reply(_ agent.Call, v *agent.Verdict) any {
	if v == nil || v.Allowed {
		return struct{}{}
	}
	return map[string]string{"action": "block", "message": v.Reason}
}

func (Agent) SwitchFiles() (files []string) {
	for _, name := range []string{configFile, envFile, consentFile} {
		files = append(files, ".hermes/"+name, ".hermes/profiles/*/"+name)
	}
	return files
}
