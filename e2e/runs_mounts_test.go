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
			server, model := hosting(t, c.args...)
			owner := server.User("owner")
			answerAsks(t, owner)
			scratch := t.TempDir()
			if c.own == allowed {
				scratch = "/tmp/only-in-the-sandbox"
			}
			model.Play(scripted.Steps(
				bash("mkdir -p "+scratch+"/work"), bash("rm -r "+scratch+"/work"), bash("wc -c /usr/bin/env /etc/os-release"),
				bash("touch /usr/planted"), bash("cat /etc/hostname"),
				builtin("notes_read", Vars{"path": "/etc/os-release"}),
				builtin("notes_create", Vars{"path": scratch + "/note.md", "content": "A note."}),
			))
			receipt := owner.StartRun("reasonix", "Work.").Complete()
			assert.Equal(t, []string{c.own, c.own, c.own, outside, outside, outside, outside}, Decisions(receipt))
			assert.NoFileExists(t, scratch+"/note.md")
		})
	}
}
