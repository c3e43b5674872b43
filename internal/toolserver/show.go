package toolserver

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"github.com/tidwall/gjson"
	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/rules"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// List returns every server with its tools, as they were last read.
func (s *Service) List(ctx context.Context, p auth.Principal) (servers []*models.ToolServer, err error) {
	defer fault.While("list the tool servers", &err)
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return nil, err
	}
	db := s.db.WithContext(ctx)
	if err := db.Order("id").Find(&servers).Error; err != nil {
		return nil, err
	}
	return servers, describe(db, servers...)
}

// Rules returns those that would meet the tools of a server of this name.
func (s *Service) Rules(ctx context.Context, p auth.Principal, name string) (_ []*models.ACLRule, err error) {
	defer fault.While("find a tool server's rules", &err)
	if err := cmp.Or(p.RequireRole(auth.RoleAdmin), checkName(name)); err != nil {
		return nil, err
	}
	all, err := functionRules(s.db.WithContext(ctx))
	return meeting(all, name), err
}

func (s *Service) show(ctx context.Context, id string) (_ *models.ToolServer, err error) {
	defer fault.While("read a tool server", &err)
	db := s.db.WithContext(ctx)
	server, err := byID(db, id)
	if err != nil {
		return nil, err
	}
	return server, describe(db, server)
}

func byID(db *gorm.DB, id string) (*models.ToolServer, error) {
	return postgres.ByID[models.ToolServer](db, "tool server", id)
}

func toolsOf(db *gorm.DB, serverID string) (tools []*models.ToolServerTool, err error) {
	err = db.Order("name").Find(&tools, "server_id = ?", serverID).Error
	return tools, err
}

// describe adds what only admins see.
func describe(db *gorm.DB, servers ...*models.ToolServer) error {
	all, err := functionRules(db)
	if err != nil {
		return err
	}
	for _, server := range servers {
		if server.Tools, err = toolsOf(db, server.ID); err != nil {
			return err
		}
		server.Rules = meeting(all, server.Name)
		for _, tool := range server.Tools {
			definition := gjson.Parse(*cmp.Or(tool.Definition, tool.AcceptedDefinition))
			tool.Function, tool.Description = server.Function(tool.Name), definition.Get("description").Str
			tool.Title = cmp.Or(definition.Get("title").Str, definition.Get("annotations.title").Str)
			tool.ReadOnlyHint = definition.Get("annotations.readOnlyHint").Type == gjson.True
			if diff := udiff.Unified("accepted", "listed", text(tool.AcceptedDefinition), text(tool.Definition)); diff != "" {
				tool.Diff = &diff
			}
		}
	}
	return nil
}

func text(definition *string) string { return *cmp.Or(definition, new("")) }

func functionRules(db *gorm.DB) (found []*models.ACLRule, err error) {
	err = rules.WithHits(db).Order("position").Find(&found, "permission_type = ? AND (expires_at IS NULL OR expires_at > ?)", policy.Function, time.Now()).Error
	return found, err
}

func meeting(all []*models.ACLRule, name string) []*models.ACLRule {
	return slices.DeleteFunc(slices.Clone(all), func(rule *models.ACLRule) bool {
		return !policy.Prefix{Type: rule.PermissionType, Prefix: rule.ResourcePrefix}.Meets(name, rule.Result)
	})
}
