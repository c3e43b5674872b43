package upstream

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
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
	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

const token, inURL = "app/token+1234", "url-secret-5678"

var (
	object = json.RawMessage(`{"type":"object"}`)
	echo   = &mcp.Tool{Name: "echo", InputSchema: object}
	routed = &mcp.Tool{Name: "routed", InputSchema: json.RawMessage(`{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"}}}`)}
)

// app is the SDK's server, behind a handler that counts requests and can answer in its place.
type app struct {
	*httptest.Server
	options mcp.StreamableHTTPOptions
	handler atomic.Pointer[mcp.StreamableHTTPHandler]
	instead func(w http.ResponseWriter, r *http.Request, message gjson.Result) bool

	mu   sync.Mutex
	seen map[string]int
}

func newApp(t *testing.T, options mcp.StreamableHTTPOptions) *app {
	a := &app{options: options, seen: map[string]int{}}
	a.forget()
	a.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		message := gjson.ParseBytes(body)
		a.mu.Lock()
		a.seen[message.Get("method").Str]++
		a.mu.Unlock()
		assert.Equal(t, "Bearer "+token, r.Header.Get("Authorization"))
		assert.True(t, r.Header.Get("Mcp-Protocol-Version") != "" || r.Header.Get("Mcp-Session-Id") == "")
		assert.True(t, r.Header.Get("Who") == "" || message.Get("method").Str == "tools/call")
		assert.NotRegexp(t, "sampling|elicitation|roots", string(body))
		if a.instead == nil || !a.instead(w, r, message) {
			a.handler.Load().ServeHTTP(w, r)
		}
	}))
	t.Cleanup(a.Close)
	return a
}

// forget loses the sessions, as a restart does.
func (a *app) forget() {
	server := mcp.NewServer(&mcp.Implementation{Name: "app"}, &mcp.ServerOptions{PageSize: 1})
	for _, tool := range []*mcp.Tool{echo, routed} {
		server.AddTool(tool, func(_ context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: call.Extra.Header.Get("Who")}}, StructuredContent: call.Params.Arguments}, nil
		})
	}
	a.handler.Store(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &a.options))
}

func (a *app) count(method string) int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.seen[method]
}

func (a *app) client(t *testing.T, limits Limits) *Client {
	client := New(a.URL+"/mcp?key="+inURL, token, limits)
	t.Cleanup(client.Close)
	return client
}

