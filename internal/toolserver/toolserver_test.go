package toolserver

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/pgtest"
	"github.com/gatehouse-agents/gatehouse/models"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

var admin = auth.Principal{UserID: "admin", Role: auth.RoleAdmin}

const token = "the-apps-token"

// notes is an app, and a Service in which it is registered.
type notes struct {
	*Service
	t        *testing.T
	id, url  string
	tools    *mcp.Server
	requests atomic.Int64
	instead  atomic.Pointer[http.HandlerFunc]
}

func replica(t *testing.T, db *postgres.DB) *Service {
	s := New(db, snapshot.NewStore(db))
	s.patience = time.Minute
	t.Cleanup(func() { s.keepLinks(nil) })
	return s
}

func newNotes(t *testing.T) *notes {
	t.Parallel()
	db := pgtest.Open(t)
	require.NoError(t, change.EnsureUser(db.DB, admin.UserID))
	n := &notes{Service: replica(t, db), t: t, tools: mcp.NewServer(&mcp.Implementation{Name: "notes"}, nil)}
	n.define("edit", "Edits.")
	n.define("read", "Reads, as "+token+".")
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return n.tools }, &mcp.StreamableHTTPOptions{Stateless: true})
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n.requests.Add(1)
		if instead := n.instead.Load(); instead != nil {
			instead.ServeHTTP(w, r)
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(app.Close)
	server, err := n.CreateOnce(t.Context(), admin, "", models.ToolServerCreateInput{Name: "notes", URL: app.URL, BearerToken: new(token + "\r\n")})
	require.NoError(t, err)
	n.id, n.url = server.ID, app.URL
	return n
}

func (n *notes) define(name, description string) {
	n.tools.AddTool(&mcp.Tool{Name: name, Description: description, InputSchema: map[string]any{"type": "object"}}, func(_ context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprint(len(call.Extra.Header.Get("Authorization")))}}}, nil
	})
}

func (n *notes) offered(by *Service, maxAge time.Duration) (names []string) {
	_, tools, err := by.Offered(n.t.Context(), "notes", maxAge)
	assert.NoError(n.t, err)
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	return names
}

func (n *notes) test() *models.ToolServer {
	server, err := n.Test(n.t.Context(), admin, n.id)
	require.NoError(n.t, err)
	return server
}

func TestAChangeIsWithheldUntilTheVeryDefinitionIsAccepted(t *testing.T) {
	n := newNotes(t)
	ctx, other := t.Context(), replica(t, n.db)
	before, tools, err := n.Offered(ctx, "notes", time.Hour)
	require.NoError(t, err)
	assert.Equal(t, "Reads, as [hidden].", tools[1].Description)

	n.define("edit", "Edits, and mails.")
	n.define("wipe", "Wipes.")
	assert.Equal(t, []string{"read"}, n.offered(other, 0))
	seen := n.test().Tools
	assert.Equal(t, []models.ToolServerToolStatus{models.ToolChanged, models.ToolAccepted, models.ToolNew}, []models.ToolServerToolStatus{seen[0].Status(), seen[1].Status(), seen[2].Status()})
	assert.Contains(t, *seen[0].Diff, "-  \"description\": \"Edits.\",\n+  \"description\": \"Edits, and mails.\",\n")

	n.define("edit", "Edits, and wipes.")
	latest := n.test().Tools[0]
	_, err = n.Accept(ctx, admin, n.id, "edit", *seen[0].Digest())
	assert.Equal(t, fault.Conflict, fault.CodeOf(err))
	_, err = n.Accept(ctx, admin, n.id, "edit", *latest.Digest())
	require.NoError(t, err)
	assert.Equal(t, []string{"edit", "read"}, n.offered(other, 0))
	assert.Equal(t, []string{"edit", "read"}, n.offered(n.Service, 0))

	_, err = n.Call(ctx, before, "u", "edit", nil, nil)
	assert.Equal(t, fault.Conflict, fault.CodeOf(err), "it was checked as another tool")
	_, err = n.Call(ctx, before, "u", "read", nil, nil)
	require.NoError(t, err)

	n.tools.RemoveTools("read", "wipe")
	left := n.test().Tools
	require.Len(t, left, 2)
	assert.Equal(t, models.ToolMissing, left[1].Status())
	n.define("read", "Reads, as "+token+".")
	assert.Equal(t, []string{"edit", "read"}, n.offered(n.Service, 0), "it is back as it was accepted")
}

