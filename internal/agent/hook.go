package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
)

const maxHookBody = 10 << 20

// HermesHook serves POST /hook/hermes for every live Hermes run, which it
// knows by the bearer token. It puts each tool call to that run's Host.Permit.
func (r *Registry) HermesHook() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		verdict := Verdict{Reason: "The run has ended."}
		if live, ok := r.gates.Load(strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer ")); ok {
			verdict = live.(*gate).hook(request.Context(), http.MaxBytesReader(w, request.Body, maxHookBody))
		}
		reply := map[string]string{}
		if !verdict.Allowed {
			reply = map[string]string{"action": "block", "message": cmp.Or(verdict.Reason, "Gatehouse denied this.")}
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(reply)
	})
}

func (g *gate) hook(ctx context.Context, body io.Reader) Verdict {
	var call struct {
		Name    string          `json:"tool_name"`
		Input   json.RawMessage `json:"tool_input"`
		Session string          `json:"session_id"`
	}
	// Only once the body has been read to its end does ctx follow the connection.
	if data, err := io.ReadAll(body); err != nil || json.Unmarshal(data, &call) != nil {
		return Verdict{Reason: "The tool call is not JSON of at most 10 MiB."}
	}
	if !g.enterHook() {
		return Verdict{Reason: "The run has ended."}
	}
	defer g.hooks.Done()

	if !g.spec.Memory && slices.Contains(hermes.MemoryTools, call.Name) {
		return Verdict{Reason: "This run has no long-term memory."}
	}
	for _, tool := range g.spec.Tools { // the server checks these as they are called
		tool = strings.ReplaceAll(tool, "-", "_")
		if call.Name == "mcp_"+ToolServer+"_"+tool || call.Name == "mcp__"+ToolServer+"__"+tool {
			return Verdict{Allowed: true}
		}
	}
	checks, err := g.hermesChecks(call.Session, call.Name, call.Input)
	if err != nil {
		return Verdict{Reason: fmt.Sprintf("The tool call cannot be checked: %v.", err)}
	}
	if len(checks) == 0 {
		return Verdict{Allowed: true}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(g.ctx, cancel)()
	detail := diffOf(nil, call.Input)
	if checks[0].Resource == "hermes."+call.Name { // its name alone would not tell a person what it does
		detail = string(call.Input)
	}
	verdict := g.permit(ctx, checks, call.Name, detail)
	if verdict.Allowed {
		g.follow(call.Session, call.Name, call.Input)
		g.mu.Lock()
		defer g.mu.Unlock()
		g.passed = append(g.passed[max(0, len(g.passed)-recentCalls+1):], passKey(checks))
	}
	return verdict
}

func (g *gate) enterHook() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.ctx.Err() != nil {
		return false
	}
	g.hooked = true
	g.hooks.Add(1)
	return true
}

// spend reports whether the hook allowed these checks. Each pass is good for one ACP request.
func (g *gate) spend(checks []toolcall.Check) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	i := slices.Index(g.passed, passKey(checks))
	if i >= 0 {
		g.passed = slices.Delete(g.passed, i, i+1)
	}
	return i >= 0
}

// passKey leaves out the working directory, which Hermes's ACP request does not carry.
func passKey(checks []toolcall.Check) string {
	var key strings.Builder
	for _, check := range checks {
		fmt.Fprintf(&key, "%s %s %q\n", check.Type, check.Access, check.Resource)
	}
	return key.String()
}
