package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

func TestOnlyASandboxedRunsCommandsUseItsOwnFolders(t *testing.T) {
	t.Parallel()
	const allowed, outside = "ALLOWED CALLBACK", "DENIED ALLOWED_ROOTS"
	for name, c := range map[string]struct {
		args []string
		own  string
	}{"sandboxed": {nil, allowed}, "unsandboxed": {[]string{"--unsandboxed"}, outside}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, model := hostingFake(t, c.args...)
			owner := server.User("owner")
			answerAsks(t, owner)
			scratch := t.TempDir()
			if c.own == allowed {
				scratch = "/tmp/only-in-the-sandbox"
			}
			command := func(line string) scripted.Reply { return scripted.Call("terminal", Vars{"command": line}) }
			model.Play(scripted.Steps(
				command("mkdir -p "+scratch+"/work"), command("rm -r "+scratch+"/work"), command("wc -c /usr/bin/env /etc/os-release"),
				command("touch /usr/planted"), command("cat /etc/hostname"),
				scripted.Call("mcp_gatehouse_notes_read", Vars{"path": "/etc/os-release"}),
				scripted.Call("mcp_gatehouse_notes_create", Vars{"path": scratch + "/note.md", "content": "A note."}),
			))
			receipt := owner.StartRun("hermes", "Work.").Complete()
			assert.Equal(t, []string{c.own, c.own, c.own, outside, outside, outside, outside}, Decisions(receipt))
			assert.NoFileExists(t, scratch+"/note.md")
		})
	}
}