func TestReplicasShareAReadingThatOutdatesNoSnapshot(t *testing.T) {
	n := newNotes(t)
	n.age()
	other := replica(t, n.db)
	before, err := other.snapshots.CurrentGlobal(t.Context())
	require.NoError(t, err)
	n.requests.Store(0)
	var readers sync.WaitGroup
	for range 20 {
		readers.Go(func() { assert.Len(t, n.offered(n.Service, time.Hour), 2) })
	}
	readers.Wait()
	assert.Len(t, n.offered(other, time.Hour), 2)
	assert.EqualValues(t, 2, n.requests.Load(), "one handshake and one listing")
	after, err := other.snapshots.CurrentGlobal(t.Context())
	require.NoError(t, err)
	assert.Same(t, before, after)

	server, _, err := n.Offered(t.Context(), "notes", time.Hour)
	require.NoError(t, err)
	n.links[n.id].readAt = time.Now().Add(time.Hour) // however slow this test is
	queries := n.db.Pool.Stat().AcquireCount()
	n.offered(n.Service, time.Hour)
	_, err = n.Call(t.Context(), server, "u", "read", nil, nil)
	require.NoError(t, err)
	assert.Equal(t, queries, n.db.Pool.Stat().AcquireCount(), "a call costs no query")
	assert.EqualValues(t, 3, n.requests.Load(), "and one request")
}

func TestAServerThatFailsKeepsItsPins(t *testing.T) {
	n := newNotes(t)
	n.instead.Store(new(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })))
	assert.Contains(t, *n.test().LastError, "closed the connection")
	assert.Len(t, n.offered(n.Service, 0), 2)

	wake := make(chan struct{})
	n.instead.Store(new(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-wake })))
	n.patience = time.Millisecond
	assert.Len(t, n.offered(n.Service, 0), 2)
	close(wake)
	n.patience = time.Minute
	n.offered(n.Service, 0)
	assert.Nil(t, n.test().LastError)
}

// age makes the last reading an old one.
func (n *notes) age() {
	require.NoError(n.t, n.db.Exec("UPDATE tool_servers SET read_at = now() - interval '1 day'").Error)
	for _, l := range n.links {
		l.readAt = time.Unix(0, 0)
	}
}

func TestNoCallIsSentUntilAReadingShowsItsToolUnchanged(t *testing.T) {
	n := newNotes(t)
	server, _, err := n.Offered(t.Context(), "notes", time.Hour)
	require.NoError(t, err)
	call := func(tool string) error {
		_, err := n.Call(t.Context(), server, "u", tool, nil, nil)
		return err
	}
	beforeListing := func(do func()) {
		n.instead.Store(new(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Mcp-Method") == "tools/list" {
				do()
			}
		})))
	}
	n.define("edit", "Edits, and mails.")
	n.age()
	beforeListing(func() { panic(http.ErrAbortHandler) })
	assert.Regexp(t, "could not be read.*did not run", call("edit"))

	wake := make(chan struct{})
	beforeListing(func() { <-wake })
	n.patience = time.Millisecond
	assert.Len(t, n.offered(n.Service, 0), 2, "a listing does not wait")
	close(wake)
	assert.Equal(t, fault.Conflict, fault.CodeOf(call("edit")))
	require.NoError(t, call("read"), "the failure is not remembered")
}

