package profile

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
)

const maxChatInstructions = 16 << 10

// Preferences returns a user's preferences, to that user and admins, and without the chat instructions to auditors.
func (s *Service) Preferences(ctx context.Context, p auth.Principal, userID string) (_ *models.Preferences, err error) {
	defer fault.While("read preferences", &err)
	if err := p.RequireRole(auth.RoleUser); err != nil {
		return nil, err
	}
	if userID != p.UserID && !p.ReadsAll() {
		return nil, fault.Forbidden.New("these are another user's preferences")
	}
	preferences, err := loadPreferences(s.db.WithContext(ctx), userID)
	if err == nil && userID != p.UserID && !p.IsAdmin() {
		preferences.ChatInstructions = ""
	}
	return preferences, err
}

func loadPreferences(db *gorm.DB, userID string) (*models.Preferences, error) {
	preferences, err := take[models.Preferences](db.Where("user_id = ?", userID))
	if preferences == nil && err == nil {
		return models.DefaultPreferences(userID), nil
	}
	return preferences, err
}

// PreferencesChange leaves alone the fields that are nil. An empty DefaultProfileID clears it.
type PreferencesChange struct {
	DefaultProfileID      *string
	HideBuiltinSkills     *bool
	ReasonixMemoryEnabled *bool
	DefaultContextKinds   []models.ContextKind
	ChatInstructions      *string
	// ExpectedChatInstructions, if given, must be the saved chat instructions.
	ExpectedChatInstructions *string
}

// UpdatePreferences changes p's own preferences.
func (s *Service) UpdatePreferences(ctx context.Context, p auth.Principal, edit PreferencesChange) (*models.Preferences, error) {
	if err := p.RequireWriter(); err != nil {
		return nil, err
	}
	if edit.DefaultProfileID != nil && *edit.DefaultProfileID != "" {
		if _, err := s.Authorize(ctx, p, *edit.DefaultProfileID, Run); err != nil {
			return nil, err
		}
	}
	var after models.Preferences
	err := change.ForUser(ctx, s.db.DB, p.UserID, p.UserID, func(tx change.Tx) error {
		before, err := loadPreferences(tx.DB, p.UserID)
		if err != nil {
			return err
		}
		if edit.ExpectedChatInstructions != nil && *edit.ExpectedChatInstructions != before.ChatInstructions {
			return fault.Conflict.New("the chat instructions were changed after you began to edit them; nothing was saved")
		}
		after = edit.applyTo(*before)
		if err := input.Text("chatInstructions", after.ChatInstructions, maxChatInstructions); err != nil || reflect.DeepEqual(after, *before) {
			return err
		}
		return tx.RecordAfter(tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&after), "preferences.update", p.UserID, before, after)
	})
	if errors.Is(err, gorm.ErrForeignKeyViolated) {
		return nil, errNotFound
	}
	return &after, err
}

func (c PreferencesChange) applyTo(preferences models.Preferences) models.Preferences {
	if c.DefaultProfileID != nil {
		if preferences.DefaultProfileID = c.DefaultProfileID; *c.DefaultProfileID == "" {
			preferences.DefaultProfileID = nil
		}
	}
	change.Set(&preferences.HideBuiltinSkills, c.HideBuiltinSkills)
	change.Set(&preferences.ReasonixMemoryEnabled, c.ReasonixMemoryEnabled)
	change.Set(&preferences.ChatInstructions, c.ChatInstructions)
	if c.DefaultContextKinds != nil {
		preferences.DefaultContextKinds = []models.ContextKind{}
		for _, kind := range c.DefaultContextKinds {
			if !slices.Contains(preferences.DefaultContextKinds, kind) {
				preferences.DefaultContextKinds = append(preferences.DefaultContextKinds, kind)
			}
		}
	}
	return preferences
}
