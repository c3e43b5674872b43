package project

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
)

// ListRequirements is for admins and auditors.
func (s *Service) ListRequirements(ctx context.Context, p auth.Principal) ([]*models.ProjectRequirement, error) {
	if err := p.RequireRole(auth.RoleAuditor); err != nil {
		return nil, err
	}
	return Requirements(s.db.WithContext(ctx))
}

// SetRequirement adds or drops one requirement, and returns all.
func (s *Service) SetRequirement(ctx context.Context, p auth.Principal, one models.ProjectRequirement, required bool) (all []*models.ProjectRequirement, err error) {
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return nil, err
	}
	err = change.Global(ctx, s.db.DB, p.UserID, func(tx change.Tx) error {
		if all, err = Requirements(tx.DB); err != nil {
			return err
		}
		all = slices.DeleteFunc(all, func(r *models.ProjectRequirement) bool { return *r == one })
		if required {
			all = append(all, &one)
		}
		if err := PutRequirements(tx, all); err != nil {
			return err
		}
		all, err = Requirements(tx.DB)
		return err
	})
	return all, err
}

// Requirements returns whose callers must be bound to a project: groups, then users.
func Requirements(db *gorm.DB) (all []*models.ProjectRequirement, err error) {
	err = db.Order("kind, name").Find(&all).Error
	return all, err
}

// PutRequirements replaces them all. A user need not have signed in yet. tx must be a change.Global.
func PutRequirements(tx change.Tx, wanted []*models.ProjectRequirement) error {
	stored, err := Requirements(tx.DB)
	if err != nil {
		return err
	}
	stays := map[models.ProjectRequirement]bool{}
	for _, one := range stored {
		stays[*one] = false
	}
	for _, one := range wanted {
		if _, has := stays[*one]; !has {
			if err := addRequirement(tx, one); err != nil {
				return err
			}
		}
		stays[*one] = true
	}
	for _, one := range stored {
		if !stays[*one] {
			if err := tx.RecordAfter(tx.Delete(one), "projectRequirement.remove", one.Name, one, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

func addRequirement(tx change.Tx, one *models.ProjectRequirement) (err error) {
	switch one.Kind {
	case models.RequiredOfUser:
		err = input.UserID(one.Name)
	case models.RequiredOfGroup:
		err = input.Group("group", one.Name)
	default:
		err = fault.InvalidInput.New("kind must be USER or GROUP")
	}
	if err != nil {
		return err
	}
	return tx.RecordAfter(tx.Create(one), "projectRequirement.add", one.Name, nil, one)
}
