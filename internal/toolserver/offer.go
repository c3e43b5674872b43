package toolserver

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/toolserver/upstream"
	"github.com/gatehouse-agents/gatehouse/models"
)

// catalog is a server's accepted and unchanged tools at one revision, by name.
type catalog struct {
	server *models.ToolServer
	tools  []*Tool
}

func (c *catalog) tool(name string) *Tool {
	if c == nil {
		return nil
	}
	if i, found := slices.BinarySearchFunc(c.tools, name, func(t *Tool, name string) int { return strings.Compare(t.Name, name) }); found {
		return c.tools[i]
	}
	return nil
}

// Offered returns a server and its accepted and unchanged tools, as of the snapshot in memory.
// It first reads them again if the last reading is older than maxAge. If that fails or is slow, or ctx ends, the last one holds.
func (s *Service) Offered(ctx context.Context, name string, maxAge time.Duration) (*models.ToolServer, []*Tool, error) {
	l, offered, err := s.lookUp(ctx, name)
	if err == nil && s.refresh(ctx, l, maxAge) {
		_, offered, err = s.lookUp(context.WithoutCancel(ctx), name)
	}
	if err != nil {
		return nil, nil, err
	}
	return offered.server, offered.tools, nil
}

// Call sends one call for a user, once, if a recent reading shows the tool as Offered gave it with server. The check is the caller's to make.
func (s *Service) Call(ctx context.Context, server *models.ToolServer, userID, tool string, arguments json.RawMessage, header http.Header) (*mcp.CallToolResult, error) {
	failed := func(err error) error {
		if ctx.Err() != nil {
			return upstream.Reword(err, "the call to the tool server %s was cut short: %s", server.Name)
		}
		return upstream.Reword(err, "the tool server %s failed: %s", server.Name)
	}
	var now *catalog
	l, _, err := s.lookUp(ctx, server.Name)
	if err == nil {
		if err = failed(s.vouch(ctx, l)); err == nil {
			l, now, err = s.lookUp(ctx, server.Name)
		}
	}
	if err != nil {
		return nil, upstream.Reword(err, "%s. The call did not run")
	}
	pinned := now.tool(tool)
	if now.server.ID != server.ID || pinned == nil || pinned.since > server.Revision {
		return nil, fault.Conflict.New("the tool has changed or gone; list the tools again. The call did not run")
	}
	result, err := l.clientFor(now.server).Call(ctx, userID, pinned.Tool, arguments, header)
	return result, failed(err)
}

// lookUp makes no query while the server stays at one revision.
func (s *Service) lookUp(ctx context.Context, name string) (_ *link, _ *catalog, err error) {
	defer fault.While("load a tool server's tools", &err)
	global, err := s.snapshots.CachedGlobal(ctx)
	if err == nil && !global.HasToolServer(name) {
		global, err = s.snapshots.CurrentGlobal(ctx)
	}
	if err != nil {
		return nil, nil, err
	}
	server := global.ToolServers[name]
	if server == nil {
		return nil, nil, fault.NotFound.New("there is no tool server %.60q", name)
	}
	l := s.linkTo(server)
	l.mu.Lock()
	held := l.catalog
	l.mu.Unlock()
	if held != nil && held.server.Revision == server.Revision {
		return l, held, nil
	}
	loaded, err, _ := l.loading.Do(strconv.FormatInt(server.Revision, 10), func() (any, error) {
		return s.load(context.WithoutCancel(ctx), l, server, held)
	})
	if err != nil {
		return nil, nil, err
	}
	return l, loaded.(*catalog), nil
}

func (s *Service) load(ctx context.Context, l *link, server *models.ToolServer, earlier *catalog) (*catalog, error) {
	rows, err := toolsOf(s.db.WithContext(ctx), server.ID)
	if err != nil {
		return nil, err
	}
	loaded := &catalog{server: server}
	for _, row := range rows {
		if row.Status() != models.ToolAccepted {
			continue
		}
		if same := earlier.tool(row.Name); same != nil && same.definition == *row.Definition && same.since <= server.Revision {
			loaded.tools = append(loaded.tools, same)
		} else if tool, err := compile(row.Name, *row.Definition); err == nil {
			tool.since = server.Revision
			loaded.tools = append(loaded.tools, tool)
		} else {
			slog.Warn("an accepted tool can no longer be offered", "function", server.Function(row.Name), "error", err)
		}
	}
	l.clientFor(server)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.catalog = loaded
	return loaded, nil
}
