// Package toolserver registers the MCP servers of host apps, pins their tools, and calls them.
package toolserver

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"sync"
	"time"

	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/idempotency"
	"github.com/gatehouse-agents/gatehouse/internal/toolserver/upstream"
	"github.com/gatehouse-agents/gatehouse/models"
)

// Service keeps the tool servers. Only admins manage them.
type Service struct {
	db        *postgres.DB
	snapshots *snapshot.Store
	// patience is how long a reading may hold up those who want a server's tools.
	patience time.Duration

	mu    sync.Mutex
	links map[string]*link // by server id
}

// New returns a Service, which connects to a server when it first needs to.
func New(db *postgres.DB, snapshots *snapshot.Store) *Service {
	return &Service{db: db, snapshots: snapshots, patience: 1500 * time.Millisecond, links: map[string]*link{}}
}

// CreateOnce registers a server under an idempotency key, which may be empty, and accepts its tools as they are.
func (s *Service) CreateOnce(ctx context.Context, p auth.Principal, key string, spec models.ToolServerCreateInput) (*models.ToolServer, error) {
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return nil, err
	}
	return idempotency.Creation[*models.ToolServer]{
		Action: "toolServer.create", Input: spec,
		Create: func(ctx context.Context) (*models.ToolServer, error) { return s.create(ctx, p, spec) },
		Recall: func(ids []string) (*models.ToolServer, error) { return s.show(ctx, ids[0]) },
	}.Once(ctx, s.db.DB, p, key)
}

func (s *Service) create(ctx context.Context, p auth.Principal, spec models.ToolServerCreateInput) (_ *models.ToolServer, err error) {
	defer fault.While("register a tool server", &err)
	server := &models.ToolServer{ID: models.NewID(), Name: spec.Name, URL: spec.URL, FingerprintKey: rand.Text()}
	change.Set(&server.BearerToken, spec.BearerToken)
	change.Set(&server.Description, spec.Description)
	if err := cmp.Or(checkName(server.Name), tidy(server)); err != nil {
		return nil, err
	}
	db := s.db.WithContext(ctx)
	if err := cmp.Or(checkRoom(db, server.Name), db.Raw("SELECT now()").Row().Scan(&server.ReadAt)); err != nil {
		return nil, err
	}
	client := upstream.New(server.URL, server.BearerToken, upstream.DefaultLimits)
	defer client.Close()
	listed, err := client.Tools(ctx)
	if err != nil {
		return nil, upstream.Reword(err, "the server was not registered, since its tools could not be read: %s")
	}
	tools, digests := merge(server.ID, nil, listed), map[string]*string{}
	for _, tool := range tools {
		if tool.Status() == models.ToolNew {
			tool.AcceptedDefinition, digests[tool.Name] = tool.Definition, tool.Digest()
		}
	}
	err = change.Global(ctx, s.db.DB, p.UserID, func(tx change.Tx) error {
		if err := checkRoom(tx.DB, server.Name); err != nil {
			return err
		}
		if err := tx.RecordAfter(tx.Create(server), "toolServer.create", server.ID, nil, server); err != nil {
			return err
		}
		if err := tx.RecordAfter(insert(tx.DB, tools), "toolServer.accept", server.ID, nil, digests); err != nil {
			return err
		}
		return approval.ForgetAllowsOf(tx, server.Name)
	})
	if err != nil {
		return nil, err
	}
	return s.show(ctx, server.ID)
}

