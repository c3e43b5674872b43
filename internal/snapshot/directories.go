package snapshot

import (
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/models"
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
