package gate

import (
	"context"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/limit"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// enter waits for p's turn to decide inputs.
func (g *Gate) enter(ctx context.Context, p auth.Principal, inputs ...Input) (limit.Turn, error) {
	var size int
	for i := range inputs {
		size += len(inputs[i].Resource) + len(inputs[i].Cwd)
	}
	return g.Limits.Enter(ctx, p, len(inputs), size)
}

// paceTrace keeps a trace, which runs the chain again after the turn has ended, within its holder's share.
func paceTrace(turn limit.Turn, decision *models.Decision) *models.Decision {
	explain := decision.Explain
	decision.Explain = func() (steps []policy.Step) {
		turn.Compute(func() { steps = explain() })
		return steps
	}
	return decision
}
