package gate

import (
	"context"
	"time"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/models"
)

var errOwnerDisabled = fault.Conflict.New("this caller's owner is disabled, so it can make no check")

// Evaluate returns what Check would answer. It asks nobody and writes nothing.
func (g *Gate) Evaluate(ctx context.Context, p auth.Principal, in Input) (_ *models.Decision, err error) {
	defer fault.While("evaluate a check", &err)
	if err := p.RequireAnyone(); err != nil {
		return nil, err
	}
	turn, err := g.enter(ctx, p, in)
	if err != nil {
		return nil, err
	}
	defer turn.End()
	view, err := g.Snapshots.Confirm(ctx, p)
	if err != nil {
		return nil, err
	}
	if p.IsAdmin() && in.CallerID != "" && view.User.Callers[in.CallerID] == nil {
		if view, err = g.viewOfOwner(ctx, in.CallerID); err != nil {
			return nil, err
		}
	}
	as := p
	if p.IsAdmin() && in.CallerID != "" { // An admin can try any caller, a hosted one too.
		as = auth.Principal{UserID: view.User.ID, CallerID: in.CallerID}
	}
	var evaluated *item
	turn.Compute(func() { evaluated, err = decideOne(as, view, &in, time.Now()) })
	if err != nil {
		return nil, g.explainRefusal(ctx, p, err)
	}
	return paceTrace(turn, evaluated.decision), nil
}

func (g *Gate) viewOfOwner(ctx context.Context, callerID string) (snapshot.View, error) {
	caller, err := postgres.ByID[models.Caller](g.DB.WithContext(ctx), "caller", callerID)
	if err != nil {
		return snapshot.View{}, err
	}
	view, err := g.Snapshots.Current(ctx, caller.OwnerUserID)
	if err == nil && view.User.Disabled {
		err = errOwnerDisabled
	}
	return view, err
}
