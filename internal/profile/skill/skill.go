// Package skill lists and switches skills: the server's built-in ones, whose
// switches are rows, and those of a Hermes profile, whose switches are in its files.
package skill

import (
	"context"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/profile"
)

// Kind says who provides a skill.
type Kind string

// The kinds of skill that can be switched. Any other is a driver's SkillKind.
const (
	KindBuiltin Kind = "MNOTE_BUILTIN"
	KindHermes  Kind = "HERMES_PROFILE"
)

// Scope says where a skill's switch is stored.
type Scope string

// A switch follows its user or its profile.
const (
	ScopeUser    Scope = "USER"
	ScopeProfile Scope = "PROFILE"
)

// Lock says why a user cannot switch a skill.
type Lock string

// The reasons for a lock.
const (
	LockReadOnlyProfile Lock = "READ_ONLY_PROFILE"
	LockTurnedOffForAll Lock = "TURNED_OFF_FOR_ALL"
	LockRequiredByAgent Lock = "REQUIRED_BY_AGENT"
	LockManagedByAgent  Lock = "MANAGED_BY_AGENT"
	LockReadOnlyRole    Lock = "READ_ONLY_ROLE"
)

// Skill is a skill as one user sees it.
type Skill struct {
	Name        string
	Description string
	Category    *string
	Kind        Kind
	Enabled     bool
	Lock        *Lock
}

// Builtin reports whether the server provides the skill.
func (s *Skill) Builtin() bool { return s.Kind == KindBuiltin }

// Configurable reports whether the user can switch the skill.
func (s *Skill) Configurable() bool { return s.Lock == nil }

// ConfigScope says where the skill's switch is stored.
func (s *Skill) ConfigScope() Scope {
	if s.Builtin() {
		return ScopeUser
	}
	return ScopeProfile
}

// Service lists and changes skills.
type Service struct {
	db        *postgres.DB
	snapshots *snapshot.Store
	profiles  *profile.Service
	agents    *agent.Registry
}

// New returns a Service.
func New(db *postgres.DB, snapshots *snapshot.Store, profiles *profile.Service, agents *agent.Registry) *Service {
	return &Service{db: db, snapshots: snapshots, profiles: profiles, agents: agents}
}

// List returns the built-in skills, then those of the profile if one is named.
func (s *Service) List(ctx context.Context, p auth.Principal, profileID *string) ([]*Skill, error) {
	skills, err := s.builtins(ctx, p)
	if err != nil || profileID == nil {
		return skills, err
	}
	access, err := s.profiles.Authorize(ctx, p, *profileID, profile.See)
	if err != nil {
		return nil, err
	}
	var own []*Skill
	switch traits := s.agents.Traits(access.AgentID); {
	case traits.Editable:
		own, err = s.ofHermes(ctx, p, access)
	case traits.SkillKind != "":
		own, err = s.managed(ctx, access, Kind(traits.SkillKind))
	}
	return append(skills, own...), err
}
