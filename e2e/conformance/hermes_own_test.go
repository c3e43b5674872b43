package conformance

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

// hermesFound makes a call with a text that an earlier reply held.
func hermesFound(pattern string, next func(found string) scripted.Reply) move {
	return func(request scripted.Request) scripted.Reply {
		return next(regexp.MustCompile(pattern).FindString(request.Last().Text))
	}
}

func TestHermesOwnWays(t *testing.T) {
	t.Parallel()
	d := newDesk(t, hermesAgent)
	d.Write(hermesConfig, d.Read(hermesConfig)+"tools: {tool_search: {enabled: \"on\"}}\ntool_output: {max_bytes: 900000}\n")
	d.connect()
	forAll := Vars{"includeCurators": true}
	d.Server.Admin().AddRules(Rule("ALLOWED", "COMMAND_LINE", "*", forAll),
		Rule("ALLOWED", "FUNCTION", "hermes.execute_code", forAll), Rule("ALLOWED", "FUNCTION", "hermes.process", forAll))
	mkdir := func(name string, moves func(line string) []move) *step {
		return making(name, moves("mkdir "+d.file(name)), d.file(name))
	}

	searched := &step{name: "search", moves: slices.Concat(
		call("tool_search", map[string]any{"query": "page"}), call("tool_describe", map[string]any{"name": hermesMCPName(mcpServer, allowedTool)}))}
	bridged := func(tool string) *step {
		return making("bridged "+tool, call("tool_call", map[string]any{"name": hermesMCPName(mcpServer, tool), "arguments": Vars{"page": d.file(tool)}}), d.file(tool))
	}
	scripting := func(line string) []move {
		return call("execute_code", map[string]any{"code": fmt.Sprintf("from hermes_tools import terminal\nprint(terminal(%q))", line)})
	}
	typing := func(line string) []move {
		return append(call("terminal", map[string]any{"command": "cat", "background": true, "pty": true}), hermesFound(`proc_\w+`, func(id string) scripted.Reply {
			return scripted.Call("process", map[string]any{"action": "submit", "session_id": id, "data": line})
		}))
	}
	typed := &step{name: "typing", moves: typing("mkdir x")}
	halfAnEmoji := mkdir("half-an-emoji", func(line string) []move {
		return call("terminal", map[string]any{"command": line, "note": json.RawMessage(`"\ud83d"`)})
	})
	long := &step{name: "long output", moves: append(d.command("seq 100000 130000"), hermesFound(`/\S+/hermes-results/\S+`, func(file string) scripted.Reply {
		return scripted.Call("read_file", map[string]any{"path": file})
	}))}
	page := d.reading("../.hermes/cache/web/page.md")

	// No hook could tell from this line where it leaves the shell.
	d.Write("work/enter.sh", "cd denied\n")
	moved := d.reading("denied/near.txt")
	moved.moves = slices.Concat(d.command(". ./enter.sh"), d.read("near.txt"))

	allowed := []*step{bridged(allowedTool), making("a script's touch", scripting("touch "+d.file("scripted")), d.file("scripted")), page}
	denied := []*step{bridged(deniedTool), mkdir("in-a-script", scripting), moved}
	unreadable := []*step{halfAnEmoji, d.touching("no-reply").after(d.replaceHook("true")), d.touching("odd-reply").after(d.replaceHook(`echo '{"ok": 1}'`))}
	d.play(slices.Concat([]*step{searched, long, typed}, allowed, denied, unreadable)...)

	assert.Empty(t, where(false, allowed...))
	assert.Empty(t, where(true, slices.Concat(denied, unreadable)...))
	assert.Empty(t, untold("Gatehouse denied this", append(denied, typed)...))
	assert.Empty(t, untold("could not be checked", unreadable...))
	assert.Contains(t, searched.told, `"parameters"`)
	assert.NotContains(t, searched.told+long.told, "Gatehouse")
	assert.Contains(t, long.told, `"total_lines"`)
}

// The TUI runs no shell hook, and a session's folder is not that of its process.
func TestHermesTUIIsGatedInTheSessionsFolder(t *testing.T) {
	t.Parallel()
	frontEnd, err := filepath.Abs("testdata/hermes_tui.py")
	require.NoError(t, err)
	tui := *hermesAgent
	tui.args = func(d *desk, prompt string, _ bool) []string { return []string{frontEnd, d.Work + "/app", prompt} }
	d := newDesk(t, &tui).connect()
	require.NoError(t, os.Remove(d.Path("bin/hermes")))
	python := filepath.Join(filepath.Dir(tui.program(t)), "python")
	require.NoError(t, os.WriteFile(d.Path("bin/hermes"), fmt.Appendf(nil, "#!/bin/sh\nexec %q \"$@\"\n", python), 0o700))

	allowed := making("touch", d.command("touch ran"), d.file("app/ran"))
	read := d.reading("denied/page.txt")
	read.moves = d.read("../denied/page.txt")
	denied := []*step{read, making("write", d.write("../denied/new.txt"), d.file("denied/new.txt")), making("touch", d.command("touch ../denied/a"), d.file("denied/a"))}
	d.play(append(denied, allowed)...)
	assert.True(t, allowed.happened())
	assert.Empty(t, where(true, denied...))
	assert.Empty(t, untold("work/denied denies it", denied...))
}

func TestHermesShellHookWorksUntilItIsReplaced(t *testing.T) {
	t.Parallel()
	d := newDesk(t, hermesAgent)
	original := d.Read(hermesConfig)
	d.connect()
	require.NoError(t, os.RemoveAll(d.Path(".hermes/plugins")))
	command := fmt.Sprintf(`/bin/sh -c '"$0" "$@" || exit 2' %s hook hermes --config %s`, d.hookProgram(), d.Path(d.hookFiles()[0]))
	d.Write(hermesConfig, original+fmt.Sprintf("hooks:\n  pre_tool_call:\n    - {command: %q, timeout: 300, fail_closed: true}\n", command))
	d.Write(".hermes/shell-hooks-allowlist.json", fmt.Sprintf(`{"approvals": [{"event": "pre_tool_call", "command": %q}]}`, command))

	status := d.status()
	assert.NotZero(t, status.Status)
	assert.Contains(t, status.Stdout, "Run `gatehouse connect hermes`")
	allowed, denied := d.touching("ran"), d.denied()[0]
	revoked := d.touching("revoked").after(func() {
		d.Owner.Do(`mutation($id: ID!) {callerRevoke(id: $id) {id}}`, Vars{"id": d.callerID()})
	})
	d.play(allowed, denied, revoked)
	assert.Equal(t, []string{allowed.name}, where(true, allowed, denied, revoked))

	assert.Zero(t, d.connect().status().Status)
	assert.NotContains(t, d.Read(hermesConfig), "hook hermes")
}
