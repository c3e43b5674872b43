package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func TestHermesHookJudgesWhatHermesWillOpen(t *testing.T) {
	t.Parallel()
	h := newHooked(t)
	for _, file := range []string{"work/key", "work/my notes/a", "work/app/key"} {
		h.Write(file, "")
	}
	forAll := Vars{"includeCurators": true}
	h.server.Admin().AddRules(Rule("DENIED", "FILE_ACCESS", h.Path("work/app/key"), forAll),
		Rule("ALLOWED", "FILE_ACCESS", h.Path("work"), forAll), Rule("ALLOWED", "COMMAND_LINE", "*", forAll))
	in := func(session, tool string, input Vars) string {
		return h.Start(strings.Replace(hookInput(h.Path("work"), tool, input), "session-1", session, 1), "hook", "hermes").Finish().Stdout
	}
	run := func(line string) string { return in("one", "terminal", Vars{"command": line}) }
	const allowed, denied = "{}\n", "Gatehouse denied"

	for _, path := range []string{"key app/key", "key,app/key", "my notes, app/key", "none\tapp/key"} {
		assert.Contains(t, in("one", "search_files", Vars{"path": path}), denied, path)
	}
	assert.Equal(t, allowed, in("one", "search_files", Vars{"path": h.Path("work/my notes")}))

	for _, move := range []string{"cd app", "cd app && ls"} {
		assert.Equal(t, allowed, run("cat key"))
		assert.Equal(t, allowed, run(move))
		assert.Contains(t, run("cat key"), denied, move)
		assert.Contains(t, in("one", "read_file", Vars{"path": "key"}), denied, move)
		assert.Equal(t, allowed, run("ls"))
		assert.Equal(t, allowed, in("another", "read_file", Vars{"path": "key"}))
		assert.Equal(t, allowed, run("cd ~/work"))
	}

	assert.Equal(t, allowed, run("pushd app; popd"))
	lost := h.Start(strings.Replace(hookInput(h.Path("work"), "read_file", Vars{"path": "key"}), "session-1", "one", 1), "hook", "hermes").Finish()
	assert.Contains(t, lost.Stderr, "give an absolute path")
	assert.Equal(t, allowed, in("one", "terminal", Vars{"command": "cat key", "workdir": h.Path("work")}))
	assert.Empty(t, h.statuses())
}
