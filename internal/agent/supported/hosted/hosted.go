// Package hosted adds Chat to the supported drivers. It stands apart so that
// the hook, which every tool call waits for, does not load Chat's MCP client.
package hosted

import (
	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/chat"
	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/agent/supported"
)

// IDs are those that an operator's own program cannot take.
func IDs() []string { return append(supported.IDs[agent.Driver](), chat.ID) }

// NewRegistry returns a registry of the drivers. Every agent's profile is laid out as one of Hermes is.
func NewRegistry(config agent.Config) *agent.Registry {
	return agent.NewRegistry(config, append(supported.All[agent.Driver](), chat.Agent{}), hermes.PrivateCopy)
}
