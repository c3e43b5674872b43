package tools

import (
	"cmp"
	"context"
	"time"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Await returns the outcome of a decision that asks. If ctx ends first, it withdraws the request.
func Await(ctx context.Context, approvals *approval.Service, caller auth.Principal, decision *models.Decision) (*models.Decision, error) {
	if x, ok := ctx.Value(exchangeKey{}).(*exchange); ok {
		x.say("Waiting for a person's approval")
		defer x.say(working)
	}
	id := decision.Request.ID
	request, err := approvals.Request(ctx, caller, id, int(approval.MaxTimeout.Seconds()))
	if err == nil {
		decision = request.Standing()
	}
	if decision.Result == policy.AskUser {
		withdraw(ctx, approvals, caller, id)
	}
	return decision, cmp.Or(err, ctx.Err())
}

// withdraw cancels a request that nothing waits for any more. If it cannot, the request expires, or ends with its run.
func withdraw(ctx context.Context, approvals *approval.Service, caller auth.Principal, id string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	_, _ = approvals.Cancel(ctx, caller, id)
}
