package agent

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent/acp"
)

func TestAFunctionsRequestTellsItsArgumentsApart(t *testing.T) {
	g := &gate{stage: &Stage{}}
	g.stage.Spec.Agent, g.stage.Spec.Token = "acme", "the-token"
	var asked []Request
	g.stage.Host.Permit = func(_ context.Context, request Request) (Verdict, error) {
		asked = append(asked, request)
		return Verdict{}, nil
	}
	call := func(kind, memo string, amount int) (checked bool) {
		_, checked = g.decide(t.Context(), acp.ToolCall{Kind: kind, Title: "pay", RawInput: fmt.Appendf(nil, `{"memo": %q, "amount": %d}`, memo, amount)})
		return checked
	}
	assert.False(t, call("other", "the-token", 1), "arguments are never tidied")
	require.True(t, call("other", "rent", 1))
	assert.JSONEq(t, `{"memo": "rent", "amount": 1}`, asked[0].Checks[0].Arguments)
	assert.Empty(t, asked[0].Diff, "it would show what the arguments mask")

	// A call of this kind is checked without its arguments.
	long := strings.Repeat("x", longText)
	require.True(t, call("think", "the-token", 1) && call("think", long, 1) && call("think", long, 2))
	assert.JSONEq(t, `{"memo": "[token]", "amount": 1}`, asked[1].Diff)
	assert.NotEqual(t, asked[2].Diff, asked[3].Diff)
}
