// Package tools serves the built-in skills over MCP. Every call is a check, made as it happens.
package tools

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/public"
	"github.com/gatehouse-agents/gatehouse/internal/gate"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const maxRequest = 4 << 20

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
}

type tool struct {
	skill, name string
	add         func(*mcp.Server, *Session)
}

var schemas = mcp.NewSchemaCache()

func define[In any](skill, name, description string, readOnly bool, call func(*Session, context.Context, In) (string, error)) tool {
	return tool{skill, name, func(to *mcp.Server, s *Session) {
		mcp.AddTool(to, &mcp.Tool{Name: name, Description: description, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: readOnly}},
			func(ctx context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
				text, err := call(s, ctx, in)
				if err != nil {
					return nil, nil, errors.New(public.Error(ctx, err).Message)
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

// Names lists the session's tools.
func (s *Session) Names() (names []string) {
	for _, t := range catalog {
		if slices.Contains(s.Skills, t.skill) {
			names = append(names, t.name)
		}
	}
	return names
}

func (s *Session) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s.server(r.Context()) }, &mcp.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, MaxRequestBodyBytes: maxRequest,
		// Every request has shown a bearer token, and may have come through a reverse proxy.
		DisableLocalhostProtection: true,
	}).ServeHTTP(w, r)
}

// server's calls end with ctx, which the SDK leaves to clients of its newest protocol.
func (s *Session) server(ctx context.Context) *mcp.Server {
	made := mcp.NewServer(&mcp.Implementation{Name: "gatehouse", Version: "1"}, &mcp.ServerOptions{
		SchemaCache:  schemas,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.CacheScope = "private" },
	})
	made.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(call context.Context, method string, request mcp.Request) (mcp.Result, error) {
			call, cancel := context.WithCancel(call)
			defer cancel()
			defer context.AfterFunc(ctx, cancel)()
			return next(call, method, request)
		}
	})
	for _, t := range catalog {
		if slices.Contains(s.Skills, t.skill) {
			t.add(made, s)
		}
	}
	return made
}

// require returns the decision if it allows, and otherwise the refusal.
func (s *Session) require(ctx context.Context, in gate.Input) (*models.Decision, error) {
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
