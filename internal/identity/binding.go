package identity

import (
	"cmp"
	"context"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
)

// checkProject says whether a caller may have its project, or none. Each check tests that again, so this need not be part of a transaction.
func (s *Service) checkProject(ctx context.Context, caller *models.Caller) error {
	view, err := s.snapshots.Current(ctx, caller.OwnerUserID)
	if err != nil {
		return err
	}
	_, err = view.ToolPolicies(caller, caller.ProjectID)
	return cmp.Or(err, view.RequireBound(caller, ""))
}

func (s *Service) checkBinding(ctx context.Context, p auth.Principal, update CallerUpdate) error {
	if update.ProjectID == nil {
		return nil
	}
	caller, err := s.Caller(ctx, p, update.ID)
	if err != nil {
		return err
	}
	caller.ProjectID = *update.ProjectID
	return s.checkProject(ctx, caller)
}

// bind gives a caller its project, and cancels what it asked outside of that project's limits.
func bind(tx change.Tx, caller *models.Caller, projectID *string) error {
	switch {
	case projectID == nil || *projectID == caller.ProjectID:
		return nil
	case caller.Hosted():
		return fault.InvalidInput.New("a hosted caller takes the project of each run")
	case caller.ProjectID != "":
		return fault.Conflict.New("this caller is bound to project %q for good; register another", caller.ProjectID)
	}
	caller.ProjectID = *projectID
	return approval.CancelAll(tx.DB, models.Check{UserID: caller.OwnerUserID, CallerID: caller.ID}, "the caller was bound to a project")
}

// ProjectRequired reports whether p's callers must be bound to a project.
func (s *Service) ProjectRequired(ctx context.Context, p auth.Principal) (bool, error) {
	if err := p.RequireRole(auth.RoleUser); err != nil {
		return false, err
	}
	view, err := s.snapshots.Confirm(ctx, p)
	return err == nil && view.ProjectRequired(), err
}
