package agent_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/agenttest"
	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/agent/reasonix"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
	"github.com/gatehouse-agents/gatehouse/internal/agent/supported/hosted"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// fake is the id of the agent that misbehaves when its prompt says so.
const fake = "fake"

type (
	args  = map[string]any
	reply = scripted.Reply
)

func writeExecutable(path, content string) error { return os.WriteFile(path, []byte(content), 0o700) }

// cause is what a user would be shown of an error.
func cause(err error) string {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known.Message
	}
	return ""
}

// world is a server's side of runs: a socket, a scripted model, and a host that records.
type world struct {
	t        testing.TB
	dir      string
	root     string
	registry *agent.Registry
	model    *scripted.Model
	mux      *http.ServeMux
	spec     agent.Spec
	host     agent.Host

	mu       sync.Mutex
	allow    bool
	refuse   string // also refused: a resource that starts with this
	events   []agent.Event
	requests []agent.Request
	proxied  []string
}

func newWorld(t testing.TB, id string, change ...func(*agent.Config)) *world {
	dir, err := os.MkdirTemp("", "agent") // short enough for a socket, and mode 0700
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	w := &world{t: t, dir: dir, root: filepath.Join(dir, "notes"), model: scripted.New(scripted.Steps()), mux: http.NewServeMux(), allow: true}
	require.NoError(t, os.Mkdir(w.root, 0o700))

	config := agent.Config{Model: scripted.Name, DataDir: dir, Commands: map[string]*string{}}
	switch id {
	case reasonix.ID:
		config.Commands[reasonix.ID] = new(agenttest.Reasonix(t))
	case hermes.ID:
		config.Commands[hermes.ID] = new(agenttest.Hermes(t))
	case fake:
		config.Programs = map[string]agent.Program{fake: {Command: agenttest.Fake(t), Args: []string{"acp"}, Env: map[string]string{"GATEHOUSE_TOKEN": "{{token}}"}}}
	}
	for _, apply := range change {
		apply(&config)
	}
	w.registry = hosted.NewRegistry(config)
	w.spec = agent.Spec{
		Agent: id, Home: filepath.Join(dir, "user", "profiles", "default"), StateDir: filepath.Join(dir, "conversation"),
		Prompt: "Go.", Roots: []agent.Root{{Path: w.root, Writable: true}},
		Socket: filepath.Join(dir, "socket"), Token: "run-token-0123456789",
	}
	require.NoError(t, os.MkdirAll(w.spec.Home, 0o700))
	w.host = agent.Host{
		Event: func(event agent.Event) { w.events = append(w.events, event) },
		Permit: func(_ context.Context, request agent.Request) (agent.Verdict, error) {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.requests = append(w.requests, request)
			refused := w.refuse != "" && strings.HasPrefix(request.Checks[0].Resource, w.refuse)
			return agent.Verdict{Allowed: w.allow && !refused, Reason: "the test says no"}, nil
		},
	}

	w.mux.Handle("/v1/", w.model)
	w.mux.HandleFunc("/hook/", w.registry.ServeHook)
	listener, err := net.Listen("unix", w.spec.Socket)
	require.NoError(t, err)
	server := &http.Server{Handler: http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect && (!r.URL.IsAbs() || r.URL.Host == agent.OwnHost) {
			w.mux.ServeHTTP(rw, r)
			return
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		w.proxied = append(w.proxied, r.Host)
		http.Error(rw, "refused by the proxy", http.StatusForbidden)
	})}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return w
}

// run plays the replies, and requires that the run ends well.
func (w *world) run(replies ...scripted.Reply) agent.Outcome {
	w.t.Helper()
	outcome, err := w.try(w.t.Context(), replies...)
	require.NoError(w.t, err)
	return outcome
}

func (w *world) try(ctx context.Context, replies ...scripted.Reply) (agent.Outcome, error) {
	w.events, w.requests = nil, nil
	w.model.Play(scripted.Steps(replies...))
	return w.registry.Run(ctx, w.spec, w.host)
}

func (w *world) text() string {
	var text strings.Builder
	for _, event := range w.events {
		if event.Kind == agent.EventText {
			text.WriteString(event.Text)
		}
	}
	return text.String()
}

func (w *world) checks() []policy.Action {
	var checks []policy.Action
	for _, request := range w.requests {
		checks = append(checks, request.Checks...)
	}
	return checks
}

func (w *world) write(path, content string) string {
	w.t.Helper()
	require.NoError(w.t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(w.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (w *world) read(path string) string {
	w.t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(w.t, err, "the model's last input: %v", w.lastInput())
	return string(content)
}

func (w *world) lastInput() string {
	requests := w.model.Requests()
	if len(requests) == 0 {
		return ""
	}
	return requests[len(requests)-1].Last().Text
}

// results returns what the agent told the model of each call.
func (w *world) results() (results []string) {
	for _, request := range w.model.Requests() {
		if last := request.Last(); last.Role == "tool" {
			results = append(results, last.Text)
		}
	}
	return results
}

// alive reports whether any process has the marker in its command line.
func alive(marker string) bool {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		if line, _ := os.ReadFile(path); strings.Contains(string(line), marker) {
			return true
		}
	}
	return false
}
