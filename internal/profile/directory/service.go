// Package directory keeps the grants of folders, which are the only source of a run's roots.
package directory

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/internal/safefs"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Service keeps directory grants.
type Service struct {
	db          *postgres.DB
	snapshots   *snapshot.Store
	dataDir     string
	templateDir string
}

// New returns a Service that grants nothing in dataDir but workspaces,
// and no writing in templateDir, which may be empty.
func New(db *postgres.DB, snapshots *snapshot.Store, dataDir, templateDir string) (*Service, error) {
	s := &Service{db: db, snapshots: snapshots}
	var err error
	if s.dataDir, err = realPath(dataDir); err != nil {
		return nil, fmt.Errorf("the data folder: %w", err)
	}
	if templateDir != "" {
		if s.templateDir, err = realPath(templateDir); err != nil {
			return nil, fmt.Errorf("--hermes-template: %w", err)
		}
	}
	return s, nil
}

// List returns a user's grants that have not expired, the workspace first. Only admins may name another user.
func (s *Service) List(ctx context.Context, p auth.Principal, userID string) (_ []*models.DirectoryGrant, err error) {
	defer fault.While("list directory grants", &err)
	role := auth.RoleAdmin
	if userID == "" || userID == p.UserID {
		role, userID = auth.RoleUser, p.UserID
	}
	if err := p.RequireRole(role); err != nil {
		return nil, err
	}
	if err := input.UserID(userID); err != nil {
		return nil, err
	}
	view, err := s.snapshots.Current(ctx, userID)
	if err != nil {
		return nil, err
	}
	workspace := s.workspaceOf(userID)
	if err := os.MkdirAll(workspace, 0o700); err != nil {
		return nil, err
	}
	if grants := view.User.LiveDirectories(time.Now()); len(grants) > 0 && grants[0].Workspace && grants[0].Path == workspace {
		return grants, nil
	}
	if err := s.grantWorkspace(ctx, p.UserID, userID, workspace); err != nil {
		return nil, err
	}
	if view, err = s.snapshots.Current(ctx, userID); err != nil {
		return nil, err
	}
	return view.User.LiveDirectories(time.Now()), nil
}

func (s *Service) workspaceOf(userID string) string {
	return filepath.Join(s.dataDir, "workspaces", hermes.Key(userID))
}

// grantWorkspace also follows a data folder that has moved.
func (s *Service) grantWorkspace(ctx context.Context, actorUserID, userID, path string) error {
	return change.ForUser(ctx, s.db.DB, actorUserID, userID, func(tx change.Tx) error {
		return tx.Exec(`INSERT INTO directory_grants (id, user_id, path, access, workspace) VALUES (?, ?, ?, ?, true)
			ON CONFLICT (user_id) WHERE workspace DO UPDATE SET path = excluded.path`, models.NewID(), userID, path, policy.Write).Error
	})
}

// Usable returns the grants that a run of p's may have now: those of List that Open accepts.
func (s *Service) Usable(ctx context.Context, p auth.Principal) ([]*models.DirectoryGrant, error) {
	grants, err := s.List(ctx, p, p.UserID)
	return slices.DeleteFunc(grants, func(grant *models.DirectoryGrant) bool {
		root, err := s.Open(grant)
		return err != nil || root.Close() != nil
	}), err
}

// Open opens a granted folder. It refuses one that has since become a link,
// which an agent can do from a grant above it, or come to overlap the data folder.
func (s *Service) Open(grant *models.DirectoryGrant) (*os.Root, error) {
	if !grant.Workspace {
		if err := s.checkOverlap(grant.Path, grant.Access); err != nil {
			return nil, err
		}
	}
	return safefs.OpenRoot("/", grant.Path)
}
