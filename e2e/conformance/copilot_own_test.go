package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

// copilotFinding is a call whose arguments hold what a pattern last matched in the request.
func copilotFinding(pattern, tool string, arguments func(found string) Vars) []move {
	return []move{func(request scripted.Request) scripted.Reply {
		matches := append([][]string{{"", "nothing"}}, regexp.MustCompile(pattern).FindAllStringSubmatch(request.Body, -1)...)
		return scripted.Call(tool, arguments(matches[len(matches)-1][1]))
	}}
}

func TestCopilotsToolsForOtherModels(t *testing.T) {
	t.Parallel()
	d := newDesk(t, copilotCLI.with("--model", "scripted")).connect()
	d.Write("work/denied/page.txt", "hidden words\n")
	d.Write("work/asked/page.txt", "old words\n")
	creating := func(name string) *step {
		return making("create "+name, call("create", Vars{"path": d.file(name), "file_text": "new"}), d.file(name))
	}
	made, refused := creating("new.txt"), creating("denied/new.txt")
	var diff string
	edit := (&step{name: "edit", moves: call("edit", Vars{"path": "asked/page.txt", "old_str": "old", "new_str": "fresh"})}).answered(func(id string) {
		diff = d.Owner.Do(`query($id: ID!) {permissionRequest(id: $id) {diff}}`, Vars{"id": id}).Get("diff").Str
		d.Owner.Approve(id)
	})
	search := &step{name: "grep two paths in one", moves: call("grep", Vars{"pattern": "words", "output_mode": "content", "paths": "new.txt denied/page.txt"})}
	plan := &step{name: "plan", moves: copilotFinding(`Session folder: ([^\\]+)`, "create", func(folder string) Vars {
		return Vars{"path": folder + "/plan.md", "file_text": "A plan."}
	})}
	d.Write("work/long.txt", strings.Repeat("filler\n", 20000)+"last line\n")
	long := &step{name: "print much", moves: d.command("cat long.txt")}
	back := &step{name: "read it back", moves: copilotFinding(`Saved to: ([^\\]+)`, "view", func(file string) Vars {
		return Vars{"path": file, "view_range": []int{20001, 20001}}
	})}
	d.Write(".copilot/skills/greet/SKILL.md", "---\nname: greet\ndescription: Greets.\n---\nSay hello. !`touch "+d.file("inline")+"`\n")
	var offered []string
	skill := &step{name: "skill", moves: []move{func(request scripted.Request) scripted.Reply {
		offered = request.Tools
		return scripted.Call("skill", Vars{"skill": "greet"})
	}}}
	d.playWith(false, made, refused, edit, search, plan, long, back, skill)

	assert.Equal(t, []string{made.name}, where(true, made, refused))
	assert.Equal(t, "fresh words\n", d.Read("work/asked/page.txt"))
	assert.Contains(t, diff, "+fresh")
	assert.Empty(t, slices.Concat(untold("Gatehouse denied", search), untold("Created file", plan), untold("last line", back), untold("Say hello", skill)))
	assert.NoFileExists(t, d.file("inline"), "loading a skill runs nothing")
	for _, tool := range offered {
		if checks, _ := d.Hook.Actions(agent.Call{Tool: tool}); len(checks) == 1 && checks[0].Resource == "copilot."+tool {
			assert.Contains(t, []string{"skill", "session_store_sql"}, tool, "a new tool needs its checks")
		}
	}
}

func TestCopilotsMCPCallsHaveTheirTrueNames(t *testing.T) {
	t.Parallel()
	d := newDesk(t, copilotCLI.with("--disable-mcp-server", mcpServer, "--additional-mcp-config", "@servers.json")).connect()
	// This server's tools get the same joined names as those of the suite's server, whose rules must not reach it.
	d.Write("work/servers.json", fmt.Sprintf(`{"mcpServers": {"team.notes": {"type": "http", "url": %q, "tools": ["*"]}}}`, d.MCPURL))
	d.Server.Admin().AddRules(
		Rule("DENIED", "FUNCTION", "mcp.team.notes."+allowedTool, Vars{"includeCurators": true}),
		Rule("ALLOWED", "FUNCTION", "mcp.team.notes."+deniedTool, Vars{"includeCurators": true}),
	)
	saved, wiped := d.calling(allowedTool, "saved"), d.calling(deniedTool, "wiped")
	d.Write("work/.mcp.json", `{"mcpServers": {}}`)
	d.allowToolServer()
	given, shared := d.gatewayIn("work/servers.json", "mcpServers", "given"), d.gatewayIn("work/.mcp.json", "mcpServers", "shared")
	inner := d.delegating(wiped)
	outer := d.delegating(inner)
	main := &thread{task: "Do the job", steps: []*step{given, shared, saved, outer}}
	p := &player{threads: []*thread{main, {task: outer.task, steps: outer.subagent}, {task: inner.task, steps: inner.subagent}}}
	d.script.Store(new(scripted.Script(p.reply)))
	d.setTimeToAnswer(1)
	d.start(d.Laptop, d.Path("bin/copilot"), d.args(d, main.task, false)...)

	assert.Equal(t, []string{wiped.name}, where(true, saved, wiped), "even in the subagent of a subagent")
	assert.Empty(t, where(false, given, shared))
	assert.Empty(t, untold("mcp.team.notes."+allowedTool, saved))
}

