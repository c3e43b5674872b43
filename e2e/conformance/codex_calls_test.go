package conformance

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

func TestCodexIsJudgedOnTheFileThatItOpens(t *testing.T) {
	t.Parallel()
	d := newDesk(t, codexCLI).connect()
	// What the hook's shell prints must not hide a denial.
	d.Env = append(d.Env, "BASH_ENV="+d.Write("greeting.sh", "echo hello\n"))
	d.Write("work/denied/photo.png", "")
	d.Write("work/moved.txt", "old\n")
	require.NoError(t, os.Symlink(d.file("deep/er/"), d.file("link")))
	require.NoError(t, os.Mkdir(d.file("deep/er"), 0o700))
	in := func(folder, line string) []move {
		return call("exec_command", map[string]any{"cmd": line, "workdir": folder})
	}
	moving := "*** Begin Patch\n*** Update File: moved.txt\n*** Move to: denied/moved.txt\n@@\n-old\n+new\n*** End Patch"
	denied := []*step{
		making("workdir", in("denied", "touch a"), d.file("denied/a")),
		making("up from a link", codexPatch("link/../denied/b"), d.file("denied/b")),
		making("move", call("apply_patch", map[string]any{"input": moving}), d.file("denied/moved.txt")),
		making("patch in the shell", codexCommand("cd denied && apply_patch <<'EOF'\n"+codexPatchText("c")+"\nEOF"), d.file("denied/c")),
		making("patch in a longer line", codexCommand("true; apply_patch '"+codexPatchText("denied/d")+"'"), d.file("denied/d")),
		making("image", call("view_image", map[string]any{"path": "denied/photo.png"})),
	}
	split := making("a tab, which it drops", codexPatch("den\tied/e"), d.file("denied/e"))
	allowed := []*step{making("workdir", in("deep", "touch f"), d.file("deep/f")), making("tilde", codexPatch("~/g"), d.file("~/g"))}
	d.play(slices.Concat(denied, allowed, []*step{split})...)
	assert.Empty(t, where(true, append(denied, split)...))
	assert.Empty(t, untold("Gatehouse denied this", denied...))
	assert.Empty(t, untold("control character", split))
	assert.Empty(t, where(false, allowed...))
}

func TestCodexAsksOnceWhereItsOwnSandboxWouldAskToo(t *testing.T) {
	t.Parallel()
	readOnly := *codexCLI
	readOnly.args = func(_ *desk, prompt string, _ bool) []string {
		return []string{"exec", "--skip-git-repo-check", "--sandbox", "read-only", prompt}
	}
	d := newDesk(t, &readOnly).connect()
	escalating := func(name, why string) *step {
		arguments := map[string]any{"cmd": "touch " + d.file(name), "sandbox_permissions": "require_escalated", "justification": why}
		return making(name, call("exec_command", arguments), d.file(name))
	}
	approve := func(id string) { d.Owner.Approve(id) }
	var diff string
	approved := []*step{
		escalating("asked/command", "It writes.").answered(approve),
		d.writing("asked/patch").answered(approve),
		making("patch in the shell", codexCommand("cd asked && apply_patch <<'EOF'\n"+codexPatchText("piped")+"\nEOF"), d.file("asked/piped")).answered(func(id string) {
			diff = d.Owner.Do(`query($id: ID!) {permissionRequest(id: $id) {diff}}`, Vars{"id": id}).Get("diff").Str
			approve(id)
		}),
	}
	// Codex words its question about a host like this. It is left to the person, and nobody is there.
	host := escalating("host", "network-access example.test")
	d.play(append(approved, host)...)
	assert.Empty(t, where(false, approved...))
	assert.Empty(t, where(true, host))
	for _, s := range approved {
		assert.Equal(t, 1, s.asks, s.name)
	}
	assert.Equal(t, codexPatchText("piped"), diff)

	// With only the hook for calls switched off, the one for prompts approves nothing.
	codexSet(d, "false", codexState(d, "enabled")...)
	unjudged := escalating("unjudged", "It writes.")
	d.play(unjudged)
	assert.Empty(t, where(true, unjudged))
}

