package directory

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Each grant is a mount in a run's sandbox.
const maxGrants = 100

var errTooMany = fault.LimitExceeded.New("a user can have at most %d directory grants; grant a common parent folder instead", maxGrants)

// Folder is a folder to grant.
type Folder struct {
	Path      string
	Access    policy.Access
	ExpiresAt *time.Time
}

// NewGrant is a folder to grant to a user.
type NewGrant struct {
	UserID string
	Folder
}

// Create grants a folder. Granting it again sets the access and the expiry of the same grant.
func (s *Service) Create(ctx context.Context, p auth.Principal, in NewGrant) (*models.DirectoryGrant, error) {
	grants, err := s.set(ctx, p, in.UserID, []Folder{in.Folder}, false)
	if err != nil {
		return nil, err
	}
	return grants[0], nil
}

// Replace makes folders the user's whole set, apart from their workspace, and returns it with the workspace.
func (s *Service) Replace(ctx context.Context, p auth.Principal, userID string, folders []Folder) ([]*models.DirectoryGrant, error) {
	// A host app sends back the list that it read, which starts with the workspace.
	folders = slices.DeleteFunc(slices.Clone(folders), func(folder Folder) bool {
		return folder == Folder{Path: s.workspaceOf(userID), Access: policy.Write}
	})
	if _, err := s.set(ctx, p, userID, folders, true); err != nil {
		return nil, err
	}
	return s.List(ctx, p, userID)
}

func (s *Service) set(ctx context.Context, p auth.Principal, userID string, folders []Folder, revokeOthers bool) ([]*models.DirectoryGrant, error) {
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return nil, err
	}
	wanted, err := s.grantsOf(userID, folders)
	if err != nil {
		return nil, err
	}
	if err := change.EnsureUser(s.db.WithContext(ctx), userID); err != nil {
		return nil, err
	}
	return wanted, change.ForUser(ctx, s.db.DB, p.UserID, userID, func(tx change.Tx) error {
		if err := tx.Delete(&models.DirectoryGrant{}, "user_id = ? AND expires_at <= ?", userID, time.Now()).Error; err != nil {
			return err
		}
		var others []*models.DirectoryGrant
		if err := tx.Order("id").Find(&others, "user_id = ? AND NOT workspace", userID).Error; err != nil {
			return err
		}
		for _, grant := range wanted {
			var before *models.DirectoryGrant
			if i := indexOf(others, grant.Path); i >= 0 {
				before = others[i]
				others = slices.Delete(others, i, i+1)
			}
			if err := save(tx, before, grant); err != nil {
				return err
			}
		}
		if revokeOthers {
			return revoke(tx, others...)
		}
		if len(others)+len(wanted) > maxGrants {
			return errTooMany
		}
		return nil
	})
}

func (s *Service) grantsOf(userID string, folders []Folder) ([]*models.DirectoryGrant, error) {
	if len(folders) > maxGrants {
		return nil, errTooMany
	}
	var grants []*models.DirectoryGrant
	for _, folder := range folders {
		path, err := s.resolve(folder.Path, folder.Access)
		if err != nil {
			return nil, err
		}
		if err := input.Future("expiresAt", folder.ExpiresAt); err != nil {
			return nil, err
		}
		grant := &models.DirectoryGrant{ID: models.NewID(), UserID: userID, Path: path, Access: folder.Access}
		if folder.ExpiresAt != nil {
			grant.ExpiresAt = new(folder.ExpiresAt.UTC().Truncate(time.Microsecond)) // as Postgres keeps it
		}
		if i := indexOf(grants, path); i < 0 {
			grants = append(grants, grant)
		} else if !sameTerms(grants[i], grant) {
			return nil, fault.InvalidInput.New("the folder %q is listed twice, with different access or expiry; list it once", folder.Path)
		}
	}
	return grants, nil
}

func indexOf(grants []*models.DirectoryGrant, path string) int {
	return slices.IndexFunc(grants, func(grant *models.DirectoryGrant) bool { return grant.Path == path })
}

func sameTerms(a, b *models.DirectoryGrant) bool {
	never := new(time.Time)
	return a.Access == b.Access && cmp.Or(a.ExpiresAt, never).Equal(*cmp.Or(b.ExpiresAt, never))
}

func save(tx change.Tx, before, after *models.DirectoryGrant) error {
	if before != nil {
		if after.ID = before.ID; sameTerms(before, after) {
			return nil
		}
	}
	return tx.RecordAfter(tx.Save(after), "directoryGrant.set", after.UserID, before, after)
}

func revoke(tx change.Tx, grants ...*models.DirectoryGrant) error {
	for _, grant := range grants {
		if err := tx.RecordAfter(tx.Delete(grant), "directoryGrant.revoke", grant.UserID, grant, nil); err != nil {
			return err
		}
	}
	return nil
}

// Revoke ends a grant, and leaves the folder as it is.
func (s *Service) Revoke(ctx context.Context, p auth.Principal, id string) (_ *models.DirectoryGrant, err error) {
	defer fault.While("revoke a directory grant", &err)
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return nil, err
	}
	if err := input.Name("id", id); err != nil {
		return nil, err
	}
	var grant models.DirectoryGrant
	err = s.db.WithContext(ctx).Take(&grant, "id = ?", id).Error
	if err == nil && grant.Workspace {
		return nil, fault.InvalidInput.New("a user's workspace cannot be revoked; deny their disk and notes tools instead")
	}
	if err == nil {
		err = change.ForUser(ctx, s.db.DB, p.UserID, grant.UserID, func(tx change.Tx) error {
			if err := tx.Take(&grant).Error; err != nil { // it may have changed before the lock was ours
				return err
			}
			return revoke(tx, &grant)
		})
	}
	if errors.Is(err, gorm.ErrRecordNotFound) {
		return nil, fault.NotFound.New("there is no directory grant %q; use an id from directoryGrants", id)
	}
	return &grant, err
}
