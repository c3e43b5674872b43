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

// memoryTools are blocked in the hook when memory is off, since older versions ignore the settings under ACP.
var memoryTools = []string{"memory", "session_search", "skill_manage"}

// hosted is what one run remembers of its tool calls.
type hosted struct {
	*agent.Stage
	stop  context.CancelCauseFunc
	saved savedOutput
	// loaded is set when the plugin has started, and hooked when it has been called.
	loaded, hooked atomic.Bool

	mu      sync.Mutex
	passed  []string            // what the hook allowed, and Hermes may ask about again
	folders map[string][]string // where each session's shell may be, once it has moved
}

func (h *hosted) hook(ctx context.Context, call agent.Call) agent.Verdict {
	if call.Tool == readyTool {
		return h.pluginLoaded(call.Input)
	}
	h.hooked.Store(true)
	if !h.Spec.Memory && slices.Contains(memoryTools, call.Tool) {
		return agent.Verdict{Reason: "This run has no long-term memory."}
	}
	for _, tool := range h.Spec.Tools { // the server checks these as they are called
		tool = strings.ReplaceAll(tool, "-", "_")
		if call.Tool == "mcp_"+agent.ToolServer+"_"+tool || call.Tool == "mcp__"+agent.ToolServer+"__"+tool {
			return agent.Verdict{Allowed: true}
		}
	}
	checks, err := h.checks(call)
	if err != nil {
		return agent.Verdict{Reason: fmt.Sprintf("The tool call cannot be checked: %v.", err)}
	}
	if checks = slices.DeleteFunc(checks, h.saved.isReadBy); len(checks) == 0 {
		return agent.Verdict{Allowed: true}
	}
	detail := toolcall.Diff(call.Input)
	if checks[0].Resource == "hermes."+call.Tool { // its name alone would not tell a person what it does
		detail = string(call.Input)
	}
	verdict := h.Permit(ctx, checks, call.Tool, detail)
	if verdict.Allowed {
		h.follow(call)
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
	var key strings.Builder
	for _, check := range checks {
		fmt.Fprintf(&key, "%s %s %q\n", check.Type, check.Access, check.Resource)
	}
	return key.String()
}

// shell returns where a session's shell may be. A subagent's starts where its parent's is, and nothing says whose it is.
func (h *hosted) shell(session string) Shell {
	h.mu.Lock()
	defer h.mu.Unlock()
	folders, known := h.folders[session]
	if !known && len(h.folders) == 0 {
		folders = []string{h.Cwd}
	}
	return Shell{Folders: folders, Resolve: h.resolve}
}

// checks judges a call in one folder, so that nobody is asked twice.
func (h *hosted) checks(call agent.Call) ([]policy.Action, error) {
	shell := h.shell(call.Session)
	// The run's own folder is empty, so a call reaches nothing from there unless it climbs out.
	moved := slices.DeleteFunc(slices.Clone(shell.Folders), func(folder string) bool { return roots.Within(folder, h.Cwd) })
	if len(moved) > 0 && !bytes.Contains(call.Input, []byte("..")) {
		shell.Folders = moved
	}
	return shell.CertainChecks(call.Tool, call.Input)
}

// follow notes where an allowed call may leave the shell.
func (h *hosted) follow(call agent.Call) {
	shell := h.shell(call.Session)
	if after := shell.After(call.Tool, call.Input); !slices.Equal(after, shell.Folders) {
		h.mu.Lock()
		defer h.mu.Unlock()
		if len(h.folders) >= agent.RecentCalls { // The sessions that are forgotten may be anywhere.
			clear(h.folders)
		}
		h.folders[call.Session] = after
	}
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