// Update changes a server. Its tools stay pinned, so another app at a new URL has its own withheld.
func (s *Service) Update(ctx context.Context, p auth.Principal, update models.ToolServerUpdateInput) (*models.ToolServer, error) {
	moved := false
	err := s.edit(ctx, p, update.ID, func(tx change.Tx, server *models.ToolServer) error {
		before := *server
		change.Set(&server.URL, update.URL)
		change.Set(&server.BearerToken, update.BearerToken)
		change.Set(&server.Description, update.Description)
		if err := tidy(server); err != nil {
			return err
		}
		if before.HasBearerToken() && update.BearerToken == nil && !strings.EqualFold(server.Origin(), before.Origin()) {
			return fault.InvalidInput.New("the stored token is only for %s; give bearerToken again with the new URL, or empty text for none", before.Origin())
		}
		if moved = !sameEndpoint(server, &before); moved {
			server.ReadAt, server.LastError = time.Unix(0, 0), nil
		}
		return tx.RecordAfter(tx.Save(server), "toolServer.update", server.ID, before, server)
	})
	if err != nil {
		return nil, err
	}
	if moved {
		return s.Test(ctx, p, update.ID)
	}
	return s.show(ctx, update.ID)
}

// Delete removes a server with its switches. The allows remembered for it go too, or they would pass to a local server of its name.
func (s *Service) Delete(ctx context.Context, p auth.Principal, id string) (deleted *models.ToolServer, err error) {
	err = s.edit(ctx, p, id, func(tx change.Tx, server *models.ToolServer) error {
		deleted = server
		if err := cmp.Or(
			describe(tx.DB, server),
			tx.Delete(&models.BuiltinSkillPolicy{}, "skill_name = ?", server.Name).Error,
			tx.RecordAfter(tx.Delete(server), "toolServer.delete", id, server, nil),
		); err != nil {
			return err
		}
		// Users' rows are locked before their switches, as when they set one.
		return cmp.Or(approval.ForgetAllowsOf(tx, server.Name), tx.Delete(&models.BuiltinSkillSwitch{}, "skill_name = ?", id).Error)
	})
	return deleted, err
}

// Test reads a server's tools now. The server's LastError says why that failed.
func (s *Service) Test(ctx context.Context, p auth.Principal, id string) (_ *models.ToolServer, err error) {
	defer fault.While("test a tool server", &err)
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return nil, err
	}
	server, err := byID(s.db.WithContext(ctx), id)
	if err != nil {
		return nil, err
	}
	// An admin who leaves has not shown that the server is down.
	if err := s.read(context.WithoutCancel(ctx), s.linkTo(server), 0); err != nil {
		return nil, err
	}
	return s.show(ctx, id)
}

// Accept pins the definition with this digest, if it is still the tool's.
func (s *Service) Accept(ctx context.Context, p auth.Principal, id, toolName, digest string) (*models.ToolServer, error) {
	err := s.edit(ctx, p, id, func(tx change.Tx, server *models.ToolServer) error {
		tools, err := toolsOf(tx.DB, id)
		if err != nil {
			return err
		}
		switch tool := find(tools, toolName); {
		case tool == nil:
			return fault.NotFound.New("the tool server %s has no tool %.128q", server.Name, toolName)
		case tool.Definition == nil || *tool.Digest() != digest:
			return fault.Conflict.New("this digest is not that of the tool as the server now lists it; look at the tool again")
		case tool.Problem != nil:
			return fault.InvalidInput.New("the tool cannot be offered: %s", *tool.Problem)
		case tool.Status() == models.ToolAccepted:
			return nil
		default:
			accepted := models.ToolServerTool{Definition: tool.AcceptedDefinition}
			before, after := map[string]*string{toolName: accepted.Digest()}, map[string]*string{toolName: tool.Digest()}
			return tx.RecordAfter(tx.Model(tool).Update("accepted_definition", tool.Definition), "toolServer.accept", id, before, after)
		}
	})
	if err != nil {
		return nil, err
	}
	return s.show(ctx, id)
}

func (s *Service) edit(ctx context.Context, p auth.Principal, id string, apply func(change.Tx, *models.ToolServer) error) error {
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return err
	}
	return change.Global(ctx, s.db.DB, p.UserID, func(tx change.Tx) error {
		server, err := byID(tx.Clauses(clause.Locking{Strength: "UPDATE"}), id)
		if err != nil {
			return err
		}
		if err := tx.Model(server).Update("revision", server.Revision+1).Error; err != nil {
			return err
		}
		return apply(tx, server)
	})
}
