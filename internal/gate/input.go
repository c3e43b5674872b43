package gate

import (
	"cmp"
	"context"
	"errors"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/internal/gate/limit"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Input is one tool call that an agent wants to make.
type Input = models.PermissionInput

const maxCwd = 4096

// enter waits for p's turn to decide inputs.
func (g *Gate) enter(ctx context.Context, p auth.Principal, inputs ...Input) (limit.Turn, error) {
	actions := len(inputs)
	for i := range inputs {
		actions += len(inputs[i].Also)
	}
	size, err := Measure(inputs)
	if err := cmp.Or(input.Batch("the list of actions", actions), err); err != nil {
		return limit.Turn{}, err
	}
	return g.Limits.Enter(ctx, p, actions, size)
}

// Measure returns the bytes to decide in inputs, and refuses more than one call may hold.
func Measure(inputs []Input) (size int, err error) {
	for i := range inputs {
		in := &inputs[i]
		size += len(in.Resource) + len(in.Cwd) + len(in.Arguments) + in.Machine.Size()
		for _, a := range in.Also {
			size += len(a.Resource) + len(cmp.Or(a.Cwd, in.Cwd)) + len(a.Arguments)
		}
	}
	if size > limit.MaxText {
		err = fault.LimitExceeded.New("the resources, folders and arguments to check have %d bytes; send at most %d at a time", size, limit.MaxText)
	}
	return size, err
}

func validate(in *Input) error {
	err := cmp.Or(
		input.Text("callerId", in.CallerID, input.MaxName),
		validateAction(in.Action),
		input.Text("projectId", in.ProjectID, input.MaxName),
		input.Text("idempotencyKey", in.IdempotencyKey, input.MaxName),
		input.Text("conversationId", in.ConversationID, input.MaxName),
		input.Text("callId", in.CallID, input.MaxName),
		input.Text("description", in.Description, input.MaxNote),
		input.Text("diff", in.Diff, input.MaxDiff),
		approval.CheckTimeout(in.TimeoutSeconds),
	)
	if most := in.MaxTimeoutSeconds; most != nil && *most < 1 {
		err = cmp.Or(err, fault.InvalidInput.New("maxTimeoutSeconds must be at least 1"))
	}
	for i, a := range in.Also {
		err = cmp.Or(err, about("also", i, validateAction(a)))
	}
	return err
}

// validateAction leaves the resource's length and form, and the arguments, to the chain.
func validateAction(a policy.Action) error {
	return cmp.Or(input.Text("resource", a.Resource, len(a.Resource)), input.Text("tool", a.Tool, input.MaxName), input.Text("cwd", a.Cwd, maxCwd))
}

// about says which item of a list a fault concerns.
func about(list string, index int, err error) error {
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return refusal.Code.New("%s[%d]: %s", list, index, refusal.Message)
	}
	return err
}

// asLocal names the tools of an agent's own MCP servers apart from those of tool servers, so that neither gets the other's allows.
func asLocal(check *models.Check, global *snapshot.Global) {
	rename := func(a *policy.Action) {
		if a.Type == policy.Function {
			a.Resource = policy.AsLocal(a.Resource, global.HasToolServer)
		}
	}
	rename(&check.Action)
	for i := range check.Also {
		rename(&check.Also[i])
	}
}
