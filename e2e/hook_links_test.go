package e2e

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

// newLinkedHome has a trusted folder "work", a denied folder "vault", and links between them.
func newLinkedHome(t *testing.T) *hooked {
	h := newHooked(t)
	for _, name := range []string{"work/plain", "work/sub/plain", "vault/key", "vault/inner/key", "locked/file", "other/file", "tilde/file", "review/file"} {
		h.Write(name, "")
	}
	for name, target := range map[string]string{
		"work/key": "../vault/key", "work/dir": h.Path("vault"), "work/inner": "../vault/inner", "work/dangling": "../vault/new/file",
		"work/chain": "key", "work/sub/deep": "../../vault/key", "work/locked": "../locked/file", "work/out": "../other/file",
		"work/same": "plain", "work/review": "../review/file", "work/loop": "loop", "vault/exit": "../work", "shortcut": "work",
	} {
		h.link(name, target)
	}
	always := Vars{"includeCurators": true}
	h.server.Admin().AddRules(
		Rule("DENIED", "FILE_ACCESS", h.Path("vault")), Rule("DENIED", "FILE_ACCESS", "~/tilde"),
		Rule("DENIED", "FILE_ACCESS", h.Path("locked"), Vars{"access": "WRITE"}), Rule("ASK_USER", "FILE_ACCESS", h.Path("review"), always),
		Rule("ALLOWED", "FILE_ACCESS", h.Path("locked"), always),
		Rule("ALLOWED", "FILE_ACCESS", h.Path("work"), always), Rule("ALLOWED", "COMMAND_LINE", "cat", always), Rule("ALLOWED", "COMMAND_LINE", "rm", always))
	return h
}

func TestHookDeniesThroughLinks(t *testing.T) {
	t.Parallel()
	h := newLinkedHome(t)
	for path, want := range map[string]string{
		"plain": "allow", "same": "allow", "new/file": "allow", "~/shortcut/new": "allow",
		"key": "deny", "chain": "deny", "dir/new/file": "deny", "dangling": "deny", "locked": "deny", "~/vault/key": "deny",
		"inner/../key": "deny", "missing/../key": "deny", "../vault/exit/plain": "deny", h.Path("tilde/file"): "deny",
	} {
		assert.Regexp(t, "^"+want, claudeSays(t, h.claude("work", "Write", Vars{"file_path": path}).Finish()), path)
	}
	for line, want := range map[string]string{
		"cat plain same": "allow", "cat locked": "allow", "rm loop": "allow", "echo hi > same 2>&1": "allow", "cat <(echo hi) > /dev/stderr": "allow",
		"cat key": "deny", `cat "k"e\y`: "deny", "cat ke?": "deny", "cat {plain,key}": "deny", "cat dir/*": "deny", "cat inner/../key": "deny",
		"cat < key": "deny", "echo hi > dangling": "deny", "echo hi >> locked": "deny", "echo $(cat key)": "deny", "dd if=key": "deny",
		"cd sub && cat deep": "deny", "cd dir && cat inner/key": "deny", "bash -lc 'cat key'": "deny", "cat ~/work/key": "deny",
		`cat "$HOME/vault/key"`: "deny", "for f in key; do cat $f; done": "deny",
	} {
		assert.Regexp(t, "^"+want, claudeSays(t, h.claude("work", "Bash", Vars{"command": line}).Finish()), line)
	}
	for _, cwd := range []string{"work/inner", "vault/exit"} {
		assert.Regexp(t, "^deny", claudeSays(t, h.claude(cwd, "Bash", Vars{"command": "cat ./plain"}).Finish()), cwd)
		assert.Regexp(t, "^deny", claudeSays(t, h.claude(cwd, "Grep", Vars{"pattern": "x"}).Finish()), cwd)
	}
	for _, workdir := range []string{"~/vault", "~/work/dir", "inner/.."} {
		call := hookInput(h.Path("work"), "terminal", Vars{"command": "cat ./key", "workdir": workdir})
		assert.Contains(t, h.Start(call, "hook", "hermes").Finish().Stdout, "block", workdir)
	}
	assert.Empty(t, h.statuses(), "nobody is asked about a call that is denied")
	assert.NotEmpty(t, h.owner.Audit(Vars{"result": "DENIED", "resourceContains": h.Path("vault/new/file")}))
}