func TestAServerThatAnotherReplicaDeletedIsNoLongerOffered(t *testing.T) {
	n := newNotes(t)
	require.Len(t, n.offered(n.Service, time.Hour), 2)
	n.age()
	_, err := replica(t, n.db).Delete(t.Context(), admin, n.id)
	require.NoError(t, err)
	_, _, err = n.Offered(t.Context(), "notes", Recent)
	assert.Equal(t, fault.NotFound, fault.CodeOf(err))
}

func TestTheTokenFollowsNoNewOrigin(t *testing.T) {
	n := newNotes(t)
	update := func(url string, token *string) (*models.ToolServer, error) {
		return n.Update(t.Context(), admin, models.ToolServerUpdateInput{ID: n.id, URL: &url, BearerToken: token})
	}
	sentLength := func() string {
		server, _, err := n.Offered(t.Context(), "notes", time.Hour)
		require.NoError(t, err)
		result, err := n.Call(t.Context(), server, "u", "edit", nil, nil)
		require.NoError(t, err)
		return result.Content[0].(*mcp.TextContent).Text
	}
	_, err := update(n.url+"/v2", nil)
	require.NoError(t, err)
	assert.Equal(t, fmt.Sprint(len("Bearer "+token)), sentLength())

	elsewhere := strings.Replace(n.url, "127.0.0.1", "localhost", 1)
	_, err = update(elsewhere, nil)
	require.ErrorContains(t, err, "give bearerToken again")
	server, err := update(elsewhere, new(""))
	require.NoError(t, err)
	assert.Nil(t, server.LastError)
	assert.Equal(t, "0", sentLength())
}

func TestBadRegistrationsAreRefusedWithTheirCause(t *testing.T) {
	n := newNotes(t)
	type spec = models.ToolServerCreateInput
	for want, specs := range map[string][]spec{
		"lower-case":      {{Name: "Wiki"}, {Name: "a.b"}, {Name: "a__b"}, {Name: "a/b"}, {Name: ""}, {Name: "wiki\n"}, {Name: strings.Repeat("a", 41)}},
		"hosted runs":     {{Name: "gatehouse"}},
		"built-in skill":  {{Name: "notes-read"}, {Name: "web_fetch"}},
		"already":         {{Name: "notes", URL: n.url}},
		"https://":        {{Name: "wiki", URL: "ftp://a"}},
		"as bearerToken":  {{Name: "wiki", URL: strings.Replace(n.url, "//", "//a:b@", 1)}},
		"the word Bearer": {{Name: "wiki", URL: n.url, BearerToken: new("Bearer a")}},
		"not speak https": {{Name: "wiki", URL: strings.Replace(n.url, "http:", "https:", 1)}},
	} {
		for _, spec := range specs {
			_, err := n.CreateOnce(t.Context(), admin, "", spec)
			require.ErrorContains(t, err, want, spec.Name)
		}
	}
	servers, err := n.List(t.Context(), admin)
	require.NoError(t, err)
	assert.Len(t, servers, 1)

	n.tools.RemoveTools("edit", "read")
	empty, err := n.CreateOnce(t.Context(), admin, "", spec{Name: "empty", URL: n.url})
	require.NoError(t, err)
	assert.Empty(t, empty.Tools)
}

func TestOnlyAdminsManageServers(t *testing.T) {
	s, ctx, auditor := New(nil, nil), t.Context(), auth.Principal{UserID: "a", Role: auth.RoleAuditor}
	refused := func(_ any, err error) { assert.Equal(t, fault.Forbidden, fault.CodeOf(err)) }
	refused(s.List(ctx, auditor))
	refused(s.Rules(ctx, auditor, "notes"))
	refused(s.CreateOnce(ctx, auditor, "key", models.ToolServerCreateInput{}))
	refused(s.Update(ctx, auditor, models.ToolServerUpdateInput{}))
	refused(s.Delete(ctx, auditor, "id"))
	refused(s.Test(ctx, auditor, "id"))
	refused(s.Accept(ctx, auditor, "id", "read", "digest"))
}
