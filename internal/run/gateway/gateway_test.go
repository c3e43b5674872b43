package gateway_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
	"github.com/gatehouse-agents/gatehouse/internal/run/gateway"
)

func TestTheModelIsReachedOnlyWithTheRunsTokenAndNeverShowsItsKey(t *testing.T) {
	model := scripted.New(scripted.Steps(
		scripted.Say("Hello."), scripted.Reply{Status: 401, Text: "bad key the-...ey"}, scripted.Reply{Status: 429, Text: "the-key is busy"},
	))
	upstream := httptest.NewServer(model)
	defer upstream.Close()
	none := http.NotFoundHandler()
	g, err := gateway.Open(t.Context(), gateway.Routes{
		Model: &gateway.Relay{Model: gateway.Model{URL: upstream.URL + "/v1/", Name: "chosen", Key: "the-key"}}, Tools: none, Hook: none, Proxy: none,
	})
	require.NoError(t, err)
	transport := &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return net.Dial("unix", g.Socket) }}
	post := func(path, token, body string) string {
		request, err := http.NewRequest(http.MethodPost, "http://gatehouse"+path, strings.NewReader(body))
		require.NoError(t, err)
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := transport.RoundTrip(request)
		require.NoError(t, err)
		defer func() { _ = response.Body.Close() }()
		text, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return response.Status[:4] + string(text)
	}
	const completions = "/v1/chat/completions"
	assert.Regexp(t, "^401", post(completions, "another", "{}"))
	assert.Regexp(t, "^401", post("/mcp", "", "{}"))
	assert.Regexp(t, "^404", post("/v1/files", g.Token, "{}"))
	assert.Regexp(t, "^400", post(completions, g.Token, "null"))
	assert.Empty(t, model.Requests())

	assert.Regexp(t, "^200.*Hello", post(completions, g.Token, `{"model": "dearer", "Model": "dearer", "models": ["dearer"], "seed": 1}`))
	assert.JSONEq(t, `{"model": "chosen", "seed": 1}`, model.Requests()[0].Body)
	assert.Equal(t, "Bearer the-key", model.Requests()[0].Authorization)
	assert.Regexp(t, `^401 [^-]*GATEHOUSE_MODEL_API_KEY`, post(completions, g.Token, "{}"))
	assert.Regexp(t, `^429.*"\*\*\* is busy`, post(completions, g.Token, "{}"))

	g.Close()
	assert.NoFileExists(t, g.Socket)
}

func TestTheRelayKnowsWhetherTheLatestCallFailed(t *testing.T) {
	var status int
	var reply string
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, reply)
	}))
	defer upstream.Close()
	relay := &gateway.Relay{Model: gateway.Model{URL: upstream.URL, Name: "m", Key: "the-key"}}
	call := func(body string) (received, failure string) {
		answer := httptest.NewRecorder()
		relay.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, "/v1/chat/completions", strings.NewReader(body)))
		return answer.Body.String(), fmt.Sprint(relay.Failure())
	}
	const turn, title = `{"tools": [{}]}`, `{"tools": []}`
	for _, step := range []struct {
		body           string
		status         int
		reply, failure string
	}{
		{title, 500, "", "status 500"},
		{turn, 200, "data: {\"error\": null}\r\n\r\ndata: [DONE]", "<nil>"},
		{title, 500, "", "<nil>"},
		{turn, 429, "", "status 429"},
		{title, 200, "{}", "status 429"},
		{turn, 200, "data: {}\n\ndata: {\"error\": {\"message\": \"the-key ran out\"}}\n\n", "sent an error"},
		{turn, 200, "{}", "<nil>"},
		{turn, 200, `{"error": "the-key ran out"}`, "sent an error"},
	} {
		status, reply = step.status, step.reply
		received, failure := call(step.body)
		assert.Equal(t, strings.ReplaceAll(reply, "the-key", "***"), received)
		assert.Contains(t, failure, step.failure, step)
	}
	upstream.Close()
	_, failure := call(turn)
	assert.Contains(t, failure, "could not be reached")
}

func TestModelSettings(t *testing.T) {
	require.NoError(t, gateway.Model{}.Check())
	require.NoError(t, gateway.Model{URL: "https://api.example.com/v1", Name: "m"}.Check())
	for _, bad := range []gateway.Model{
		{Name: "m"}, {URL: "https://api.example.com/v1"}, {URL: "api.example.com", Name: "m"}, {URL: "https://user:hunter2@api.example.com", Name: "m"},
	} {
		err := bad.Check()
		require.ErrorContains(t, err, "--model-url")
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
