package profile

import (
	"context"

	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
)

// Grants lists a profile's grants, by user.
func (s *Service) Grants(ctx context.Context, access *Access) (_ []*models.ProfileGrant, err error) {
	defer fault.While("list a profile's grants", &err)
	if err := access.Require(ManageConfig); err != nil {
		return nil, err
	}
	grants := []*models.ProfileGrant{}
	err = s.db.WithContext(ctx).Order("user_id").Find(&grants, "profile_id = ?", access.ID).Error
	return grants, err
}

// SetGrant gives a user rights on a shared profile, or sets an owner's rights on their personal one.
func (s *Service) SetGrant(ctx context.Context, p auth.Principal, grant models.ProfileGrant, onlyIfNew bool) (*models.ProfileGrant, error) {
	err := s.changeGrant(ctx, p, grant.ProfileID, grant.UserID, func(tx change.Tx, profile *models.Profile, before *models.ProfileGrant) error {
		switch {
		case onlyIfNew && before != nil:
			return fault.Conflict.New("user %q already has a grant on this profile", grant.UserID)
		case profile.OwnedBy(grant.UserID):
			grant.Role = models.GrantOwner
		case profile.Kind == models.ProfilePersonal:
			return fault.InvalidInput.New("a personal profile has one grant, its owner's; to share, create a shared profile")
		case grant.Role == models.GrantOwner:
			return fault.InvalidInput.New("the role OWNER cannot be given; use USER or ADMIN")
		}
		return saveGrant(tx, before, grant)
	})
	return &grant, err
}

// GrantUpdate changes the rights that are not nil.
type GrantUpdate struct {
	ProfileID       string
	UserID          string
	CanRun          *bool
	CanManageSkills *bool
	CanManageConfig *bool
}

// UpdateGrant changes a grant that exists, so that it never brings back a revoked one.
func (s *Service) UpdateGrant(ctx context.Context, p auth.Principal, update GrantUpdate) (grant *models.ProfileGrant, err error) {
	err = s.changeGrant(ctx, p, update.ProfileID, update.UserID, func(tx change.Tx, _ *models.Profile, before *models.ProfileGrant) error {
		if before == nil {
			return noGrant(update.UserID)
		}
		grant = new(*before)
		change.Set(&grant.CanRun, update.CanRun)
		change.Set(&grant.CanManageSkills, update.CanManageSkills)
		change.Set(&grant.CanManageConfig, update.CanManageConfig)
		return saveGrant(tx, before, *grant)
	})
	return grant, err
}

func saveGrant(tx change.Tx, before *models.ProfileGrant, grant models.ProfileGrant) error {
	if before != nil && *before == grant {
		return nil
	}
	if err := change.EnsureUser(tx.DB, grant.UserID); err != nil {
		return err
	}
	return tx.RecordAfter(tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&grant), "profileGrant.set", grant.ProfileID, before, grant)
}

func noGrant(userID string) error {
	return fault.NotFound.New("user %q has no grant on this profile", userID)
}

// RevokeGrant removes a user's grant on a shared profile.
func (s *Service) RevokeGrant(ctx context.Context, p auth.Principal, profileID, userID string) (revoked *models.ProfileGrant, err error) {
	err = s.changeGrant(ctx, p, profileID, userID, func(tx change.Tx, _ *models.Profile, grant *models.ProfileGrant) error {
		switch revoked = grant; {
		case grant == nil:
			return noGrant(userID)
		case grant.Role == models.GrantOwner:
			return fault.InvalidInput.New("an owner's grant cannot be revoked; narrow it with profileGrantSet, or disable the profile")
		}
		return tx.RecordAfter(tx.Delete(grant), "profileGrant.revoke", profileID, grant, nil)
	})
	return revoked, err
}

// changeGrant is for admins alone: anyone else could widen their own rights.
func (s *Service) changeGrant(ctx context.Context, p auth.Principal, profileID, userID string, apply func(change.Tx, *models.Profile, *models.ProfileGrant) error) error {
	if _, err := s.Authorize(ctx, p, profileID, ManageConfig); err != nil {
		return err
	}
	if !p.IsAdmin() {
		return fault.Forbidden.New("only an admin can change who may use a profile")
	}
	if err := input.UserID(userID); err != nil {
		return err
	}
	return s.changeLocked(ctx, p, profileID, func(tx change.Tx, profile *models.Profile) error {
		grant, err := take[models.ProfileGrant](tx.Where("profile_id = ? AND user_id = ?", profileID, userID))
		if err != nil {
			return err
		}
		return apply(tx, profile, grant)
	})
}
