package gate

import (
	"context"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/limit"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// enter waits for p's turn to decide inputs.
func (g *Gate) enter(ctx context.Context, p auth.Principal, inputs ...Input) (limit.Turn, error) {
	size, err := Measure(inputs)
	if err != nil {
		return limit.Turn{}, err
	}
	return g.Limits.Enter(ctx, p, len(inputs), size)
}

// Measure returns the bytes to decide in inputs, and refuses more than one call may hold.
func Measure(inputs []Input) (size int, err error) {
	for i := range inputs {
		size += len(inputs[i].Resource) + len(inputs[i].Cwd)
	}
	if size > limit.MaxText {
		err = fault.LimitExceeded.New("the resources and folders to check have %d bytes; send at most %d at a time", size, limit.MaxText)
	}
	return size, err
}

// paceTrace keeps a trace, which runs the chain again after the turn has ended, within its holder's share.
func paceTrace(turn limit.Turn, decision *models.Decision) *models.Decision {
	trace := decision.Explain
	decision.Explain = func() (steps []policy.Step) {
		turn.Compute(func() { steps = trace() })
		return steps
	}
	return decision
}
