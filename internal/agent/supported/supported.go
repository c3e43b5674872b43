// Package supported is the one list of the agents that Gatehouse hosts or gates.
package supported

import (
	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/claudecode"
	"github.com/gatehouse-agents/gatehouse/internal/agent/codex"
	"github.com/gatehouse-agents/gatehouse/internal/agent/copilot"
	"github.com/gatehouse-agents/gatehouse/internal/agent/gemini"
	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/agent/opencode"
	"github.com/gatehouse-agents/gatehouse/internal/agent/reasonix"
)

var agents = []agent.Agent{
	claudecode.Agent{},
	codex.Agent{},
	copilot.Agent{},
	gemini.Agent{},
	hermes.Agent{},
	opencode.Agent{},
	reasonix.Agent{},
}

// Default is meant where the API names no agent.
const Default = hermes.ID

// All returns the agents that are a T, which is agent.Driver or agent.Hook.
func All[T agent.Agent]() (all []T) {
	for _, a := range agents {
		if t, ok := a.(T); ok {
			all = append(all, t)
		}
	}
	return all
}

// IDs returns the ids of All.
func IDs[T agent.Agent]() (ids []string) {
	for _, a := range All[T]() {
		ids = append(ids, a.ID())
	}
	return ids
}

// Hook returns an agent's hook, or nil.
func Hook(id string) agent.Hook { return agent.Find(All[agent.Hook](), id) }
