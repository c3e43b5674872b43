package authzen

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/public"
	"github.com/gatehouse-agents/gatehouse/internal/gate"
	"github.com/gatehouse-agents/gatehouse/internal/server"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// semantic says which answer is the last of a batch. An item that fails is not allowed.
type semantic func(allowed bool) bool

var semantics = map[string]semantic{
	"":                       never,
	"execute_all":            never,
	"deny_on_first_deny":     func(allowed bool) bool { return !allowed },
	"permit_on_first_permit": func(allowed bool) bool { return allowed },
}

func never(bool) bool { return false }

// checkAll takes one commit for a batch that is all good. The gate refuses any other whole and writes nothing, so that goes item by item.
func (a api) checkAll(ctx context.Context, p auth.Principal, items []item, last semantic) ([]verdict, error) {
	inputs := make([]gate.Input, len(items))
	for i, item := range items {
		inputs[i] = item.input
	}
	if _, err := gate.Measure(inputs); err != nil { // Item by item, the gate would not see the whole.
		return nil, err
	}
	if slices.ContainsFunc(items, func(it item) bool { return it.err != nil }) {
		return a.checkEach(ctx, p, items, last)
	}
	decisions, err := a.Gate.CheckUntil(ctx, p, inputs, func(d *models.Decision) bool { return last(d.Result == policy.Allowed) })
	if refusal, ok := errors.AsType[*fault.Error](err); ok && !refusal.Passing && isAboutItem(refusal) {
		return a.checkEach(ctx, p, items, last)
	}
	verdicts := make([]verdict, len(decisions))
	for i, decision := range decisions {
		verdicts[i] = verdictOf(decision)
	}
	return verdicts, err
}

func (a api) checkEach(ctx context.Context, p auth.Principal, items []item, last semantic) (verdicts []verdict, _ error) {
	if _, err := a.Gate.CheckBatch(ctx, p, nil); err != nil { // A token that may check nothing fails the request.
		return nil, err
	}
	for _, item := range items {
		answer, err := verdict{}, item.err
		if err == nil {
			answer, err = a.check(ctx, p, item.input)
		}
		if refusal, ok := errors.AsType[*fault.Error](err); ok && isAboutItem(refusal) {
			answer = failureOf(public.Error(ctx, refusal))
		} else if err != nil {
			return nil, err
		}
		if verdicts = append(verdicts, answer); last(answer.Decision) {
			break
		}
	}
	return verdicts, nil
}

func isAboutItem(refusal *fault.Error) bool {
	status := server.Status(refusal)
	return status != http.StatusUnauthorized && status < http.StatusInternalServerError
}

func failureOf(refusal *fault.Error) verdict {
	return verdict{Context: map[string]any{"error": map[string]any{"status": server.Status(refusal), "code": refusal.Code, "message": refusal.Message}}}
}
