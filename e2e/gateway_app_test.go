package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/MicahParks/keyfunc/v3"
	"github.com/golang-jwt/jwt/v5"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const (
	wikiToken  = "the-wikis-own-credential"
	wikiSchema = `{"type": "object", "required": ["id"], "properties": {"id": {"type": "integer"}, "text": {"type": "string"}, "draft": {"type": "boolean", "default": true}}}`
)

// wiki is a registered tool server, which keeps the calls that reach it.
type wiki struct {
	id, url string
	tools   *mcp.Server
	// hung has it take requests, and answer none.
	hung atomic.Bool
	over <-chan struct{}

	mu    sync.Mutex
	calls []*mcp.CallToolRequest
}

func newWiki(t testing.TB, admin *Client, name string, tools ...string) *wiki {
	w := &wiki{over: t.Context().Done(), tools: mcp.NewServer(&mcp.Implementation{Name: name}, nil)}
	for _, tool := range tools {
		w.define(tool, "Changes a page.")
	}
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return w.tools }, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
	server := httptest.NewServer(http.HandlerFunc(func(writer http.ResponseWriter, r *http.Request) {
		if w.hung.Load() {
			<-w.over
			return
		}
		handler.ServeHTTP(writer, r)
	}))
	t.Cleanup(server.Close)
	w.url, w.id = server.URL, registerTools(admin, name, server.URL)
	return w
}

func registerTools(admin *Client, name, url string) string {
	return admin.Do(`mutation($input: ToolServerCreateInput!) {toolServerCreate(input: $input) {id}}`, Vars{"input": Vars{"name": name, "url": url, "bearerToken": wikiToken}}).Get("id").Str
}

func (w *wiki) define(name, description string) {
	w.tools.AddTool(&mcp.Tool{Name: name, Description: description, InputSchema: json.RawMessage(wikiSchema)}, func(_ context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		w.mu.Lock()
		w.calls = append(w.calls, call)
		w.mu.Unlock()
		if name == "stall" {
			<-w.over
		}
		if name == "echo" {
			return &mcp.CallToolResult{StructuredContent: call.Params.Arguments}, nil
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "DONE " + name}}}, nil
	})
}

func (w *wiki) received() []*mcp.CallToolRequest {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.calls)
}

// assertedIn verifies a call's assertion as an app would, with the keys that a server publishes.
func assertedIn(t *testing.T, call *mcp.CallToolRequest, server *Server) jwt.MapClaims {
	keys, err := keyfunc.NewJWKSetJSON(json.RawMessage(server.Bearer("").Call("GET /.well-known/jwks.json", nil).Raw))
	require.NoError(t, err)
	claims := jwt.MapClaims{}
	token, err := jwt.ParseWithClaims(call.Extra.Header.Get("Gatehouse-Assertion"), claims, keys.Keyfunc, jwt.WithValidMethods([]string{"ES256"}), jwt.WithIssuer("gatehouse"))
	require.NoError(t, err)
	require.Equal(t, "gatehouse-assertion+jwt", token.Header["typ"])
	return claims
}

// postMCP sends one message as a client of the protocol's 2025 versions. It returns when the reply begins.
func postMCP(as *Client, path, message string, header ...string) *mcpReply {
	request, err := http.NewRequestWithContext(as.T.Context(), http.MethodPost, as.URL+path, strings.NewReader(message))
	require.NoError(as.T, err)
	for pair := range slices.Chunk(append(header, "Authorization", "Bearer "+as.Token, "Content-Type", "application/json", "Accept", "application/json, text/event-stream"), 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := (&http.Client{Timeout: Patience}).Do(request)
	require.NoError(as.T, err)
	as.T.Cleanup(func() { _ = response.Body.Close() })
	return &mcpReply{response, bufio.NewReader(response.Body), as.T}
}

func callOf(tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": %q, "arguments": %s}}`, tool, arguments)
}

func toolsAt(as *Client, path string) []string {
	return Strings(postMCP(as, path, `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`).answer().Get("result.tools.#.name"))
}

type mcpReply struct {
	*http.Response
	rest *bufio.Reader
	t    testing.TB
}

// awaitAsk reads a stream until it says that a person is asked, and returns that line.
func (r *mcpReply) awaitAsk() string {
	for {
		line, err := r.rest.ReadString('\n')
		require.NoError(r.t, err, line)
		if strings.Contains(line, "Waiting for a person") {
			return line
		}
	}
}

// answer returns the JSON-RPC response, from plain JSON or from a stream.
func (r *mcpReply) answer() gjson.Result {
	body, err := io.ReadAll(r.rest)
	require.NoError(r.t, err)
	for line := range strings.Lines(string(body)) {
		if message := gjson.Parse(strings.TrimPrefix(line, "data: ")); message.Get("id").Exists() {
			return message
		}
	}
	return gjson.Result{}
}

func (r *mcpReply) text() string { return r.answer().Get("result.content.0.text").Str }

// toolError requires one, and returns its text.
func (r *mcpReply) toolError() string {
	answer := r.answer()
	require.True(r.t, answer.Get("result.isError").Bool(), answer.Raw)
	return answer.Get("result.content.0.text").Str
}

func pendingRequests(owner *Client) []gjson.Result {
	return owner.Do(`{permissionRequests(status: PENDING) {nodes {id resource arguments}}}`, nil).Get("nodes").Array()
}

func onlyPending(owner *Client) string {
	pending := pendingRequests(owner)
	require.Len(owner.T, pending, 1)
	return pending[0].Get("id").Str
}

func awaitNonePending(owner *Client) {
	require.Eventually(owner.T, func() bool { return len(pendingRequests(owner)) == 0 }, Patience, Tick)
}
