package hermes

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/acp"
)

func TestAHermesThatLoadsThePluginAndSkipsItIsStopped(t *testing.T) {
	h := &hosted{Stage: &agent.Stage{}}
	require.Error(t, h.ready())
	h.hook(t.Context(), agent.Call{Tool: readyTool, Input: []byte(`{"version": "0.0.0"}`)})
	require.NoError(t, h.ready())

	ran := acp.ToolCall{Kind: "execute", Status: "completed"}
	require.ErrorContains(t, h.watch(ran), "without calling")
	h.hook(t.Context(), agent.Call{Tool: "todo"})
	assert.NoError(t, h.watch(ran))
}
