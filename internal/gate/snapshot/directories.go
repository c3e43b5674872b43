package snapshot

import (
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/safefs/roots"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

func (u *User) loadDirectories(tx *gorm.DB) error {
	return tx.Order("workspace DESC, path").Find(&u.directories, "user_id = ?", u.ID).Error
}

// LiveDirectories returns the user's directory grants that have not expired, the workspace first. Do not change them.
func (u *User) LiveDirectories(now time.Time) []*models.DirectoryGrant {
	live := make([]*models.DirectoryGrant, 0, len(u.directories))
	for _, grant := range u.directories {
		if grant.Live(now) {
			live = append(live, grant)
		}
	}
	return live
}

// Confine cuts a run's roots down to what the user's grants allow now. The
// innermost grant decides, so a read-only one inside a writable root is added.
func (u *User) Confine(asked []policy.Root, now time.Time) (kept []policy.Root) {
	grants := u.LiveDirectories(now)
	keep := func(root policy.Root) {
		if !slices.ContainsFunc(kept, func(earlier policy.Root) bool { return earlier.Path == root.Path }) {
			kept = append(kept, root)
		}
	}
	for _, root := range asked {
		var innermost models.DirectoryGrant
		for _, grant := range grants {
			if roots.Within(root.Path, grant.Path) && len(grant.Path) > len(innermost.Path) {
				innermost = *grant
			}
		}
		if innermost.Access != policy.Write {
			root.Access = policy.Read
		}
		if innermost.Path != "" {
			keep(root)
		}
	}
	for _, grant := range grants {
		if grant.Access == policy.Read && slices.ContainsFunc(kept, func(root policy.Root) bool {
			return root.Access == policy.Write && roots.Within(grant.Path, root.Path)
		}) {
			keep(policy.Root{Path: grant.Path, Access: policy.Read})
		}
	}
	return kept
}