func TestHookAsksOnceAboutALink(t *testing.T) {
	t.Parallel()
	h := newLinkedHome(t)
	h.Write("work/--a.flag", "")
	calls := []struct {
		tool  string
		input Vars
		want  string
	}{
		{"Write", Vars{"file_path": "out"}, h.Path("other/file")},
		{"Bash", Vars{"command": "echo hi > out"}, "echo hi > out"},
		{"Bash", Vars{"command": "make > out"}, "make > out"},
		{"Bash", Vars{"command": "cat review"}, "cat review"},
		{"Write", Vars{"file_path": ".claude/settings.local.json"}, h.Path("work/.claude/settings.local.json")},
		{"Bash", Vars{"command": "echo '{}' > .claude/settings.json"}, "echo '{}' > .claude/settings.json"},
		{"Bash", Vars{"command": "cat *.flag"}, "cat *.flag"},
		{"PowerShell", Vars{"command": "make"}, "make"},
		{"PowerShell", Vars{"command": `echo a\; make`}, `echo a\; make`},
	}
	for _, c := range calls {
		running := h.claude("shortcut", c.tool, c.input)
		ask := h.nextAsk()
		assert.Equal(t, c.want, ask.Get("resource").Str)
		assert.Contains(t, ask.Get("description").Str, " leads to "+h.Home)
		h.owner.Approve(ask.Get("id").Str)
		assert.Regexp(t, "^allow", claudeSays(t, running.Finish()))
	}
	assert.Len(t, h.statuses(), len(calls))

	running := h.claude("shortcut", "Bash", Vars{"command": "echo hi > out > review"})
	ask := h.nextAsk()
	parts := h.owner.Do(`query($id: ID!) {permissionRequest(id: $id) {parts {text result}}}`, Vars{"id": ask.Get("id").Str})
	assert.Subset(t, Strings(parts.Get(`parts.#(result=="ASK_USER")#.text`)), []string{h.Path("other/file"), h.Path("review/file")})
	assert.Contains(t, ask.Get("description").Str, " leads to "+h.Home)
	h.owner.Approve(ask.Get("id").Str)
	assert.Regexp(t, "^allow", claudeSays(t, running.Finish()))
	assert.Len(t, h.statuses(), len(calls)+1)

	running = h.claude("work", "Write", Vars{"file_path": "out"})
	id := h.nextAsk().Get("id").Str
	require.NoError(t, os.Remove(h.Path("work/out")))
	h.link("work/out", "../vault/key")
	h.owner.Approve(id)
	assert.Regexp(t, "^deny: .*link changed", claudeSays(t, running.Finish()))
}

func TestHookAsksOnceAboutAPatch(t *testing.T) {
	t.Parallel()
	h := newLinkedHome(t)
	const patch = "*** Update File: plain\n*** Update File: out\n*** Add File: ../new $file\n"
	running := h.Start(hookInput(h.Path("work"), "patch", Vars{"patch": patch}), "hook", "hermes")
	ask := h.nextAsk()
	assert.Equal(t, []string{h.Path("new $file"), h.Path("other/file"), h.Path("work/plain")}, resourcesOf(ask))
	assert.Equal(t, patch, ask.Get("diff").Str)
	h.owner.Approve(ask.Get("id").Str)
	assert.Equal(t, Output{Stdout: "{}\n"}, running.Finish())
	assert.Equal(t, []string{"APPROVED"}, h.statuses())
}

func TestHookLooksAgainAtWhatAnAnswerCovers(t *testing.T) {
	t.Parallel()
	h := newLinkedHome(t)
	running := h.claude("work", "Bash", Vars{"command": "report > out"})
	id := h.nextAsk().Get("id").Str
	other := h.caller.Check(Shell("report")).Get("request.id").Str
	h.nextAsk()
	h.owner.Approve(other, Vars{"remember": Vars{"seconds": 3600, "prefixes": []Vars{{"permissionType": "COMMAND_LINE", "prefix": "report"}}}})
	assert.Contains(t, h.statuses(), "PENDING", "nobody has approved the file behind the link")
	h.owner.Approve(id)
	assert.Regexp(t, "^allow", claudeSays(t, running.Finish()))

	running = h.claude("work", "Bash", Vars{"command": "cmake > out"})
	ask := h.nextAsk()
	h.server.Admin().AddRules(Rule("DENIED", "FILE_ACCESS", h.Path("other")))
	h.owner.Approve(ask.Get("id").Str)
	assert.Regexp(t, "^deny", claudeSays(t, running.Finish()), "a deny that came meanwhile holds")
}
