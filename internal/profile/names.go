package profile

import (
	"fmt"
	"slices"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
)

// claimName refuses a shared profile another shared one's name, and a personal one a name in its owner's list.
// A first profile, which nobody named, gets a number instead. A unique index would refuse the namesakes that are stored.
func claimName(tx change.Tx, profile *models.Profile) error {
	owner, rivals := "", tx.Where("owner_user_id IS NULL")
	if profile.OwnerUserID != nil {
		owner = *profile.OwnerUserID
		rivals = tx.Where("owner_user_id = ? OR published", owner)
	}
	if err := tx.Exec("SELECT pg_advisory_xact_lock(hashtextextended('profile names ' || ?, 0))", owner).Error; err != nil {
		return fmt.Errorf("wait for other changes of name: %w", err)
	}
	var names []string
	if err := rivals.Model(&models.Profile{}).Where("id <> ?", profile.ID).Pluck("display_name", &names).Error; err != nil {
		return fmt.Errorf("read the profiles' names: %w", err)
	}
	taken := func(name string) bool { return input.SameName(name, profile.DisplayName) }
	for number, asked := 2, profile.DisplayName; slices.ContainsFunc(names, taken); number++ {
		if provided := profile.Initial && profile.CreatedAt.IsZero(); !provided {
			return fault.Conflict.New("there is already a profile named %q; choose another name", asked)
		}
		profile.DisplayName = fmt.Sprintf("%s %d", asked, number)
	}
	return nil
}
