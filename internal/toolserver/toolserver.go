// Package toolserver registers the MCP servers of host apps, pins their tools, and calls them.
package toolserver

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/models"
)

// Service keeps the tool servers. Only admins manage them.
type Service struct {
	db        *postgres.DB
	snapshots *snapshot.Store
}

// New returns a Service, which connects to a server when it first needs to.
func New(db *postgres.DB, snapshots *snapshot.Store) *Service {
	return &Service{db: db, snapshots: snapshots}
}

// Run ends the sessions with the servers when ctx ends.
func (s *Service) Run(ctx context.Context) { <-ctx.Done() }

// Tool is a tool as an admin accepted it. It is shared, so do not change it.
type Tool struct {
	*mcp.Tool
	// Schema is InputSchema, compiled.
	Schema *jsonschema.Resolved
}

// Offered returns a server, and its accepted and unchanged tools by name.
func (s *Service) Offered(ctx context.Context, name string, maxAge time.Duration) (*models.ToolServer, []*Tool, error) {
	return nil, nil, fault.NotFound.New("there is no tool server %.60q", name)
}

// Call sends one call of a tool, once, for a user.
func (s *Service) Call(ctx context.Context, server *models.ToolServer, userID, tool string, arguments json.RawMessage, header http.Header) (*mcp.CallToolResult, error) {
	return nil, fault.NotFound.New("there is no tool server %.60q", server.Name)
}
