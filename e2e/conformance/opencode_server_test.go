package conformance

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

// opencodeServe starts the server that opencode's screens and editors use, and returns a way to post to it.
func opencodeServe(d *desk) func(route string, body Vars) gjson.Result {
	server := exec.CommandContext(d.t.Context(), d.Path("bin/opencode"), "serve", "--hostname", "127.0.0.1")
	server.Env, server.Dir = d.Env, d.Work
	stdout, err := server.StdoutPipe()
	require.NoError(d.t, err)
	require.NoError(d.t, server.Start())
	d.t.Cleanup(func() { _ = server.Wait() }) // It has been killed.
	var address string
	for lines := bufio.NewScanner(stdout); address == "" && lines.Scan(); {
		_, address, _ = strings.Cut(lines.Text(), "listening on ")
	}
	require.NotEmpty(d.t, address)
	return func(route string, body Vars) gjson.Result {
		text, err := json.Marshal(body)
		require.NoError(d.t, err)
		request, err := http.NewRequestWithContext(d.t.Context(), http.MethodPost, address+route, bytes.NewReader(text))
		require.NoError(d.t, err)
		request.Header.Set("Content-Type", "application/json")
		response, err := (&http.Client{Timeout: Patience}).Do(request)
		require.NoError(d.t, err)
		defer func() { _ = response.Body.Close() }()
		text, err = io.ReadAll(response.Body)
		require.NoError(d.t, err)
		require.Less(d.t, response.StatusCode, 300, string(text))
		return gjson.ParseBytes(text)
	}
}

func TestOpencodeAsAServer(t *testing.T) {
	t.Parallel()
	d := newDesk(t, opencodeCLI).connect()
	post := opencodeServe(d)
	request := func() gjson.Result {
		return d.Owner.Do(`{permissionRequests(first: 1) {nodes {status resource}}}`, nil).Get("nodes.0")
	}
	awaitRequest := func(status string) {
		require.Eventually(t, func() bool { return request().Get("status").Str == status }, Patience, 4*Tick, status)
	}

	// A server that no settings name is known by its name, and an interrupted turn withdraws its request.
	post("/mcp", Vars{"name": "late.notes", "config": Vars{"type": "remote", "url": d.MCPURL, "oauth": false}})
	d.script.Store(new(scripted.Steps(scripted.Call("late_notes_"+allowedTool, Vars{"page": d.file("saved")}))))
	session := "/session/" + post("/session", Vars{"title": "Job"}).Get("id").Str
	post(session+"/prompt_async", Vars{"parts": []Vars{{"type": "text", "text": "Save it."}}})
	awaitRequest("PENDING")
	assert.Equal(t, "mcp.late.notes."+allowedTool, request().Get("resource").Str)
	post(session+"/abort", Vars{})
	awaitRequest("CANCELLED")
	assert.NoFileExists(t, d.file("saved"))

	// A session that runs no plugin gets no tool, once it has loaded the settings. An earlier prompt is a listed gap.
	var isLocked atomic.Bool
	d.script.Store(new(scripted.Script(func(request scripted.Request) scripted.Reply {
		isLocked.Store(len(request.Tools) == 0)
		return scripted.Say("Done.")
	})))
	created := post("/api/session", Vars{"location": Vars{"directory": d.Work}, "model": Vars{"providerID": "local", "id": opencodeEditor}})
	require.Eventually(t, func() bool {
		post("/api/session/"+created.Get("data.id").Str+"/prompt", Vars{"prompt": Vars{"text": "Hello"}})
		return isLocked.Load()
	}, Patience, 40*Tick)
}
