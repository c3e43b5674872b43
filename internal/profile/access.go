package profile

import (
	"context"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/models"
)

// Right is something that a user may do with a profile.
type Right int

// Every other right implies See.
const (
	See Right = iota
	Run
	ManageSkills
	ManageConfig
)

var allRights = models.ProfileRights{CanRun: true, CanManageSkills: true, CanManageConfig: true}

// Access is a profile with one user's rights on it.
type Access struct {
	models.Profile
	models.ProfileRights
	visible bool
}

// newAccess is the only place where rights are decided. The grant is p's, or the zero value.
func newAccess(p auth.Principal, profile *models.Profile, grant models.ProfileRights) *Access {
	access := &Access{Profile: *profile, ProfileRights: grant}
	if p.IsAdmin() {
		access.ProfileRights = allRights
	}
	access.CanRun = access.CanRun || profile.Published
	access.visible = profile.OwnedBy(p.UserID) || access.ProfileRights != models.ProfileRights{}
	access.CanRun = access.CanRun && profile.Status == models.ProfileActive
	if p.RequireWriter() != nil {
		access.ProfileRights = models.ProfileRights{}
	}
	return access
}

var errNotYours = fault.ProfileForbidden.New("this profile is not yours to use; choose one from agentProfiles")

// Require returns the refusal of a right, or nil.
func (a *Access) Require(right Right) error {
	switch {
	case !a.visible:
		return errNotYours
	case right == Run && a.Status != models.ProfileActive:
		return fault.ProfileForbidden.New("the profile %q is disabled; choose another, or ask an admin to enable it", a.DisplayName)
	case right == Run && !a.CanRun:
		return fault.ProfileForbidden.New("you may not run the profile %q; choose another, or ask an admin for that right", a.DisplayName)
	case right == ManageSkills && !a.CanManageSkills:
		return fault.ProfileReadonly.New("you may not change the skills of the profile %q; use a profile of your own, or ask an admin for that right", a.DisplayName)
	case right == ManageConfig && !a.CanManageConfig:
		return fault.ProfileReadonly.New("you may not change the profile %q; use a profile of your own, or ask an admin for that right", a.DisplayName)
	}
	return nil
}

// Authorize returns a profile if p has the right on it. The directives and every operation go through it.
func (s *Service) Authorize(ctx context.Context, p auth.Principal, profileID string, right Right) (_ *Access, err error) {
	defer fault.While("read a profile and its rights", &err)
	if err := Admit(p, right); err != nil {
		return nil, err
	}
	profile, err := s.find(ctx, p, profileID)
	if err != nil {
		return nil, err
	}
	access, err := s.accessTo(ctx, p, profile)
	if err != nil {
		return nil, err
	}
	if err := access[0].Require(right); err != nil {
		return nil, err
	}
	return access[0], nil
}

// Admit refuses those who have the right on no profile.
func Admit(p auth.Principal, right Right) error {
	if right == See {
		return p.RequireRole(auth.RoleUser)
	}
	return p.RequireWriter()
}

func (s *Service) accessTo(ctx context.Context, p auth.Principal, profiles ...*models.Profile) ([]*Access, error) {
	ids := make([]string, len(profiles))
	for i, profile := range profiles {
		ids[i] = profile.ID
	}
	var grants []models.ProfileGrant
	if err := s.db.WithContext(ctx).Find(&grants, "user_id = ? AND profile_id IN ?", p.UserID, ids).Error; err != nil {
		return nil, err
	}
	rights := map[string]models.ProfileRights{}
	for _, grant := range grants {
		rights[grant.ProfileID] = grant.ProfileRights
	}
	all := make([]*Access, len(profiles))
	for i, profile := range profiles {
		all[i] = newAccess(p, profile, rights[profile.ID])
	}
	return all, nil
}
