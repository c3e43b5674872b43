package chat

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

// answer is what a provider sends, byte for byte. The zero value is a failed connection.
type answer struct {
	status int
	header http.Header
	body   string
}

func events(chunks ...string) answer {
	return answer{status: http.StatusOK, body: "data: " + strings.Join(chunks, "\n\ndata: ") + "\n\n"}
}

func delta(fields string) string { return `{"choices":[{"delta":{` + fields + `}}]}` }

func finish(reason string) string {
	return `{"choices":[{"delta":{},"finish_reason":"` + reason + `"}],"usage":{"prompt_tokens":10,"completion_tokens":3}}`
}

func says(text string) answer { return events(delta(`"content":"`+text+`"`), finish("stop"), "[DONE]") }

// calls is a reply with a chunk for each fragment of a tool call.
func calls(fragments ...string) answer {
	var chunks []string
	for _, fragment := range fragments {
		chunks = append(chunks, delta(`"tool_calls":[`+fragment+`]`))
	}
	return events(append(chunks, finish("tool_calls"), "[DONE]")...)
}

const readA = `{"index":0,"id":"a","function":{"name":"read","arguments":"{\"path\":\"a\"}"}}`

// world is a run's socket: a provider whose last answer repeats, and an MCP server.
type world struct {
	stage   agent.Stage
	answers []answer
	result  *mcp.CallToolResult

	requests []gjson.Result
	// made holds each call's name and arguments, as the server got them.
	made   []string
	shown  map[agent.EventKind]string
	states []agent.ToolCall
	tools  http.Handler
}

func newWorld(answers ...answer) *world {
	w := &world{answers: answers, shown: map[agent.EventKind]string{}, result: textResult("RESULT")}
	w.stage = agent.Stage{
		Spec:   agent.Spec{Prompt: "Go.", Tools: []string{"read", "list"}, Token: "the-run-token"},
		Config: agent.Config{ContextWindow: 10_000},
		Host: agent.Host{Event: func(event agent.Event) {
			if w.shown[event.Kind] += event.Text; event.Kind == agent.EventToolCall {
				w.states = append(w.states, event.Tool)
			}
		}},
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "test"}, nil)
	for _, name := range append(w.stage.Spec.Tools, "app__odd", "app__plain") {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: object{"type": "object"}}, func(_ context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			w.made = append(w.made, name+string(call.Params.Arguments))
			return w.result, nil
		})
	}
	w.tools = mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
	return w
}

func textResult(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

func (w *world) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Path == "/mcp" {
		recorder := httptest.NewRecorder()
		w.tools.ServeHTTP(recorder, request)
		return recorder.Result(), nil
	}
	body, err := io.ReadAll(request.Body)
	next := w.answers[min(len(w.requests), len(w.answers)-1)]
	if w.requests = append(w.requests, gjson.ParseBytes(body)); next.status == 0 {
		return nil, errors.New("connection refused")
	}
	return &http.Response{StatusCode: next.status, Header: next.header, Body: io.NopCloser(strings.NewReader(next.body))}, err
}

func (w *world) try(ctx context.Context) (agent.Outcome, error) {
	return converse(ctx, &w.stage, &http.Client{Transport: w})
}

func (w *world) run(t *testing.T) agent.Outcome {
	t.Helper()
	outcome, err := w.try(t.Context())
	require.NoError(t, err)
	return outcome
}

// sent returns a part of the last request.
func (w *world) sent(path string) gjson.Result { return w.requests[len(w.requests)-1].Get(path) }

const resultsPath = `messages.#(role=="tool")#.content`
