package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/models"
)

func callerOf(p auth.Principal, view snapshot.View, named string) (*models.Caller, error) {
	id := cmp.Or(named, p.CallerID)
	switch {
	case id == "":
		return nil, fault.InvalidInput.New("with a user's token, name one of your callers in callerId")
	case p.IsCaller() && id != p.CallerID:
		return nil, fault.Forbidden.New("a caller's token checks only for itself; leave callerId out")
	case view.User.Callers[id] == nil:
		return nil, unknownCallerError(id)
	case view.User.Callers[id].Hosted() && !p.IsCaller():
		// It is a curator whatever its owner may make, and only a run confines it.
		return nil, fault.Forbidden.New("caller %q is hosted, and acts only in a run; register a caller for an agent that runs elsewhere", id)
	}
	return view.User.Callers[id], nil
}

// unknownCallerError is a caller that the snapshot lacks. Only the database knows why.
type unknownCallerError string

func (e unknownCallerError) Error() string { return fmt.Sprintf("unknown caller %q", string(e)) }

func (g *Gate) explainRefusal(ctx context.Context, p auth.Principal, err error) error {
	id, ok := errors.AsType[unknownCallerError](err)
	if !ok {
		return err
	}
	caller, err := postgres.ByID[models.Caller](g.DB.WithContext(ctx), "caller", string(id))
	if err != nil {
		return err
	}
	if adminNamedRevoked := p.IsAdmin() && caller.RevokedAt != nil; caller.OwnerUserID != p.UserID && !adminNamedRevoked {
		return fault.Forbidden.New("caller %q is another user's; name one of your own", caller.ID)
	}
	return fault.NotFound.New("caller %q is revoked; register a new one", caller.ID)
}
