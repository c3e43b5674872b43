package profile

import (
	"context"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/models"
)

// Runnable is a profile that a user may run now.
type Runnable struct {
	models.Profile
	Home hermes.Home
	// AsShared says that the home is not the user's own, so the run gets a private copy and no long-term memory.
	AsShared bool
	// WithoutEnv says that the copy must leave out .env: an admin is running someone's personal profile.
	WithoutEnv bool
}

// Resolve returns the profile that p's run of an agent uses. With no profileID
// that is p's default profile if it is of this agent, and otherwise p's first.
func (s *Service) Resolve(ctx context.Context, p auth.Principal, agentID, profileID string) (_ *Runnable, err error) {
	defer fault.While("find a run's profile", &err)
	if err := Admit(p, Run); err != nil {
		return nil, err
	}
	if err := s.checkAgent(agentID); err != nil {
		return nil, err
	}
	if profileID == "" {
		preferred, err := s.preferred(ctx, p.UserID, agentID)
		if err != nil {
			return nil, err
		}
		profileID = preferred.ID
	}
	access, err := s.Authorize(ctx, p, profileID, Run)
	if err != nil {
		return nil, err
	}
	if access.AgentID != agentID {
		return nil, fault.InvalidInput.New("the profile %q belongs to the agent %s, not %s; choose one from agentProfiles(agentId: %[3]q)", access.DisplayName, access.AgentID, agentID)
	}
	home, err := s.Home(ctx, access)
	if err != nil {
		return nil, err
	}
	foreign := !access.OwnedBy(p.UserID)
	return &Runnable{Profile: access.Profile, Home: home, AsShared: foreign, WithoutEnv: foreign && access.Kind == models.ProfilePersonal}, nil
}

func (s *Service) preferred(ctx context.Context, userID, agentID string) (*models.Profile, error) {
	chosen, err := take[models.Profile](s.db.WithContext(ctx).
		Where("agent_id = ? AND id = (SELECT default_profile_id FROM preferences WHERE user_id = ?)", agentID, userID))
	if err != nil || chosen != nil {
		return chosen, err
	}
	return s.first(ctx, userID, userID, agentID)
}
