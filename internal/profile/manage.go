package profile

import (
	"context"
	"errors"
	"strings"

	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/idempotency"
	"github.com/gatehouse-agents/gatehouse/models"
)

// Each profile holds a copy of the template, so a user cannot make them without end.
const maxFurtherProfiles = 20

// NewProfile describes a new profile.
type NewProfile struct {
	DisplayName string
	Kind        models.ProfileKind
	AgentID     string
}

// Create makes a further personal profile for p, or an unpublished shared one.
func (s *Service) Create(ctx context.Context, p auth.Principal, in NewProfile) (*Access, error) {
	if err := p.RequireWriter(); err != nil {
		return nil, err
	}
	name := strings.TrimSpace(in.DisplayName)
	profile := newPersonal(p.UserID, in.AgentID, name)
	if in.Kind == models.ProfileShared {
		if err := p.RequireRole(auth.RoleAdmin); err != nil {
			return nil, err
		}
		profile = newShared(in.AgentID, defaultBase, name)
	}
	if err := input.Name("displayName", name); err != nil {
		return nil, err
	}
	if err := s.checkCreator(ctx, p, in.AgentID); err != nil {
		return nil, err
	}
	if s.homeOf(profile).Exists() {
		return nil, errNameTaken
	}
	if err := s.createHome(ctx, profile); err != nil {
		return nil, err
	}
	if err := change.ForUser(ctx, s.db.DB, p.UserID, p.UserID, func(tx change.Tx) error { return register(tx, profile) }); err != nil {
		return nil, errors.Join(err, s.homeOf(profile).Remove(context.WithoutCancel(ctx)))
	}
	return s.Authorize(ctx, p, profile.ID, See)
}

// CreateOnce is Create under an idempotency key.
func (s *Service) CreateOnce(ctx context.Context, p auth.Principal, key string, in NewProfile) (*Access, error) {
	return idempotency.Creation[*Access]{
		Action: "profile.create", Input: in,
		Create: func(ctx context.Context) (*Access, error) { return s.Create(ctx, p, in) },
		Recall: func(ids []string) (*Access, error) { return s.Authorize(ctx, p, ids[0], See) },
	}.Once(ctx, s.db.DB, p, key)
}

var errNameTaken = fault.Conflict.New("another profile took that name just now; try again")

// checkCreator keeps a new profile from being a way round what an admin withheld on the user's first.
func (s *Service) checkCreator(ctx context.Context, p auth.Principal, agentID string) error {
	first, err := s.first(ctx, p.UserID, p.UserID, agentID)
	if err != nil {
		return err
	}
	access, err := s.Authorize(ctx, p, first.ID, See)
	if err == nil && !p.IsAdmin() && access.ProfileRights != allRights {
		return fault.Forbidden.New("an admin has limited your profile %q, so you cannot make another; ask them", first.DisplayName)
	}
	return err
}

func register(tx change.Tx, profile *models.Profile) error {
	var further int64
	if err := tx.Model(&models.Profile{}).Where("owner_user_id = ? AND NOT initial", profile.OwnerUserID).Count(&further).Error; err != nil {
		return err
	}
	if further >= maxFurtherProfiles {
		return fault.LimitExceeded.New("you have made %d profiles, which is the limit; delete one first", further)
	}
	if added, err := insert(tx, "profile.create", profile); err != nil || added {
		return err
	}
	return errNameTaken
}

// Update leaves alone the fields that are nil.
type Update struct {
	ProfileID   string
	DisplayName *string
	Published   *bool
	Status      *models.ProfileStatus
}

// Update renames a profile. Admins can also publish and disable one.
func (s *Service) Update(ctx context.Context, p auth.Principal, in Update) (*Access, error) {
	if _, err := s.Authorize(ctx, p, in.ProfileID, ManageConfig); err != nil {
		return nil, err
	}
	if needsAdmin := in.Published != nil || in.Status != nil; needsAdmin && !p.IsAdmin() {
		return nil, fault.Forbidden.New("only an admin can publish or disable a profile")
	}
	err := s.changeLocked(ctx, p, in.ProfileID, func(tx change.Tx, before *models.Profile) error {
		after, err := in.applyTo(*before)
		if err != nil || after == *before {
			return err
		}
		if after.DisplayName != before.DisplayName {
			if err := claimName(tx, &after); err != nil {
				return err
			}
		}
		return tx.RecordAfter(tx.Select("display_name", "published", "status").Updates(&after), "profile.update", after.ID, before, after)
	})
	if err != nil {
		return nil, err
	}
	return s.Authorize(ctx, p, in.ProfileID, See)
}

func (in Update) applyTo(profile models.Profile) (models.Profile, error) {
	if in.DisplayName != nil {
		profile.DisplayName = strings.TrimSpace(*in.DisplayName)
	}
	change.Set(&profile.Status, in.Status)
	change.Set(&profile.Published, in.Published)
	if profile.Published && profile.Kind != models.ProfileShared {
		return profile, fault.InvalidInput.New("a personal profile cannot be published; create a shared one")
	}
	return profile, input.Name("displayName", profile.DisplayName)
}

// Delete removes a profile with its grants and its files, memory included.
func (s *Service) Delete(ctx context.Context, p auth.Principal, profileID string) (*Access, error) {
	access, err := s.Authorize(ctx, p, profileID, ManageConfig)
	switch {
	case err != nil:
		return nil, err
	case access.Kind == models.ProfileShared && !p.IsAdmin():
		return nil, fault.Forbidden.New("only an admin can delete a shared profile")
	case !access.Deletable():
		return nil, fault.InvalidInput.New("shared_lite and a user's first profile cannot be deleted; an admin can disable them")
	}
	if err := s.changeLocked(ctx, p, profileID, func(tx change.Tx, profile *models.Profile) error {
		return tx.RecordAfter(tx.Delete(profile), "profile.delete", profileID, profile, nil)
	}); err != nil {
		return nil, err
	}
	access.ProfileRights = models.ProfileRights{}
	return access, s.homeOf(&access.Profile).Remove(context.WithoutCancel(ctx))
}

// changeLocked runs a change that holds the profile's row, so that each event's "before" is true.
func (s *Service) changeLocked(ctx context.Context, p auth.Principal, profileID string, apply func(change.Tx, *models.Profile) error) error {
	return change.Plain(ctx, s.db.DB, p.UserID, func(tx change.Tx) error {
		profile, err := take[models.Profile](tx.Clauses(clause.Locking{Strength: "NO KEY UPDATE"}).Where("id = ?", profileID))
		if err != nil {
			return err
		}
		if profile == nil {
			return errNotFound
		}
		return apply(tx, profile)
	})
}
