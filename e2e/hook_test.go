package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

// hooked is a curator whose agent runs on a laptop.
type hooked struct {
	*Laptop
	t             *testing.T
	server        *Server
	owner, caller *Client
	asks          *Subscription
}

func newHooked(t *testing.T) *hooked {
	h := &hooked{t: t, server: Start(t)}
	h.owner = h.server.User("owner")
	h.caller, h.asks = h.owner.Curator(), h.owner.Subscribe(UpdatesOp, nil)
	h.Laptop = NewLaptop(t).As(h.caller)
	return h
}

func hookInput(cwd, tool string, input Vars) string {
	text, _ := json.Marshal(Vars{"session_id": "session-1", "cwd": cwd, "tool_name": tool, "tool_input": input})
	return string(text)
}

// claude starts Claude Code's hook in a folder of the home.
func (h *hooked) claude(cwd, tool string, input Vars) *Running {
	return h.Start(hookInput(h.Path(cwd), tool, input), "hook", "claude-code")
}

// nextAsk returns the next pending request.
func (h *hooked) nextAsk() gjson.Result {
	for {
		if event := h.asks.Next(); event.Get("status").Str == "PENDING" {
			return h.owner.Do(`query($id: ID!) {permissionRequest(id: $id) {id permissionType resource also {resource} cwd conversationId description diff}}`, Vars{"id": event.Get("id").Str})
		}
	}
}

func (h *hooked) statuses() []string {
	return Strings(h.owner.Do(`{permissionRequests {nodes {status}}}`, nil).Get("nodes.#.status"))
}

func (h *hooked) link(name, target string) {
	require.NoError(h.t, os.Symlink(target, h.Path(name)))
}

// claudeSays returns Claude Code's reading of the hook as "decision: reason".
func claudeSays(t *testing.T, output Output) string {
	t.Helper()
	require.Zero(t, output.Status, output.Stderr)
	reply := gjson.Get(output.Stdout, "hookSpecificOutput")
	require.Equal(t, "PreToolUse", reply.Get("hookEventName").Str, output.Stdout)
	return reply.Get("permissionDecision").Str + ": " + reply.Get("permissionDecisionReason").Str
}

func TestHookAnswersInEachHostsForm(t *testing.T) {
	t.Parallel()
	h := newHooked(t)
	h.server.Admin().AddRules(Rule("DENIED", "COMMAND_LINE", "git push", Vars{"description": "open a pull request"}), Rule("DENIED", "FUNCTION", "mcp.billing"))
	const refusal = "Gatehouse denied this: the rule for git push denies it: open a pull request."

	assert.Regexp(t, "^allow: ", claudeSays(t, h.claude("", "Bash", Vars{"command": "pwd"}).Finish()))
	assert.Equal(t, "deny: "+refusal, claudeSays(t, h.claude("", "Bash", Vars{"command": "pwd && git push"}).Finish()))
	assert.Regexp(t, "^deny: ", claudeSays(t, h.claude("", "mcp__billing__refund", nil).Finish()))
	assert.Equal(t, Output{Stdout: "{}\n"}, h.claude("", "ExitPlanMode", nil).Finish(), "Claude Code keeps its own dialog")

	hermes := func(line string) Output {
		return h.Start(hookInput(h.Home, "terminal", Vars{"command": line}), "hook", "hermes").Finish()
	}
	assert.Equal(t, Output{Stdout: "{}\n"}, hermes("pwd"))
	assert.JSONEq(t, `{"action": "block", "message": "`+refusal+`"}`, hermes("git push").Stdout)
	assert.Len(t, h.owner.Audit(nil), 5)
	assert.Empty(t, h.statuses())
}

func TestHookWaitsForThePerson(t *testing.T) {
	t.Parallel()
	h := newHooked(t)
	running := h.claude("", "Edit", Vars{"file_path": "~/notes.md", "old_string": "old\n", "new_string": "new\n"})
	ask := h.nextAsk()
	assert.Equal(t, h.Path("notes.md"), ask.Get("resource").Str)
	assert.Equal(t, "session-1", ask.Get("conversationId").Str)
	assert.Contains(t, ask.Get("diff").Str, "-old\n+new\n")
	h.owner.Deny(ask.Get("id").Str, Vars{"comment": "Use the other file."})
	assert.Equal(t, "deny: Gatehouse denied this: denied by owner: Use the other file.", claudeSays(t, running.Finish()))

	running = h.claude("", "Write", Vars{"file_path": "big.html", "content": strings.Repeat("<\x00界>\n", 200_000)})
	ask = h.nextAsk()
	assert.True(t, strings.HasSuffix(ask.Get("diff").Str, "[cut short]"))
	h.owner.Approve(ask.Get("id").Str)
	assert.Regexp(t, "^allow: ", claudeSays(t, running.Finish()))

	running = h.claude("", "Bash", Vars{"command": "make", "description": "Build it"})
	ask = h.nextAsk()
	assert.Equal(t, "Bash: Build it", ask.Get("description").Str)
	h.server.Kill()
	h.server.Start()
	h.owner.Approve(ask.Get("id").Str)
	assert.Regexp(t, "^allow: ", claudeSays(t, running.Finish()))
	assert.Equal(t, []string{"APPROVED", "APPROVED", "DENIED"}, h.statuses())
}

