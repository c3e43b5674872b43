package resolvers

import (
	"context"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/gate"
	"github.com/gatehouse-agents/gatehouse/internal/identity/coverage"
)

// fromHook is true of any version of the hook, which checks only an agent's own MCP servers. The gate
// must not ask this itself: a client of the gateway could then choose the name that its call is checked by.
func fromHook(ctx context.Context) bool { return coverage.IsHook(auth.UserAgentFrom(ctx)) }

// hooked marks the inputs that a hook sent.
func hooked(ctx context.Context, inputs ...gate.Input) []gate.Input {
	if fromHook(ctx) {
		for i := range inputs {
			inputs[i].LocalServers = true
		}
	}
	return inputs
}
