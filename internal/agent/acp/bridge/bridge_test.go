package bridge

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type words struct {
	Text string `json:"text,omitempty"`
}

// tools serves as a run does. Its tool "wait" says when it starts and when it is given up.
func tools(t *testing.T) (url string, waiting <-chan bool) {
	news := make(chan bool, 2)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer run-token" {
			http.Error(w, "no token", http.StatusUnauthorized)
			return
		}
		made := mcp.NewServer(&mcp.Implementation{Name: "run"}, nil)
		mcp.AddTool(made, &mcp.Tool{Name: "echo", Description: "Repeat."}, func(_ context.Context, _ *mcp.CallToolRequest, in words) (*mcp.CallToolResult, any, error) {
			if in.Text == "" {
				return nil, nil, errors.New("denied: no text")
			}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: in.Text}}}, nil, nil
		})
		mcp.AddTool(made, &mcp.Tool{Name: "wait"}, func(ctx context.Context, call *mcp.CallToolRequest, _ words) (*mcp.CallToolResult, any, error) {
			err := call.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: call.Params.GetProgressToken(), Progress: 1, Message: "Waiting"})
			news <- true
			<-r.Context().Done()
			news <- false
			return nil, nil, errors.Join(err, r.Context().Err())
		})
		mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return made }, &mcp.StreamableHTTPOptions{Stateless: true}).ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, news
}

func TestCallsRefusalsProgressAndCancellationsPassThrough(t *testing.T) {
	url, waiting := tools(t)
	ours, theirs := mcp.NewInMemoryTransports()
	ended := make(chan error, 1)
	go func() { ended <- Serve(t.Context(), url, "run-token", ours) }()
	progress := make(chan *mcp.ProgressNotificationParams, 1)
	agent, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, news *mcp.ProgressNotificationClientRequest) { progress <- news.Params },
	}).Connect(t.Context(), theirs, nil)
	require.NoError(t, err)

	listed, err := agent.ListTools(t.Context(), nil)
	require.NoError(t, err)
	require.Len(t, listed.Tools, 2)
	assert.Equal(t, "Repeat.", listed.Tools[0].Description)
	assert.Contains(t, listed.Tools[0].InputSchema, "properties")

	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	go func() {
		_, _ = agent.CallTool(ctx, &mcp.CallToolParams{Name: "wait", Meta: mcp.Meta{"progressToken": 7}})
	}()
	require.True(t, <-waiting)
	assert.Equal(t, &mcp.ProgressNotificationParams{ProgressToken: 7.0, Progress: 1, Message: "Waiting"}, <-progress)

	refused, err := agent.CallTool(t.Context(), &mcp.CallToolParams{Name: "echo"})
	require.NoError(t, err, "one call that waits holds no other")
	assert.True(t, refused.IsError)
	assert.Equal(t, []mcp.Content{&mcp.TextContent{Text: "denied: no text"}}, refused.Content)

	giveUp()
	require.False(t, <-waiting)
	echoed, err := agent.CallTool(t.Context(), &mcp.CallToolParams{Name: "echo", Arguments: words{"one\ntwo"}})
	require.NoError(t, err, "the bridge outlasts a cancelled call")
	assert.Equal(t, []mcp.Content{&mcp.TextContent{Text: "one\ntwo"}}, echoed.Content)

	require.NoError(t, agent.Close())
	assert.NoError(t, <-ended)
}

func TestAWrongTokenEndsTheBridge(t *testing.T) {
	url, _ := tools(t)
	ours, _ := mcp.NewInMemoryTransports()
	err := Serve(t.Context(), url, "other-token", ours)
	require.ErrorContains(t, err, "Unauthorized")
	assert.NotContains(t, err.Error(), "other-token")
}