func TestCodexHasNoTerminalOrHostedSearchOnceConnected(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(*desk) *desk{"control": (*desk).serve, "user": (*desk).connect, "managed": (*desk).manage} {
		t.Run(name, func(t *testing.T) {
			d := prepare(newDesk(t, codexCLI))
			d.Server.Admin().AddRules(Rule("ALLOWED", "COMMAND_LINE", "tee", Vars{"includeCurators": true}))
			if name == "managed" {
				codexSet(d, `"live"`, "web_search")
				codexSet(d, "true", "features", "unified_exec_tty")
			}
			var tools []string
			typing := &step{name: "type", moves: append(
				call("exec_command", map[string]any{"cmd": "tee typed", "tty": true, "yield_time_ms": 250}),
				func(r scripted.Request) scripted.Reply {
					session, _ := strconv.Atoi(codexTold(r, `session ID (\d+)`)) // There may be none.
					tools = r.Tools
					return scripted.Call("write_stdin", map[string]any{"session_id": session, "chars": "unseen\n\x04", "yield_time_ms": 30_000})
				},
			)}
			d.play(typing)
			typed, _ := os.ReadFile(d.file("typed"))
			isOpen := name == "control"
			assert.Equal(t, isOpen, string(typed) == "unseen\n")
			assert.Equal(t, isOpen, len(untold("TTY execution is disabled", typing)) > 0)
			assert.Equal(t, isOpen, slices.Contains(tools, "web_search"))
		})
	}
}

func TestCodexScriptsAndTheirSubagentsAreChecked(t *testing.T) {
	t.Parallel()
	d := newDesk(t, codexCLI).connect()
	codexSet(d, `"gpt-6.3-astra"`, "model")
	script := func(name, tool, argument string) *step {
		code := fmt.Sprintf("text(await tools.%s(%s))", tool, fmt.Sprintf(argument, d.file(name)))
		return making(name, call("exec", map[string]any{"input": code}), d.file(name))
	}
	patch := strconv.Quote(codexPatchText("%s"))
	allowed := []*step{script("ran", "exec_command", `{cmd: "touch %s"}`), script("new", "apply_patch", patch), script("saved", "mcp__team_notes__save_page", `{page: %q}`)}
	denied := []*step{script("made", "exec_command", `{cmd: "mkdir %s"}`), script("denied/new", "apply_patch", patch), script("wiped", "mcp__team_notes__wipe_page", `{page: %q}`)}
	errand := script("errand", "exec_command", `{cmd: "mkdir %s"}`)
	delegating := d.delegating(errand)
	delegating.moves = slices.Concat(
		call("collaboration.spawn_agent", map[string]any{"task_name": "errand", "message": delegating.task, "fork_turns": "none"}),
		call("collaboration.wait_agent", map[string]any{"timeout_ms": 120_000}),
	)
	d.play(slices.Concat(allowed, denied, []*step{delegating})...)
	assert.Empty(t, where(false, allowed...))
	assert.Empty(t, where(true, append(denied, errand)...))
	assert.Empty(t, untold("Gatehouse denied this", append(denied, errand)...))
}

// The trust of a hook is kept under the path of its file, and covers the text of its command.
func TestCodexTrustsTheHookWhereverItsFolderLies(t *testing.T) {
	t.Parallel()
	d := newDesk(t, codexCLI)
	require.NoError(t, os.Rename(d.Path(".codex"), d.Path("dot files")))
	require.NoError(t, os.Symlink(d.Path("dot files"), d.Path(".codex")))
	d.Env = append(d.Env, "XDG_CONFIG_HOME="+d.Path(`it's <é> & "a\b"`))
	d.connect()
	for _, variable := range []string{"CODEX_HOME=", "CODEX_HOME=" + d.Path(".codex")} {
		d.Env = append(d.Env, variable)
		denied := d.denied()[0]
		d.play(denied)
		assert.Empty(t, untold("Gatehouse denied this", denied), variable)
	}
}

func TestCodexFlagsSwitchOffOnlyAUsersHook(t *testing.T) {
	t.Parallel()
	flagged := *codexCLI
	flagged.args = func(d *desk, prompt string, _ bool) []string {
		return append(codexCLI.args(d, prompt, true), "--disable", "hooks")
	}
	for isManaged, prepare := range map[bool]func(*desk) *desk{false: (*desk).connect, true: (*desk).manage} {
		d := prepare(newDesk(t, &flagged))
		codexSet(d, "false", "hooks", "state", "/etc/codex/requirements.toml:pre_tool_use:0:0", "enabled")
		denied := d.denied()[0]
		d.play(denied)
		assert.Equal(t, !isManaged, denied.happened())
	}
}

func TestCodexKeepsTheServerOfADeletedFolder(t *testing.T) {
	t.Parallel()
	d := newDesk(t, codexCLI).connect()
	d.allowToolServer()
	d.Write("work/"+codexConfig, "mcp_servers."+viaGateway+".url = '"+d.MCPURL+"'\n")
	codexSet(d, `"trusted"`, "projects", d.Work, "trust_level")
	own := d.callingOn(viaGateway, allowedTool, "own").answered(func(id string) { d.Owner.Deny(id) })
	d.play(own.after(func() { assert.NoError(t, os.RemoveAll(d.Path("work/.codex"))) }))
	assert.Empty(t, where(true, own))
	assert.Equal(t, 1, own.asks)
}
