// Package toolperm keeps the tool permissions of callers, users and projects.
package toolperm

import (
	"cmp"
	"context"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/project"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Service reads and changes tool permissions.
type Service struct {
	db        *postgres.DB
	snapshots *snapshot.Store
	projects  *project.Service
}

// New returns a Service.
func New(db *postgres.DB, snapshots *snapshot.Store, projects *project.Service) *Service {
	return &Service{db: db, snapshots: snapshots, projects: projects}
}

// Kind is a kind of thing that has tool permissions.
type Kind string

// The kinds of subject.
const (
	OfCaller  Kind = "CALLER"
	OfUser    Kind = "USER"
	OfProject Kind = "PROJECT"
)

// Subject is whose permissions are meant.
type Subject struct {
	Kind Kind
	ID   string
}

// Permissions are one subject's. A caller's are what its owner and the admins both allow.
type Permissions struct {
	AllowUnlisted bool
	Actions       []*Action
	// Locked and UnlistedLocked are what an admin denied a caller.
	Locked         []string
	UnlistedLocked bool
}

// layers are a subject's stored permissions. Only a caller has the admins' beside its own.
type layers struct{ own, admin models.ToolPermissions }

func (l layers) show() *Permissions {
	own, admin := l.own.Policy(""), l.admin.Policy("")
	shown := &Permissions{AllowUnlisted: !own.DenyUnlisted && !admin.DenyUnlisted, UnlistedLocked: admin.DenyUnlisted}
	for _, name := range namesIn(own, admin) {
		_, ownListed := own.Actions[name]
		if _, adminListed := admin.Actions[name]; ownListed || adminListed {
			shown.Actions = append(shown.Actions, &Action{name, allows(own, name) && allows(admin, name)})
		}
		if !allows(admin, name) {
			shown.Locked = append(shown.Locked, name)
		}
	}
	return shown
}

// Get is for whoever may read the subject.
func (s *Service) Get(ctx context.Context, p auth.Principal, subject Subject) (*Permissions, error) {
	var err error
	switch subject.Kind {
	case OfCaller:
		_, err = s.readableCaller(ctx, p, subject.ID)
	case OfProject:
		_, err = s.projects.Get(ctx, p, subject.ID)
	default:
		err = p.RequireReader(subject.ID)
	}
	if err != nil {
		return nil, err
	}
	stored, err := load(s.db.WithContext(ctx), subject)
	if err != nil {
		return nil, err
	}
	return stored.show(), nil
}

func load(db *gorm.DB, subject Subject) (layers, error) {
	switch subject.Kind {
	case OfCaller:
		caller, err := postgres.ByID[models.Caller](db, "caller", subject.ID)
		if err != nil {
			return layers{}, err
		}
		return layers{caller.Tools, caller.AdminTools}, nil
	case OfUser:
		user, err := postgres.ByID[models.User](db, "user", subject.ID)
		if err != nil {
			return layers{}, err
		}
		return layers{own: user.Tools}, nil
	case OfProject:
		found, err := postgres.ByID[models.Project](db, "project", subject.ID)
		if err != nil {
			return layers{}, err
		}
		return layers{own: found.Tools}, nil
	}
	return layers{}, errKind
}

var errKind = fault.InvalidInput.New("the subject's kind must be CALLER, USER or PROJECT")

func (s *Service) readableCaller(ctx context.Context, p auth.Principal, id string) (*models.Caller, error) {
	if err := p.RequireRole(auth.RoleUser); err != nil {
		return nil, err
	}
	caller, err := postgres.ByID[models.Caller](s.db.WithContext(ctx), "caller", id)
	if err != nil {
		return nil, err
	}
	return caller, p.RequireReader(caller.OwnerUserID)
}

// Effective is whether a caller may use one action, and who says no.
type Effective struct {
	Name     string
	Allowed  bool
	DeniedBy []string
}

// Effective applies the same permissions that a check does.
func (s *Service) Effective(ctx context.Context, p auth.Principal, callerID, projectID string) (_ []*Effective, err error) {
	defer fault.While("work out a caller's tool permissions", &err)
	caller, err := s.readableCaller(ctx, p, callerID)
	if err := cmp.Or(err, input.Text("projectId", projectID, input.MaxName)); err != nil {
		return nil, err
	}
	view, err := s.snapshots.Current(ctx, caller.OwnerUserID)
	if err != nil {
		return nil, err
	}
	if caller = view.User.Callers[callerID]; caller == nil {
		return nil, errRevoked
	}
	if caller.ProjectID != "" && projectID != "" && projectID != caller.ProjectID {
		return nil, fault.Forbidden.New("this caller is bound to project %q, and cannot act in another", caller.ProjectID)
	}
	policies, err := view.ToolPolicies(caller, cmp.Or(caller.ProjectID, projectID))
	if err != nil {
		return nil, err
	}
	servers := policy.ToolPolicy{Actions: map[string]bool{}}
	for _, server := range view.Global.ToolServers {
		servers.Actions[server.ToolAction()] = true
	}
	var effective []*Effective
	for _, name := range namesIn(append(policies, servers)...) {
		var deniedBy []string
		for _, tools := range policies {
			if !allows(tools, name) {
				deniedBy = append(deniedBy, tools.Owner)
			}
		}
		effective = append(effective, &Effective{name, len(deniedBy) == 0, deniedBy})
	}
	return effective, nil
}

var errRevoked = fault.Conflict.New("this caller is revoked; register a new one")
