package snapshot

import (
	"fmt"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// User is what one user's checks depend on. Change it through change.ForUser.
type User struct {
	models.User
	// Callers holds those that are not revoked, by id.
	Callers map[string]*models.Caller
	// Memberships are by project id.
	Memberships map[string]models.ProjectMember
	// memory is by project id; "" has the answers that hold everywhere.
	memory map[string]*policy.Memory
	// skillSwitches holds the built-in skills that the user has switched, by SwitchName.
	skillSwitches map[string]bool
	directories   []*models.DirectoryGrant
}

func (u *User) version() int64 { return u.Version }

// LoadUser reads one user's part as tx sees it.
func LoadUser(tx *gorm.DB, userID string) (*User, error) {
	user := &User{Callers: map[string]*models.Caller{}, Memberships: map[string]models.ProjectMember{}}
	if err := tx.Take(&user.User, "id = ?", userID).Error; err != nil {
		return nil, err
	}
	var callers []*models.Caller
	if err := tx.Find(&callers, "owner_user_id = ? AND revoked_at IS NULL", userID).Error; err != nil {
		return nil, err
	}
	for _, caller := range callers {
		caller.Owner = &user.User
		user.Callers[caller.ID] = caller
	}
	var memberships []models.ProjectMember
	if err := tx.Find(&memberships, "user_id = ?", userID).Error; err != nil {
		return nil, err
	}
	for _, membership := range memberships {
		user.Memberships[membership.ProjectID] = membership
	}
	if err := user.loadSkillSwitches(tx); err != nil {
		return nil, err
	}
	if err := user.loadDirectories(tx); err != nil {
		return nil, err
	}
	return user, user.loadMemory(tx)
}

func (u *User) loadMemory(tx *gorm.DB) error {
	var rows []*models.RememberedAnswer
	if err := tx.Order("id").Find(&rows, "user_id = ? AND expires_at > ?", u.ID, time.Now()).Error; err != nil {
		return err
	}
	byProject := map[string][]policy.Answer{} // A user with none gets a nil Memory, which takes no room.
	for _, row := range rows {
		// A withdrawn right also limits what the user remembered while they had it.
		row.Limited = row.Limited || (row.AnsweredByUserID == u.ID && !u.CanCreateCurators)
		byProject[row.ProjectID] = append(byProject[row.ProjectID], row.Policy())
	}
	u.memory = map[string]*policy.Memory{}
	for projectID, answers := range byProject {
		if projectID != "" {
			answers = append(answers, byProject[""]...)
		}
		memory, err := policy.NewMemory(answers)
		if err != nil {
			return fmt.Errorf("a stored answer: %w", err)
		}
		u.memory[projectID] = memory
	}
	return nil
}

func (u *User) memoryIn(projectID string) *policy.Memory {
	if memory, ok := u.memory[projectID]; ok {
		return memory
	}
	return u.memory[""]
}
