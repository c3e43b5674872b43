package profile

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"strings"

	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
)

const (
	liteID        = "shared_lite"
	defaultBase   = "default"
	firstIDSuffix = "_" + defaultBase
)

// Prepare checks the template, warns of what its copies will hold, and gives shared_lite its files.
func (s *Service) Prepare(ctx context.Context) error {
	report, err := s.template.Inspect()
	if err != nil {
		return fmt.Errorf("--hermes-template: %w", err)
	}
	if report.Empty() {
		slog.WarnContext(ctx, "the Hermes template has no config.yaml, SOUL.md or skills, so new profiles start empty")
	}
	if report.ConfigProblem != "" {
		slog.WarnContext(ctx, "the Hermes template is broken, and so its copies will be", "problem", report.ConfigProblem)
	}
	if len(report.EnvNames) > 0 {
		slog.WarnContext(ctx, "every user gets a copy of the Hermes template's .env and can read it; give the server GATEHOUSE_MODEL_API_KEY instead", "names", report.EnvNames)
	}
	if len(report.ConfigSecrets) > 0 {
		slog.WarnContext(ctx, "every user gets a copy of the Hermes template's config.yaml, which seems to hold secrets; take them out", "keys", report.ConfigSecrets)
	}
	for _, omission := range report.LeftOut {
		if omission.Surprising() {
			slog.WarnContext(ctx, "copies of the Hermes template leave something out", "what", omission.What, "why", omission.Why)
		}
	}
	var lite models.Profile
	if err := s.db.WithContext(ctx).Take(&lite, "id = ?", liteID).Error; err != nil {
		return fmt.Errorf("read the profile %s: %w", liteID, err)
	}
	return s.createHome(ctx, &lite)
}

// first returns a user's first profile of an agent, and makes it if need be.
// The files come before the row, so a row always has its files.
func (s *Service) first(ctx context.Context, actorUserID, userID, agentID string) (_ *models.Profile, err error) {
	defer fault.While("provide a first profile", &err)
	if err := s.checkAgent(agentID); err != nil {
		return nil, err
	}
	existing := func() (*models.Profile, error) {
		return take[models.Profile](s.db.WithContext(ctx).Where("owner_user_id = ? AND agent_id = ? AND initial", userID, agentID))
	}
	if profile, err := existing(); err != nil || profile != nil {
		return profile, err
	}
	profile := newPersonal(userID, agentID, "My "+strings.ToUpper(agentID[:1])+agentID[1:])
	profile.Initial, profile.IsolatedName = true, hermes.PersonalName(userID, defaultBase)
	if s.agents.Traits(agentID).FirstIDIsKnown {
		profile.ID = userID + firstIDSuffix
	}
	if err := s.createHome(ctx, profile); err != nil {
		return nil, err
	}
	if err := change.Plain(ctx, s.db.DB, actorUserID, func(tx change.Tx) error {
		_, err := insert(tx, "profile.provision", profile)
		return err
	}); err != nil {
		return nil, err
	}
	return existing() // a concurrent request may have won
}

func newPersonal(userID, agentID, displayName string) *models.Profile {
	// The 0 keeps the suffix from ever being "default".
	suffix := "0" + strings.ToLower(rand.Text()[:6])
	return &models.Profile{
		ID: models.NewID(), AgentID: agentID, Kind: models.ProfilePersonal, OwnerUserID: &userID, Status: models.ProfileActive,
		BaseProfile: defaultBase, IsolatedName: hermes.PersonalName(userID, suffix), DisplayName: displayName,
	}
}

func newShared(agentID, base, displayName string) *models.Profile {
	id := models.NewID()
	return &models.Profile{
		ID: id, AgentID: agentID, Kind: models.ProfileShared, Status: models.ProfileActive,
		BaseProfile: base, IsolatedName: hermes.SharedName(id), DisplayName: displayName,
	}
}

func (s *Service) createHome(ctx context.Context, profile *models.Profile) error {
	if !s.agents.Traits(profile.AgentID).Editable {
		return s.homeOf(profile).CreateEmpty()
	}
	return s.homeOf(profile).Create(ctx, s.template)
}

// insert adds a profile with its owner's grant, unless another has its id or its home.
func insert(tx change.Tx, action string, profile *models.Profile) (added bool, err error) {
	if err := claimName(tx, profile); err != nil {
		return false, err
	}
	result := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(profile)
	if result.Error != nil || result.RowsAffected == 0 {
		return false, result.Error
	}
	if profile.OwnerUserID != nil {
		grant := models.ProfileGrant{
			ProfileID: profile.ID, UserID: *profile.OwnerUserID, Role: models.GrantOwner,
			ProfileRights: allRights,
		}
		if err := tx.Create(&grant).Error; err != nil {
			return false, err
		}
	}
	return true, tx.Record(action, profile.ID, nil, profile)
}
