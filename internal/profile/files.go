package profile

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
)

const maxExcerpt = 4096

// HermesHome returns the folder of a Hermes profile if p has the right on it.
func (s *Service) HermesHome(ctx context.Context, p auth.Principal, profileID string, right Right) (hermes.Home, error) {
	access, err := s.Authorize(ctx, p, profileID, right)
	if err != nil {
		return hermes.Home{}, err
	}
	if !s.agents.Traits(access.AgentID).Editable {
		return hermes.Home{}, fault.InvalidInput.New("this is a profile of %s; only a Hermes profile has skills and configuration that can be edited here", access.AgentID)
	}
	return s.Home(ctx, access)
}

// Config returns what can be edited in a Hermes profile, and nil for another agent's.
func (s *Service) Config(ctx context.Context, access *Access) (*hermes.Config, error) {
	if err := access.Require(ManageConfig); err != nil || !s.agents.Traits(access.AgentID).Editable {
		return nil, err
	}
	home, err := s.Home(ctx, access)
	if err != nil {
		return nil, err
	}
	config, err := home.Config()
	return &config, err
}

// ConfigProblem says why a Hermes profile's config.yaml cannot be read, or returns "".
func (s *Service) ConfigProblem(ctx context.Context, access *Access) (string, error) {
	if !s.agents.Traits(access.AgentID).Editable || access.ProfileRights == (models.ProfileRights{}) {
		return "", nil
	}
	home, err := s.Home(ctx, access)
	if err != nil {
		return "", err
	}
	return home.ConfigProblem()
}

// ConfigUpdate is a change to one profile's config.
type ConfigUpdate struct {
	ProfileID string
	// ExpectedSoul, if given, must be the text of SOUL.md.
	ExpectedSoul *string
	hermes.ConfigChange
}

// UpdateConfig edits SOUL.md, safe keys and API keys.
func (s *Service) UpdateConfig(ctx context.Context, p auth.Principal, in ConfigUpdate) (*hermes.Config, error) {
	profileID, edit := in.ProfileID, in.ConfigChange
	home, err := s.HermesHome(ctx, p, profileID, ManageConfig)
	if err != nil {
		return nil, err
	}
	config, err := home.UpdateConfig(ctx, edit, func(before, after hermes.Config, write func() error) error {
		if in.ExpectedSoul != nil && *in.ExpectedSoul != before.Soul {
			return fault.Conflict.New("SOUL.md was changed after you began to edit it; nothing was saved")
		}
		return s.RecordWrite(ctx, p, "profileConfig.update", profileID, eventValue(before, edit, "set"), eventValue(after, edit, "written"), write)
	})
	return &config, err
}

// eventValue is the part of a config that an edit names. An API key that has a value shows as keyState.
func eventValue(config hermes.Config, edit hermes.ConfigChange, keyState string) map[string]any {
	known, value := map[string]any{}, map[string]any{}
	for _, setting := range config.Settings {
		known[setting.Key] = setting.Value
	}
	for _, name := range config.APIKeyNames {
		known[name] = keyState
	}
	for _, named := range [][]hermes.Setting{edit.Settings, edit.APIKeys} {
		for _, setting := range named {
			value[setting.Key] = known[setting.Key]
		}
	}
	if edit.Soul != nil {
		value["soul"] = Excerpt(config.Soul)
	}
	return value
}

// RecordWrite changes a profile's files only after the change's event was inserted, and keeps the event only if they changed.
func (s *Service) RecordWrite(ctx context.Context, p auth.Principal, action, profileID string, before, after any, write func() error) error {
	// A client that hangs up after the write must not roll back its event.
	return change.Plain(context.WithoutCancel(ctx), s.db.DB, p.UserID, func(tx change.Tx) error {
		if err := tx.Record(action, profileID, before, after); err != nil {
			return fault.Unavailable.Wrap(err, "the change cannot be recorded, so it was not made; try again")
		}
		return write()
	})
}

// Excerpt shortens a long text for an admin event, and identifies the whole by its hash.
func Excerpt(text string) string {
	if len(text) <= maxExcerpt {
		return text
	}
	return fmt.Sprintf("%s… (%d bytes, SHA-256 %x)", strings.ToValidUTF8(text[:maxExcerpt], ""), len(text), sha256.Sum256([]byte(text)))
}
