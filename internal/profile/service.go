// Package profile says which agent profiles a user has and what they may do
// with each, and keeps their preferences.
package profile

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/agent/supported"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/page"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/seeds"
)

// Service keeps profiles, their grants and users' preferences.
type Service struct {
	db       *postgres.DB
	store    string
	template hermes.Template
	agents   *agent.Registry
}

// New returns a Service, whose new profiles are copied from templateDir, or with none from the starter. A server calls Prepare before it serves.
func New(db *postgres.DB, agents *agent.Registry, dataDir, templateDir string) *Service {
	s := &Service{db: db, agents: agents, store: filepath.Join(dataDir, "homes"), template: hermes.TemplateOf(seeds.StarterProfile())}
	if templateDir != "" {
		s.template = hermes.TemplateIn(templateDir)
	}
	return s
}

// List returns p's own profiles, then the shared ones that p can see. It
// provisions p's first profile of the agent asked for, or of Hermes.
func (s *Service) List(ctx context.Context, p auth.Principal, agentID string) (_ []*Access, err error) {
	defer fault.While("list profiles", &err)
	if err := p.RequireRole(auth.RoleUser); err != nil {
		return nil, err
	}
	query, firstOf := s.db.WithContext(ctx).Where("owner_user_id = ? OR owner_user_id IS NULL", p.UserID), supported.Default
	if agentID != "" {
		query, firstOf = query.Where("agent_id = ?", agentID), agentID
	}
	if _, err := s.first(ctx, p.UserID, p.UserID, firstOf); err != nil {
		return nil, err
	}
	var profiles []*models.Profile
	if err := query.Order("kind, initial DESC, created_at, id").Find(&profiles).Error; err != nil {
		return nil, err
	}
	all, err := s.accessTo(ctx, p, profiles...)
	return slices.DeleteFunc(all, func(access *Access) bool { return !access.visible }), err
}

// Filter keeps the profiles that meet every field that is set.
type Filter struct {
	OwnerUserID string
	Kind        models.ProfileKind
}

// All returns everyone's profiles, by id. For admins.
func (s *Service) All(ctx context.Context, p auth.Principal, filter Filter, request page.Request) (_ *page.Of[Access], err error) {
	defer fault.While("list everyone's profiles", &err)
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return nil, err
	}
	query := s.db.WithContext(ctx).Where(&models.Profile{Kind: filter.Kind})
	if filter.OwnerUserID != "" {
		query = query.Where("owner_user_id = ?", filter.OwnerUserID)
	}
	rows, err := page.Up(query, request, "id", func(row *models.Profile) string { return row.ID })
	if err != nil {
		return nil, err
	}
	nodes, err := s.accessTo(ctx, p, rows.Nodes...)
	return &page.Of[Access]{Nodes: nodes, PageInfo: rows.PageInfo}, err
}

var errNotFound = fault.ProfileNotFound.New("there is no such profile; use a profileId from agentProfiles")

// find loads a profile, whatever p's rights. A first Hermes profile has a
// well-known id, so naming it counts as its first use.
func (s *Service) find(ctx context.Context, p auth.Principal, profileID string) (*models.Profile, error) {
	if input.Text("profileId", profileID, 2*input.MaxName) != nil {
		return nil, errNotFound
	}
	db := s.db.WithContext(ctx)
	profile, err := take[models.Profile](db.Where("id = ?", profileID))
	if err != nil || profile != nil {
		return profile, err
	}
	if userID, ok := strings.CutSuffix(profileID, firstIDSuffix); ok {
		switch user, err := take[models.User](db.Where("id = ?", userID)); {
		case err != nil:
			return nil, err
		case user == nil:
		case userID == p.UserID || p.IsAdmin():
			return s.first(ctx, p.UserID, userID, supported.Default)
		default:
			return nil, errNotYours // as it will be once its owner has used it
		}
	}
	return nil, errNotFound
}

// take returns the row that a query finds, or nil.
func take[T any](query *gorm.DB) (*T, error) {
	var row T
	if err := query.Take(&row).Error; errors.Is(err, gorm.ErrRecordNotFound) {
		return nil, nil //nolint:nilnil // absence is an answer
	} else if err != nil {
		return nil, err
	}
	return &row, nil
}

func (s *Service) checkAgent(agentID string) error {
	if ids := s.agents.IDs(); !slices.Contains(ids, agentID) {
		return fault.NotFound.New("there is no agent %.60q; this server has %s", agentID, strings.Join(ids, ", "))
	}
	return nil
}

// homeOf gives each user, and each shared profile, a root of their own, because
// Hermes can search the sessions of any profile beside its own.
func (s *Service) homeOf(profile *models.Profile) hermes.Home {
	root := path.Join("shared", profile.IsolatedName)
	if profile.OwnerUserID != nil {
		root = path.Join("users", hermes.Key(*profile.OwnerUserID))
	}
	return hermes.Home{Store: s.store, Path: path.Join(root, hermes.Key(profile.AgentID), "profiles", profile.IsolatedName)}
}

// Home returns the folder of a profile that Authorize returned.
func (s *Service) Home(ctx context.Context, access *Access) (hermes.Home, error) {
	home := s.homeOf(&access.Profile)
	switch {
	case home.Exists():
		return home, nil
	case access.Initial:
		return home, s.createHome(ctx, &access.Profile)
	}
	return home, fault.Unavailable.New("the profile's files are missing from this server's data folder; ask its operator to restore them")
}