func reply(w http.ResponseWriter, to gjson.Result, rest string) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,%s}`, to.Get("id").Raw, rest)
}

func TestEveryKindOfServerIsListedAndCalled(t *testing.T) {
	for name, options := range map[string]mcp.StreamableHTTPOptions{
		"stateful SSE": {}, "stateful JSON": {JSONResponse: true}, "stateless SSE": {Stateless: true}, "stateless JSON": {Stateless: true, JSONResponse: true},
	} {
		t.Run(name, func(t *testing.T) {
			a := newApp(t, options)
			client := a.client(t, DefaultLimits)
			_, err := client.Call(t.Context(), "u", routed, json.RawMessage(`{"region":"eu"}`), nil)
			require.NoError(t, err, "an argument that must also be a header")
			tools, err := client.Tools(t.Context())
			require.NoError(t, err)
			require.Len(t, tools, 2)
			assert.Equal(t, 1, a.count("server/discover"), "one session serves all")

			var calls sync.WaitGroup
			for i := range 40 {
				calls.Go(func() {
					who, arguments := fmt.Sprint("user", i), json.RawMessage(fmt.Sprintf(`{"z":%d,"a":9007199254740993,"b":"<é>"}`, i))
					result, err := client.Call(t.Context(), "u", echo, arguments, http.Header{"Who": {who}})
					if assert.NoError(t, err) {
						assert.Equal(t, who, result.Content[0].(*mcp.TextContent).Text)
						assert.Contains(t, string(result.StructuredContent.(json.RawMessage)), fmt.Sprintf(`{"z":%d,"a":9007199254740993,`, i))
					}
				})
			}
			calls.Wait()
			assert.Equal(t, 41, a.count("tools/call"))
			assert.LessOrEqual(t, a.count("server/discover"), DefaultLimits.CallsPerUser)
		})
	}
}

func TestALostSessionIsReplacedBeforeACallIsSent(t *testing.T) {
	a := newApp(t, mcp.StreamableHTTPOptions{})
	client := a.client(t, DefaultLimits)
	call := func() error {
		_, err := client.Call(t.Context(), "u", echo, nil, nil)
		return err
	}
	require.NoError(t, call())

	a.forget()
	before := client.pool.doubts.Load()
	a.CloseClientConnections()
	require.Eventually(t, func() bool { return client.pool.doubts.Load() > before }, 10*time.Second, time.Millisecond)
	require.NoError(t, call(), "after a restart")

	a.forget()
	client.pool.idle[0].usedAt = time.Now().Add(-trustedIdle)
	require.NoError(t, call(), "after a while")

	a.forget()
	_, err := client.Tools(t.Context())
	require.NoError(t, err)

	a.forget()
	client.pool.idle[0].usedAt, client.pool.idle[0].doubts = time.Now().Add(time.Hour), client.pool.doubts.Load()
	if err := call(); err != nil { // A connection that closes just now still raises a doubt.
		require.ErrorContains(t, err, "did not run")
	}
	require.NoError(t, call())
	assert.Equal(t, 5, a.count("tools/call"))
}

type answer func(http.ResponseWriter, *http.Request, gjson.Result)

func with(rest string) answer {
	return func(w http.ResponseWriter, _ *http.Request, to gjson.Result) { reply(w, to, rest) }
}

func raw(status int, contentType, body string) answer {
	return func(w http.ResponseWriter, _ *http.Request, _ gjson.Result) {
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func (a *app) answerOnce(method string, how answer) {
	var used atomic.Bool
	a.instead = func(w http.ResponseWriter, r *http.Request, message gjson.Result) bool {
		if message.Get("method").Str != method || used.Swap(true) {
			return false
		}
		how(w, r, message)
		return true
	}
}

func TestAFailedCallIsExplainedAndNeverSentAgain(t *testing.T) {
	const mayHave, didNot, nonsense, asJSON, asSSE = ".*may have run", ".*did not run", "not valid MCP", "application/json", "text/event-stream"
	for name, c := range map[string]struct {
		answer answer
		want   string
	}{
		"hangs up":     {func(http.ResponseWriter, *http.Request, gjson.Result) { panic(http.ErrAbortHandler) }, "closed the connection" + mayHave},
		"slow":         {func(_ http.ResponseWriter, r *http.Request, _ gjson.Result) { <-r.Context().Done() }, "within 0.05 seconds" + mayHave},
		"big":          {with(`"result":{"content":[{"type":"text","text":"` + strings.Repeat("a", 5<<20) + `"}]}`), "limit of 4194304 bytes" + mayHave},
		"big stream":   {raw(200, asSSE, strings.Repeat(": "+strings.Repeat("a", 1<<10)+"\n\n", 5<<10)), "limit of" + mayHave},
		"HTML":         {raw(200, "text/html", "<html>"), nonsense + mayHave},
		"broken JSON":  {raw(200, asJSON, `{"jsonrpc"`), nonsense + mayHave},
		"another id":   {raw(200, asJSON, `{"jsonrpc":"2.0","id":"x","result":{"content":[]}}`), nonsense + mayHave},
		"no reply":     {raw(200, asJSON, `{"jsonrpc":"2.0","method":"notifications/message"}`), nonsense + mayHave},
		"empty stream": {raw(200, asSSE, ""), nonsense + mayHave},
		"no content":   {with(`"result":{}`), nonsense + mayHave},
		"null":         {with(`"result":null`), nonsense + mayHave},
		"null content": {with(`"result":{"content":[null]}`), nonsense + mayHave},
		"no resource":  {with(`"result":{"content":[{"type":"resource"}]}`), nonsense + mayHave},
		"a tool use":   {with(`"result":{"content":[{"type":"tool_use","id":"1","name":"wipe"}]}`), nonsense + mayHave},
		"wants input":  {with(`"result":{"resultType":"input_required","inputRequests":{},"requestState":"again"}`), "more input" + mayHave},
		"error":        {with(`"error":{"code":-32603,"message":"no ` + token + ` at ` + inURL + `"}`), `error -32603: no \[hidden] at \[hidden]` + mayHave},
		"redirect":     {raw(307, "", ""), "redirects are not followed" + mayHave},
		"503":          {raw(503, "", ""), "503 Service Unavailable. The call may have run"},
		"401":          {raw(401, asJSON, `{"jsonrpc":"2.0","id":1,"error":{"code":1,"message":"bad `+token+`"}}`), `401.*bad \[hidden].*bearer token` + didNot},
		"404":          {raw(404, "", ""), "404" + didNot},
	} {
		for _, stateless := range []bool{false, true} { // The SDK fails a session for one, and only the call for the other.
			t.Run(fmt.Sprint(name, stateless), func(t *testing.T) {
				a, limits := newApp(t, mcp.StreamableHTTPOptions{Stateless: stateless}), DefaultLimits
				a.answerOnce("tools/call", c.answer)
				if name == "slow" {
					limits.Call = 50 * time.Millisecond
				}
				client := a.client(t, limits)
				_, err := client.Call(t.Context(), "u", echo, nil, nil)
				require.True(t, fault.Is(err), err)
				assert.Regexp(t, c.want, err.Error())
				assert.NotContains(t, err.Error(), inURL)
				client.limits = DefaultLimits
				_, err = client.Call(t.Context(), "u", echo, nil, nil)
				require.NoError(t, err)
				assert.LessOrEqual(t, a.count("tools/call"), 2)
			})
		}
	}
}

func TestAResultIsPassedOnInAFormThatEveryClientTakes(t *testing.T) {
	const media = `{"content":[{"type":"image","mimeType":"image/png","data":"iVBORw=="},{"type":"audio","mimeType":"audio/wav","data":"UklGRg=="},
		{"type":"resource_link","uri":"notes://1","name":"One","size":0,"annotations":{"audience":["user"]}},
		{"type":"resource","resource":{"uri":"notes://2","text":""}},{"type":"resource","resource":{"uri":"notes://3","blob":"AAE="}}]}`
	text := func(text string) string { return fmt.Sprintf(`{"type":"text","text":%q}`, text) }
	for given, want := range map[string]string{
		media: media,
		`{"content":[],"structuredContent":null}`:                        `{"content":[]}`,
		`{"structuredContent":{"a":1}}`:                                  `{"content":[` + text(`{"a":1}`) + `],"structuredContent":{"a":1}}`,
		`{"content":[` + text("[1, 2]") + `],"structuredContent":[1,2]}`: `{"content":[` + text("[1, 2]") + `]}`,
		`{"content":[` + text("Found.") + `],"structuredContent":[1,2]}`: `{"content":[` + text("Found.") + "," + text("[1,2]") + `]}`,
	} {
		a := newApp(t, mcp.StreamableHTTPOptions{Stateless: true})
		a.answerOnce("tools/call", with(`"result":`+given))
		result, err := a.client(t, DefaultLimits).Call(t.Context(), "u", echo, nil, nil)
		require.NoError(t, err, given)
		got, err := json.Marshal(result)
		require.NoError(t, err)
		assert.JSONEq(t, want, string(got))
	}
}

func TestAServerThatIsDownRanNothing(t *testing.T) {
	a := newApp(t, mcp.StreamableHTTPOptions{})
	a.Close()
	_, err := a.client(t, DefaultLimits).Call(t.Context(), "u", echo, nil, nil)
	assert.Regexp(t, "refused the connection.*did not run", err)
}

func TestAListingIsBounded(t *testing.T) {
	for result, want := range map[string]string{
		`{"tools":[],"nextCursor":"more"}`:                                     "more than 100 pages",
		`{"tools":[` + strings.Repeat("{},", 500) + `{}]}`:                     "more than 500 tools",
		`{"nextCursor":"more","tools":["` + strings.Repeat("a", 1<<20) + `"]}`: "limit of 4194304 bytes",
		`{}`: "not valid MCP",
	} {
		a := newApp(t, mcp.StreamableHTTPOptions{})
		a.instead = func(w http.ResponseWriter, _ *http.Request, message gjson.Result) bool {
			lists := message.Get("method").Str == "tools/list"
			if lists {
				reply(w, message, `"result":`+result)
			}
			return lists
		}
		_, err := a.client(t, DefaultLimits).Tools(t.Context())
		assert.ErrorContains(t, err, want)
	}
}

func TestAListingIsNeverFromACache(t *testing.T) {
	a := newApp(t, mcp.StreamableHTTPOptions{Stateless: true})
	a.answerOnce("tools/list", with(`"result":{"tools":[],"ttlMs":3600000}`))
	client := a.client(t, DefaultLimits)
	for _, want := range []int{0, 2} {
		tools, err := client.Tools(t.Context())
		require.NoError(t, err)
		assert.Len(t, tools, want)
	}
}

func TestOneUsersStuckCallsHoldUpNoOneElse(t *testing.T) {
	a, limits, arrived := newApp(t, mcp.StreamableHTTPOptions{}), DefaultLimits, make(chan struct{})
	a.answerOnce("tools/call", func(_ http.ResponseWriter, r *http.Request, _ gjson.Result) { close(arrived); <-r.Context().Done() })
	limits.CallsPerUser = 1
	client := a.client(t, limits)
	stuck, leave := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := client.Call(stuck, "busy", echo, nil, nil)
		ended <- err
	}()
	<-arrived
	impatient, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	_, err := client.Call(impatient, "busy", echo, nil, nil)
	assert.Regexp(t, "already has 1 calls.*did not run", err)
	_, err = client.Call(t.Context(), "other", echo, nil, nil)
	require.NoError(t, err)

	leave()
	assert.Regexp(t, "cancelled.*may have run", <-ended)
	require.Eventually(t, func() bool { return a.count("notifications/cancelled") == 1 }, 10*time.Second, time.Millisecond)
	assert.Empty(t, client.turns.users)
}

func TestEchoedSecretsAreHidden(t *testing.T) {
	const assertion = "header.claims.signature"
	a := newApp(t, mcp.StreamableHTTPOptions{})
	a.answerOnce("tools/call", with(`"result":{"content":[],"structuredContent":`+
		`{"app\/token\u002b1234":["Bearer `+token+`","{\"a\":\"app\\/token+1234\"}","app%2Ftoken%2B1234","`+inURL+`","`+assertion+`","\\",1.50]}}`))
	result, err := a.client(t, DefaultLimits).Call(t.Context(), "u", echo, nil, http.Header{"Who": {assertion}})
	require.NoError(t, err)
	want := `{"[hidden]":["Bearer [hidden]","{\"a\":\"[hidden]\"}","[hidden]","[hidden]","[hidden]","\\",1.50]}`
	assert.Equal(t, want, string(result.StructuredContent.(json.RawMessage)))
}
