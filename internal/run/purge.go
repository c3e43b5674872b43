package run

import (
	"context"
	"errors"
	"fmt"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/models"
)

// markForPurge notes that the user's own home holds the agent's record of a deleted conversation.
// It is a row because another conversation's run may be using the home, and because the process may die.
func markForPurge(tx *gorm.DB, deleted *models.Conversation) error {
	return tx.Exec("INSERT INTO homes_to_purge SELECT id FROM profiles WHERE id = ? AND owner_user_id = ? ON CONFLICT DO NOTHING",
		deleted.ProfileID, deleted.UserID).Error
}

// purgeHomes purges the marked homes that no run is using: this profile's, or with no profileID, all.
func (s *Service) purgeHomes(ctx context.Context, profileID string) error {
	var marked []*models.Profile
	err := s.db.WithContext(ctx).Where(&models.Profile{ID: profileID}).Find(&marked, "id IN (SELECT profile_id FROM homes_to_purge)").Error
	for _, profile := range marked {
		err = errors.Join(err, s.locked(ctx, *profile.OwnerUserID, func(tx *gorm.DB) error { return s.purgeHome(tx, profile) }))
	}
	if err != nil {
		return fmt.Errorf("remove deleted conversations from their homes: %w", err)
	}
	return nil
}

// purgeHome needs the owner's run clock, so that no run claims the home meanwhile.
func (s *Service) purgeHome(tx *gorm.DB, profile *models.Profile) error {
	taken := tx.Exec(`DELETE FROM homes_to_purge WHERE profile_id = ?
		AND NOT EXISTS (SELECT FROM runs WHERE user_id = ? AND home = ? AND status = 'RUNNING')`, profile.ID, profile.OwnerUserID, profile.ID)
	if taken.RowsAffected == 0 {
		return taken.Error
	}
	const inHome = "user_id = ? AND profile_id = ? AND session_id <> ''"
	var sessions []string
	if err := tx.Table("conversations").Where(inHome, profile.OwnerUserID, profile.ID).Pluck("session_id", &sessions).Error; err != nil {
		return err
	}
	if spared, err := s.needs.Profiles.RemoveTranscripts(profile, sessions); err != nil || spared {
		return err
	}
	// Their next runs start new sessions, from the prompts and answers that the database keeps.
	return tx.Exec("UPDATE conversations SET session_id = '' WHERE "+inHome, profile.OwnerUserID, profile.ID).Error
}
