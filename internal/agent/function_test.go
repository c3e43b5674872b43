package agent

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gatehouse-agents/gatehouse/internal/agent/acp"
)

func TestAFunctionsRequestTellsItsArgumentsApart(t *testing.T) {
	g := &gate{stage: &Stage{}}
	g.stage.Spec.Agent, g.stage.Spec.Token = "acme", "the-token"
	shown := func(memo string, amount int) (diff string) {
		g.stage.Host.Permit = func(_ context.Context, request Request) (Verdict, error) {
			diff = request.Diff
			return Verdict{}, nil
		}
		g.allows(t.Context(), acp.ToolCall{Title: "pay", RawInput: fmt.Appendf(nil, `{"memo": %q, "amount": %d}`, memo, amount)})
		return diff
	}
	assert.JSONEq(t, `{"memo": "[token]", "amount": 1}`, shown("the-token", 1))
	long := strings.Repeat("x", longText)
	assert.NotEqual(t, shown(long, 1), shown(long, 2))
}
