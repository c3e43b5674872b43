package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

func TestAHostedRunAsksBeforeItWritesAFileThatRunsLater(t *testing.T) {
	t.Parallel()
	server, model := hosting(t)
	owner := server.User("owner")
	workspace := owner.Workspace()
	server.Admin().AddRules(Rule("ALLOWED", "FILE_ACCESS", workspace, Vars{"includeCurators": true}))
	answerAsks(t, owner)
	model.Play(scripted.Steps(
		builtin("notes_create", Vars{"path": "plan.md", "content": "A plan.\n"}),
		builtin("notes_create", Vars{"path": ".claude/commands/refused.md", "content": "Run me.\n"})))
	receipt := owner.StartRun("reasonix", "Work.").Receipt()

	assert.Equal(t, []string{workspace + "/plan.md"}, Strings(receipt.Get("filesChanged")))
	assert.NoFileExists(t, workspace+"/.claude/commands/refused.md")
	assert.Len(t, owner.Audit(Vars{"result": "ASK_USER", "resourceContains": "refused.md"}), 1)
}