func TestHookAsksOnceWhenAnAnswerIsLost(t *testing.T) {
	t.Parallel()
	h, lose := newHooked(t), make(chan bool, 1)
	lose <- true
	flaky := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		vars, _ := gjson.GetBytes(body, "variables").Value().(Vars)
		response, _ := h.caller.Send(gjson.GetBytes(body, "query").Str, vars)
		select {
		case <-lose:
			w.WriteHeader(http.StatusBadGateway)
		default:
			_, _ = io.WriteString(w, response.Raw)
		}
	}))
	defer flaky.Close()
	running := h.With("GATEHOUSE_URL="+flaky.URL).Start(hookInput(h.Home, "Bash", Vars{"command": "make"}), "hook", "claude-code")
	h.owner.Approve(h.nextAsk().Get("id").Str)
	assert.Regexp(t, "^allow: ", claudeSays(t, running.Finish()))
	assert.Equal(t, []string{"APPROVED"}, h.statuses())
}

func TestHookCancelsItsRequestWhenItGivesUp(t *testing.T) {
	t.Parallel()
	h := newHooked(t)
	for _, signal := range []os.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP} {
		running := h.claude("", "Bash", Vars{"command": "make"})
		id := h.nextAsk().Get("id").Str
		require.NoError(t, running.Process.Signal(signal))
		assert.Equal(t, 2, running.Finish().Status, signal)
		assert.Equal(t, "CANCELLED", h.owner.Request(id).Get("status").Str, signal)
	}

	late := h.Start(hookInput(h.Home, "terminal", Vars{"command": "make"}), "hook", "hermes", "--timeout", "1s").Finish()
	assert.Equal(t, 2, late.Status)
	assert.Contains(t, late.Stderr, "no answer came in time")
	assert.NotContains(t, h.statuses(), "PENDING")

	hasty := h.As(h.owner.Curator(Vars{"timeoutSeconds": 1}))
	assert.Regexp(t, "^deny: ", claudeSays(t, hasty.Start(hookInput(h.Home, "Bash", Vars{"command": "make"}), "hook", "claude-code").Finish()))
	assert.Equal(t, "EXPIRED", h.statuses()[0])
}

func TestEveryFailureOfTheHookBlocks(t *testing.T) {
	t.Parallel()
	h := newHooked(t)
	answering := func(status int, body string) string {
		other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}))
		t.Cleanup(other.Close)
		return other.URL
	}
	harmless := hookInput(h.Home, "Bash", Vars{"command": "pwd"})
	open := h.Write("open.json", `{"url": "`+h.server.URL+`", "token": "`+h.caller.Token+`"}`)
	require.NoError(t, os.Chmod(open, 0o644))
	h.link("loop", "loop")
	for name, c := range map[string]struct{ input, args, env, want string }{
		"no input":        {"", "hook claude-code", "", "not one JSON object"},
		"two objects":     {harmless + harmless, "hook claude-code", "", "not one JSON object"},
		"null":            {"null", "hook hermes", "", "no name"},
		"too large":       {strings.Repeat(" ", 11<<20) + harmless, "hook claude-code", "", "10 MiB"},
		"another event":   {`{"hook_event_name": "PostToolUse", "tool_name": "Bash"}`, "hook claude-code", "", "PostToolUse"},
		"no command":      {hookInput("/", "Bash", Vars{"Command": "pwd"}), "hook claude-code", "", "command is missing"},
		"a NUL":           {hookInput("/", "Bash", Vars{"command": "pwd\x00"}), "hook claude-code", "", "NUL"},
		"a loop of links": {hookInput(h.Home, "Read", Vars{"file_path": "loop"}), "hook claude-code", "", "loop of symbolic links"},
		"no host":         {harmless, "hook", "", "name one agent"},
		"unknown host":    {harmless, "hook other", "", "name one agent"},
		"a flag after":    {harmless, "hook claude-code --bad", "", "unknown flag"},
		"a flag before":   {harmless, "--bad hook claude-code", "", "unknown"},
		"no token":        {harmless, "hook claude-code", "GATEHOUSE_TOKEN=", "gatehouse connect claude-code"},
		"unknown token":   {harmless, "hook claude-code", "GATEHOUSE_TOKEN=gatehouse_unknown", "token"},
		"a user's token":  {harmless, "hook claude-code", "GATEHOUSE_TOKEN=" + h.owner.Token, "a caller's token"},
		"an open file":    {harmless, "hook claude-code --config " + open, "", "chmod 600"},
		"a missing file":  {harmless, "hook claude-code --config missing.json", "", "no server is configured"},
		"a web page":      {harmless, "hook claude-code", "GATEHOUSE_URL=" + answering(200, "<html>"), "no GraphQL answer"},
		"an empty answer": {harmless, "hook claude-code", "GATEHOUSE_URL=" + answering(200, `{"data": {}}`), "every check"},
	} {
		output := h.With(strings.Fields(c.env)...).Start(c.input, strings.Fields(c.args)...).Finish()
		assert.Equal(t, 2, output.Status, name)
		assert.Contains(t, output.Stderr, c.want, name)
		if c.args == "hook hermes" { // It ignores the status.
			assert.Equal(t, "block", gjson.Get(output.Stdout, "action").Str, name)
		} else {
			assert.Empty(t, output.Stdout, name)
		}
	}

	h.server.Stop()
	output := h.Start(harmless, "hook", "claude-code").Finish()
	assert.Equal(t, 2, output.Status)
	assert.Contains(t, output.Stderr, "cannot be reached")
}
