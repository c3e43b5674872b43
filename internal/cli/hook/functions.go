package hook

import (
	"context"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/mcpconfig"
	"github.com/gatehouse-agents/gatehouse/policy"
)

func isMCP(a policy.Action) bool {
	return a.Type == policy.Function && strings.HasPrefix(a.Resource, "mcp.")
}

func hasArguments(a policy.Action) bool { return a.Arguments != "" }

// checkArguments refuses what the server would, without sending it. A call's functions all have the same arguments.
func checkArguments(actions []policy.Action) error {
	if i := slices.IndexFunc(actions, hasArguments); i >= 0 {
		return policy.CheckArguments(actions[i].Arguments)
	}
	return nil
}

// noteSettings cannot fail a call: without the note, a later call to the gateway is only checked twice.
func noteSettings(ctx context.Context, h agent.Hook, c agent.Call) {
	if watcher, ok := h.(agent.Watcher); ok {
		_, _ = within(ctx, func() (bool, error) {
			watcher.Watch(c).Note()
			return true, nil
		})
	}
}

// callsGateway reports whether a call is sure to reach the gateway, which checks it itself. A check here would ask the person twice.
func callsGateway(ctx context.Context, h agent.Hook, c agent.Call, actions []policy.Action, g mcpconfig.Gateway) bool {
	client, canTell := h.(agent.MCPClient)
	if !canTell || len(actions) != 1 || !isMCP(actions[0]) {
		return false
	}
	calls, err := within(ctx, func() (bool, error) { return client.CallsGateway(c, g), nil })
	return calls && err == nil
}
