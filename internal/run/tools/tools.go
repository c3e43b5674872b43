// Package tools serves the built-in skills over MCP, tool servers among them. Every call is a check, made as it happens.
package tools

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate"
	"github.com/gatehouse-agents/gatehouse/internal/toolserver/broker"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Session is what one agent's tools act on.
type Session struct {
	// Skills are the built-in skills whose tools are offered.
	Skills []string
	Roots  []policy.Root
	Pages  []models.Page
	// Web checks each request that it sends.
	Web http.RoundTripper
	// Check audits, and waits for a person if it must. Evaluate does neither.
	Check, Evaluate func(context.Context, gate.Input) (*models.Decision, error)
	// Apps has the tools of tool servers. It may be nil.
	Apps *broker.Agent

	running running
}

type tool struct {
	skill, name string
	add         func(*mcp.Server)
}

func define[In any](skill, name, description string, readOnly bool, call func(*Session, context.Context, In) (string, error)) tool {
	return tool{skill, name, func(to *mcp.Server) {
		mcp.AddTool(to, &mcp.Tool{Name: name, Description: description, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: readOnly}},
			func(ctx context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
				text, err := call(exchangeOf(ctx).session, ctx, in)
				if err != nil {
					return failure(ctx, err), nil, nil
				}
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
			})
	}}
}

// PageRead is the tool that reads an attached page.
const PageRead = "page_read"

var catalog = []tool{
	define("notes-read", "notes_list", "List a folder of the user's notes, or with no path, the folders that you may use.", true, (*Session).listNotes),
	define("notes-read", "notes_read", "Read a note, or any other text file, in the user's folders.", true, (*Session).readNote),
	define("notes-read", "notes_search", "Find the lines of the user's notes that hold some text, in any letter case.", true, (*Session).searchNotes),
	define("notes-write", "notes_create", "Create a note, and any folders above it. It never replaces a file.", false, (*Session).createNote),
	define("notes-write", "notes_edit", "Replace one passage of a note.", false, (*Session).editNote),
	define("page-context", PageRead, "Read a page or selection that the user attached to the prompt.", true, (*Session).readPage),
	define("web-fetch", "web_fetch", "Fetch a web page as text.", true, (*Session).fetch),
	define("permission", "permission", "Find out whether an action would be allowed, denied or put to a person, without doing it.", true, (*Session).evaluate),
}

func (s *Session) has(name string) bool {
	return slices.ContainsFunc(catalog, func(t tool) bool { return t.name == name && slices.Contains(s.Skills, t.skill) })
}

// Offered names the session's tools, without waiting for any tool server.
func (s *Session) Offered(ctx context.Context) (names []string, err error) {
	for _, t := range catalog {
		if s.has(t.name) {
			names = append(names, t.name)
		}
	}
	apps, err := s.appTools(ctx, broker.AnyAge)
	for _, t := range apps {
		names = append(names, t.Name)
	}
	return names, err
}

func (s *Session) appTools(ctx context.Context, maxAge time.Duration) ([]*mcp.Tool, error) {
	if s.Apps == nil {
		return nil, nil
	}
	return s.Apps.Tools(ctx, maxAge)
}

// require returns the decision if it allows, and otherwise the refusal.
func (s *Session) require(ctx context.Context, in gate.Input) (*models.Decision, error) {
	in.CallID = exchangeOf(ctx).callID
	decision, err := s.Check(ctx, in)
	return decision, Refusal(decision, err)
}

// Refusal returns nil only for a check that allowed.
func Refusal(decision *models.Decision, err error) error {
	if err == nil && decision.Result != policy.Allowed {
		return fault.Forbidden.New("denied: %s", decision.Reason)
	}
	return err
}
