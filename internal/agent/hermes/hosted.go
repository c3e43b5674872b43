package hermes

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/internal/safefs/roots"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// memoryTools are blocked in the hook when memory is off, since under ACP Hermes offers them whatever its settings say.
var memoryTools = []string{"memory", "session_search", "skill_manage"}

// hosted is what one run remembers of its tool calls.
type hosted struct {
	*agent.Stage
	stop  context.CancelCauseFunc
	saved savedOutput
	// loaded is set when the plugin has started, and hooked when it has been called.
	loaded, hooked atomic.Bool

	mu     sync.Mutex
	passed []string // what the hook allowed, and Hermes may ask about again
}

func (h *hosted) hook(ctx context.Context, call agent.Call) agent.Verdict {
	if call.Tool == readyTool {
		return h.pluginLoaded(call.Input)
	}
	h.hooked.Store(true)
	if !h.Spec.Memory && slices.Contains(memoryTools, call.Tool) {
		return agent.Verdict{Reason: "This run has no long-term memory."}
	}
	checks, err := h.checks(call)
	if err != nil {
		return agent.Verdict{Reason: fmt.Sprintf("The tool call cannot be checked: %v.", err)}
	}
	if len(checks) == 0 {
		return agent.Verdict{Allowed: true}
	}
	detail := toolcall.Diff(call.Input)
	if checks[0].Type == policy.Function && checks[0].Arguments == "" { // its name alone would not tell a person what it does
		detail = string(call.Input)
	}
	verdict := h.Permit(ctx, checks, call.Tool, detail)
	if verdict.Allowed {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.passed = append(h.passed[max(0, len(h.passed)-agent.RecentCalls+1):], passKey(checks))
	}
	return verdict
}

// actions reads an ACP request. That of an edit wraps the call which the hook saw.
func (h *hosted) actions(call *toolcall.ACPCall) (checks []policy.Action, passed bool, err error) {
	var edit struct {
		Tool      string
		Arguments json.RawMessage
	}
	if call.Kind == "edit" && json.Unmarshal(call.Input, &edit) == nil && edit.Tool != "" {
		call.Input = edit.Arguments
		checks, err = Checks(edit.Tool, call.Input, call.Cwd)
	} else {
		checks, err = toolcall.ACP(*call)
	}
	return checks, err == nil && h.spend(checks), err
}

// spend reports whether the hook allowed these checks. Each pass is good for one ACP request.
func (h *hosted) spend(checks []policy.Action) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	i := slices.Index(h.passed, passKey(checks))
	if i >= 0 {
		h.passed = slices.Delete(h.passed, i, i+1)
	}
	return i >= 0
}

// passKey leaves out the working directory, which Hermes's ACP request does not carry.
func passKey(checks []policy.Action) string {
	var lines []string
	for _, check := range checks {
		lines = append(lines, fmt.Sprintf("%s %s %q", check.Type, check.Access, check.Resource))
	}
	return strings.Join(slices.Compact(lines), "\n")
}

// checks returns none for what needs none here: a built-in tool, which the server checks as it is called, or a read of saved output.
func (h *hosted) checks(call agent.Call) ([]policy.Action, error) {
	d, err := describedIn(call)
	if err != nil || d.MCP != nil && d.MCP.Server == agent.ToolServer {
		return nil, err
	}
	shell := Shell{Folders: d.Folders, Resolve: h.resolve}
	if d.MCP != nil {
		return shell.Actions(call)
	}
	// The run's own folder is empty, so a call reaches nothing from there unless it climbs out.
	moved := slices.DeleteFunc(slices.Clone(d.Folders), func(folder string) bool { return roots.Within(folder, h.Cwd) })
	if len(moved) > 0 && !bytes.Contains(call.Input, []byte("..")) {
		shell.Folders = moved
	}
	checks, err := shell.Checks(call.Tool, call.Input)
	return slices.DeleteFunc(checks, h.saved.isReadBy), err
}

// resolve knows only the roots, which alone have the same paths inside the sandbox.
func (h *hosted) resolve(path string) (real string, exists bool) {
	inRoot := func(path string) bool {
		return slices.ContainsFunc(h.Spec.Roots, func(root agent.Root) bool { return roots.Within(path, root.Path) })
	}
	if !inRoot(filepath.Clean(path)) {
		return "", false
	}
	real, exists = resolveExisting(path)
	return real, exists && inRoot(real)
}
