package e2e

import (
	"encoding/json"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func claudeEvent(event, id, tool string, input Vars) string {
	text, _ := json.Marshal(Vars{"session_id": "session-1", "cwd": "/", "hook_event_name": event, "tool_use_id": id, "tool_name": tool, "tool_input": input})
	return string(text)
}

func TestHookReportsCallsThatRanAndNeverFails(t *testing.T) {
	t.Parallel()
	h := newHooked(t)
	h.server.Admin().AddRules(Rule("DENIED", "COMMAND_LINE", "mkdir", Vars{"includeCurators": true}))
	check := func(id, line string) string {
		return claudeSays(t, h.Start(claudeEvent("PreToolUse", id, "Bash", Vars{"command": line}), "hook", "claude-code").Finish())
	}
	report := func(input string) Output { return h.Start(input, "hook", "claude-code", "--report").Finish() }
	long := strings.Repeat("x", 300)
	require.Contains(t, check(long, "pwd"), "allow")
	require.Contains(t, check("denied", "mkdir /a"), "deny")
	for _, input := range []string{
		claudeEvent("PostToolUseFailure", long, "Bash", Vars{"command": "pwd"}),
		claudeEvent("PostToolUse", "denied", "Bash", Vars{"command": "mkdir /a"}),
		claudeEvent("PostToolUse", "unchecked", "Bash", Vars{"command": "date"}),
		claudeEvent("PostToolUse", "plan", "TodoWrite", Vars{}),
	} {
		assert.Equal(t, Output{}, report(input))
	}
	entries := h.owner.Do(`{auditEntries(filter: {includeReports: true}) {nodes {resource outcome flag}}}`, nil)
	assert.JSONEq(t, `[
		{"resource": "date", "outcome": "SUCCEEDED", "flag": "UNCHECKED"},
		{"resource": "mkdir /a", "outcome": "SUCCEEDED", "flag": "DENIED"},
		{"resource": "pwd", "outcome": "FAILED", "flag": null},
		{"resource": "mkdir /a", "outcome": null, "flag": null},
		{"resource": "pwd", "outcome": null, "flag": null}]`, entries.Get("nodes").Raw)

	seen := h.server.Admin().Do(`{coverage(search: "owner") {nodes {callers {agent hookVersion}}}}`, nil).Get("nodes.0.callers.0")
	assert.Equal(t, "claude-code", seen.Get("agent").Str)
	require.NotEmpty(t, seen.Get("hookVersion").Str)
	assert.Contains(t, h.Do("--version"), seen.Get("hookVersion").Str)

	h.server.Kill()
	for _, input := range []string{"{", claudeEvent("PostToolUse", "lost", "Bash", Vars{"command": "pwd"})} {
		output := report(input)
		assert.Contains(t, output.Stderr, "was not reported")
		assert.Equal(t, Output{Stderr: output.Stderr}, output)
	}
}

func TestHookTellsWhomItWaitsForAndThatALateApprovalCounts(t *testing.T) {
	w := newSRETeam(t)
	w.require("deploy", "sre", 1, false)
	laptop := NewLaptop(t).As(w.caller)
	laptop = laptop.With("PATH=" + laptop.Home) // It has no desktop.
	start := func(line string, flags ...string) *Running {
		return laptop.Start(hookInput("/", "Bash", Vars{"command": line}), append([]string{"hook", "claude-code", "--notice-fd", "2"}, flags...)...)
	}
	const advice = "Once it is approved, exactly the same call will go through"
	requestOf := func(hook *Running) string {
		var notice struct{ Type, Message string }
		require.NoError(t, json.Unmarshal([]byte(hook.Notice()), &notice))
		assert.Equal(t, "progress", notice.Type)
		assert.Regexp(t, `^Gatehouse is waiting for .*sre.*: `+w.URL+`/inbox\?request=`, notice.Message)
		_, id, _ := strings.Cut(notice.Message, "?request=")
		return id
	}

	expiring := start("deploy web", "--timeout", "5s")
	id := requestOf(expiring)
	assert.Regexp(t, "^deny: .*"+advice+".*"+id, claudeSays(t, expiring.Finish()))
	w.a.Approve(id)
	assert.Regexp(t, "^allow: ", claudeSays(t, start("deploy web").Finish()))

	interrupted := start("deploy web")
	id = requestOf(interrupted)
	require.NoError(t, interrupted.Process.Signal(syscall.SIGTERM))
	output := interrupted.Finish()
	assert.Equal(t, 2, output.Status)
	assert.Contains(t, output.Stderr, advice)

	refused := start("deploy web")
	assert.Equal(t, id, requestOf(refused), "a repeat takes the open request up")
	w.a.Deny(id)
	assert.NotContains(t, claudeSays(t, refused.Finish()), advice)
}
