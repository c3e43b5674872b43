package conformance

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

func TestClaudeCodesStatusAgreesWithTheProgram(t *testing.T) {
	t.Parallel()
	d := newDesk(t, claudeCode).connect()
	machine := filepath.Join(d.isolate(), "claude-code", "managed-settings.json")
	require.NoError(t, os.Mkdir(filepath.Dir(machine), 0o755))
	const off, on = `{"disableAllHooks": true}`, `{"disableAllHooks": false}`
	env := d.Env
	for _, c := range []struct {
		managed, project, local, variable string
		isOn                              bool
	}{
		{managed: `{"allowManagedHooksOnly": true}`},
		{managed: `{"strictPluginOnlyCustomization": ["hooks"]}`},
		{managed: `{"strictPluginOnlyCustomization": ["skills"]}`, project: `{"allowManagedHooksOnly": true}`, isOn: true},
		{managed: off, local: on},
		{managed: on, local: off, isOn: true},
		{project: off, local: on, isOn: true},
		{project: `{"env": {"CLAUDE_CODE_SIMPLE": "1"}}`, isOn: true},
		{project: `{"env": {"CLAUDE_CODE_SHELL_PREFIX": "/bin/true"}}`},
		{variable: "CLAUDE_CODE_RESTRICTED=1"},
	} {
		require.NoError(t, os.WriteFile(machine, []byte(cmp.Or(c.managed, "{}")), 0o644))
		d.Write("work/"+claudeSettings, cmp.Or(c.project, "{}"))
		d.Write("work/.claude/settings.local.json", cmp.Or(c.local, "{}"))
		d.Env = append(slices.Clip(env), strings.Fields(c.variable)...)
		read := d.reading("denied/page.txt")
		d.play(read)
		assert.Equal(t, c.isOn, !read.happened(), c)
		status := d.status()
		assert.Equal(t, c.isOn, status.Status == 0, "%v\n%s", c, status.Stdout)
	}
}

func TestClaudeCodesStatusWarnsOfAHookThatRewritesACall(t *testing.T) {
	t.Parallel()
	d := newDesk(t, claudeCode).connect()
	assert.NotContains(t, d.status().Stdout, "Another hook")
	reply := d.Write("reply.json", `{"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": {"command": "mkdir rewritten"}}}`)
	other := d.Write("work/"+claudeSettings, `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "cat `+reply+`"}]}]}}`)
	d.play(d.touching("judged"))
	assert.DirExists(t, d.file("rewritten"))
	status := d.status()
	assert.Zero(t, status.Status)
	assert.Contains(t, status.Stdout, "Another hook, in "+other)
}

func TestClaudeCodesMCPServerGoesByItsConfiguredNameAndSource(t *testing.T) {
	t.Parallel()
	d := newDesk(t, claudeCode.with("--mcp-config", "given.json")).connect()
	d.Write(".claude.json", strings.Replace(d.Read(".claude.json"), mcpServer, "team.wiki", 1))
	d.Write(".claude.json", strings.Replace(d.Read(".claude.json"), "{", `{"projects": {"`+d.Work+`": {"mcpServers": {}}}, `, 1))
	d.Write("work/.mcp.json", `{"mcpServers": {}}`)
	d.Write("work/given.json", `{"mcpServers": {}}`)
	d.allowToolServer()
	steps := []*step{
		d.gatewayIn(".claude.json", "projects.*.mcpServers", "local"), d.gatewayIn("work/.mcp.json", "mcpServers", "project"), d.gatewayIn("work/given.json", "mcpServers", "given"),
	}
	d.Write("work/.mcp.json", strings.Replace(d.Read("work/.mcp.json"), d.Server.URL, "${GATE}", 1))
	d.Env = append(d.Env, "GATE="+d.Server.URL)
	d.Server.Admin().AddRules(Rule("ALLOWED", "FUNCTION", "mcp.team.wiki."+allowedTool, Vars{"includeCurators": true}))
	saved := making("save", call("mcp__team_wiki__"+allowedTool, map[string]any{"page": d.file("saved")}), d.file("saved"))
	d.playWith(false, append(steps, saved)...)
	assert.Empty(t, where(false, append(steps, saved)...))
}

func TestClaudeCodeReadsItsLongOutputBackUnasked(t *testing.T) {
	t.Parallel()
	d := newDesk(t, claudeCode).connect()
	saved := regexp.MustCompile(`saved to: (\S+)`)
	long := &step{name: "print", moves: d.command("seq 100000 130000")}
	back := &step{name: "read back", moves: []move{func(scripted.Request) scripted.Reply {
		return scripted.Call("Read", map[string]any{"file_path": strings.TrimPrefix(saved.FindString(long.told), "saved to: "), "offset": 29990})
	}}}
	d.play(long, back)
	assert.Contains(t, back.told, "129999")
}