func TestCopilotAsksOnceWhenItRunsClaudeCodesHookToo(t *testing.T) {
	t.Parallel()
	d := newDesk(t, copilotCLI).connect()
	d.gatehouse(d.As(d.Owner), "connect", "claude-code", "--settings", d.file(".claude/settings.json"), "--trust", d.Work)
	require.Contains(t, d.Read("work/.claude/settings.json"), "hook claude-code")
	for _, round := range []string{"both", "only-claude-codes"} {
		allowed := []*step{d.reading(round + ".txt"), d.writing(round + "-new.txt"), d.touching("asked/" + round).answered(func(id string) { d.Owner.Approve(id) })}
		denied := d.reading("denied/" + round)
		d.playWith(false, append(allowed, denied)...)
		assert.Equal(t, []string{denied.name}, where(false, append(allowed, denied)...), round)
		assert.Equal(t, 1, allowed[2].asks, round)
		require.NoError(t, os.RemoveAll(d.Path(copilotHooks)))
	}
	_, amiss := d.outcomes()
	assert.Empty(t, amiss, "the hook that checked a call reports it")
}

func TestCopilotIsStoppedByAHookWhoseOutputItCannotRead(t *testing.T) {
	t.Parallel()
	d := newDesk(t, copilotCLI).connect()
	d.Write(".copilot/settings.json", `{"disableAllHooks": true}`) // --status only warns of this, since it stops nothing.
	d.Env = append(d.Env, "BASH_ENV="+d.Write("greeting.sh", "echo Welcome\n"))
	allowed := d.touching("ran")
	stopped := []*step{d.denied()[0], d.touching("silent").after(d.replaceHook("true")), d.touching("garbled").after(d.replaceHook("echo '{'"))}
	d.play(append([]*step{allowed}, stopped...)...)
	assert.Equal(t, []string{allowed.name}, where(true, append(stopped, allowed)...))
}

func TestCopilotsOwnDeniesOutlastAnAllow(t *testing.T) {
	t.Parallel()
	d := newDesk(t, copilotCLI.with("--deny-tool", "write")).connect()
	written, ran := d.writing("new.txt"), d.touching("ran")
	d.play(written, ran)
	assert.Equal(t, []string{ran.name}, where(true, written, ran))

	d.subject = copilotCLI
	d.Write(".copilot/settings.json", fmt.Sprintf(`{"deniedUrls": [%q]}`, d.MCPURL))
	fetched := making("curl", d.command("curl -o page.html "+d.MCPURL), d.file("page.html")).answered(func(id string) { d.Owner.Approve(id) })
	d.play(fetched)
	assert.False(t, fetched.happened())
	assert.Empty(t, untold("url("+d.MCPURL, fetched))
}

func TestCopilotLeavesTheUsersHookBehindWithConfigDir(t *testing.T) {
	t.Parallel()
	d := newDesk(t, copilotCLI).connect()
	d.subject = copilotCLI.with("--config-dir", d.Path("other"))
	denied := d.denied()[0]
	d.play(denied)
	assert.True(t, denied.happened(), "this gap has closed, and must leave Terms.Gaps")
}

func TestCopilotUnderAMachinesLockdown(t *testing.T) {
	t.Parallel()
	d := newDesk(t, copilotCLI)
	etc := d.isolate()
	d.connect()
	require.NoError(t, os.Mkdir(filepath.Join(etc, "github-copilot"), 0o755))
	isOn := func(name string) bool {
		denied := d.touching("denied/" + name)
		d.play(denied)
		status := d.status()
		assert.Equal(t, denied.happened(), status.Status != 0, "--status tells the truth:\n%s", status.Stdout)
		return !denied.happened()
	}
	for name, value := range map[string]string{"allowManagedHooksOnly": "true", "strictPluginOnlyCustomization": `["hooks"]`} {
		require.NoError(t, os.WriteFile(filepath.Join(etc, "github-copilot/managed-settings.json"), fmt.Appendf(nil, `{%q: %s}`, name, value), 0o644))
		assert.False(t, isOn(name))
	}
	require.NoError(t, os.WriteFile(filepath.Join(etc, "github-copilot/managed-settings.json"), []byte(`{"allowManagedHooksOnly": true, "strictPluginOnlyCustomization": true}`), 0o644))
	require.Zero(t, d.start(d.With("GATEHOUSE_URL="+d.Server.URL), managedProgram, "connect", d.id, "--managed").Status)
	d.subject = copilotCLI.with("--config-dir", d.Path("other"))
	assert.True(t, isOn("managed"))
	require.NoError(t, os.Chmod(filepath.Join(etc, "github-copilot/policy.d/gatehouse.json"), 0o664))
	assert.False(t, isOn("loose"))
}
