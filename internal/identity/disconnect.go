package identity

import (
	"context"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
)

// Disconnect lets a caller revoke itself. It gains nothing by that: its denies pass on, and only a person can make another.
func (s *Service) Disconnect(ctx context.Context, p auth.Principal) (*models.Caller, error) {
	if err := p.RequireAnyone(); err != nil {
		return nil, err
	}
	if p.TokenHash == "" {
		return nil, fault.Forbidden.New("this needs the token of the caller to revoke; with a user's, use callerRevoke")
	}
	owner := auth.Principal{UserID: p.UserID, Role: auth.RoleUser}
	return s.editCaller(ctx, owner, p.CallerID, "caller.disconnect", func(tx change.Tx, caller *models.Caller) error {
		if string(caller.TokenHash) != p.TokenHash {
			return snapshot.ErrTokenUnknown
		}
		return revoke(tx, p, caller)
	})
}
