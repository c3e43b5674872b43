package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func TestHookMatchesAnAllowOnAFolderInTheHome(t *testing.T) {
	t.Parallel()
	h := newHooked(t)
	for _, name := range []string{"work/plain", "work/private/key", "absolute/plain", "other/file"} {
		h.Write(name, "")
	}
	h.link("work/out", "../other/file")
	always, admin := Vars{"includeCurators": true}, h.server.Admin()
	admin.AddRules(
		Rule("DENIED", "FILE_ACCESS", h.Path("work/private")), Rule("ALLOWED", "FILE_ACCESS", "~/work", always),
		Rule("ALLOWED", "FILE_ACCESS", "~/work/.mcp.json", always), Rule("ALLOWED", "FILE_ACCESS", h.Path("absolute"), always),
		Rule("ALLOWED", "COMMAND_LINE", "cat", always))
	expect := func(want string, paths ...string) {
		for _, path := range paths {
			assert.Regexp(t, want, claudeSays(t, h.claude("work", "Write", Vars{"file_path": path}).Finish()), path)
			assert.Regexp(t, want, claudeSays(t, h.claude("work", "Bash", Vars{"command": "cat ./plain > " + path}).Finish()), path)
		}
	}
	allowed := []string{"plain", "~/work/new", h.Path("work/sub/new"), ".mcp.json"}
	expect("^allow", allowed...)
	expect("^deny", "private/key")

	admin.AddRules(Rule("DENIED", "FILE_ACCESS", "*"))
	expect("^allow", allowed...)
	expect("^deny", "private/key", "out", "../other/file", h.Path("workshop/file"))
	assert.Regexp(t, "^allow", claudeSays(t, h.claude("work", "Bash", Vars{"command": `cat "` + h.Path("work/a b") + `"`}).Finish()))
	assert.Regexp(t, "^allow", claudeSays(t, h.claude("work", "Write", Vars{"file_path": h.Path("absolute/plain")}).Finish()))
	assert.Empty(t, h.statuses(), "nobody was asked")
}

func TestHookAsksOnceAboutAFileThatRunsLater(t *testing.T) {
	t.Parallel()
	h := newLinkedHome(t)
	h.Write("work/.git/hooks/sample", "")
	h.link("work/scripts", ".git/hooks")
	h.link("work/.mcp.json", "plain")
	h.server.Admin().AddRules(Rule("ALLOWED", "COMMAND_LINE", "cp", Vars{"includeCurators": true}))
	calls := []struct {
		tool  string
		input Vars
	}{
		{"Write", Vars{"file_path": ".claude/settings.json"}},
		{"Write", Vars{"file_path": "scripts/pre-commit"}},
		{"Write", Vars{"file_path": ".mcp.json"}},
		{"Bash", Vars{"command": "cp plain ~/.zshrc"}},
	}
	for _, c := range calls {
		running := h.claude("work", c.tool, c.input)
		id := h.nextAsk().Get("id").Str
		assert.Contains(t, h.owner.Do(`query($id: ID!) {permissionRequest(id: $id) {reason}}`, Vars{"id": id}).Get("reason").Str, "can run code later", c.input)
		h.owner.Approve(id, rememberAnHour)
		assert.Regexp(t, "^allow", claudeSays(t, running.Finish()), c.input)
		assert.Regexp(t, "^allow", claudeSays(t, h.claude("work", c.tool, c.input).Finish()), c.input)
	}
	for range 2 { // An exact answer names the line, and not where its link leads.
		running := h.claude("work", "Bash", Vars{"command": "cp plain scripts/pre-push"})
		h.owner.Approve(h.nextAsk().Get("id").Str, rememberAnHour)
		assert.Regexp(t, "^allow", claudeSays(t, running.Finish()))
	}
	assert.Len(t, h.statuses(), len(calls)+2)

	h.server.Admin().AddRules(Rule("DENIED", "FUNCTION", "hook.settings"))
	assert.Regexp(t, "^deny", claudeSays(t, h.claude("work", calls[0].tool, calls[0].input).Finish()))
}
