package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent/agenttest"
	"github.com/gatehouse-agents/gatehouse/internal/agent/reasonix"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

// stdioOnly is the real Reasonix behind a filter: it advertises no HTTP, and cannot use a server that it is given that way.
const stdioOnly = `#!/bin/sh
sed -u 's/"url":"[^"]*"/"url":""/' | "$(dirname "$0")/real" "$@" | sed -u 's/"http":true/"http":false/'
`

func TestAnAgentThatAdvertisesNoHTTPGetsTheBuiltinToolsOverStdio(t *testing.T) {
	t.Parallel()
	launcher, err := filepath.EvalSymlinks(agenttest.Reasonix(t))
	require.NoError(t, err)
	program, err := os.ReadFile(reasonix.Agent{}.Traits().Native(launcher))
	require.NoError(t, err)
	bin := t.TempDir()
	require.NoError(t, os.WriteFile(bin+"/real", program, 0o755))
	require.NoError(t, os.WriteFile(bin+"/filtered", []byte(stdioOnly), 0o755))
	server := New(t, "--reasonix-command", bin+"/filtered", "--agent-path", bin)
	model := server.WithModel()
	owner := server.Start().User("owner")
	plant(t, owner.Workspace()+"/hr/pay.md", "DENIED-TEXT")
	server.Admin().AddRules(Rule("DENIED", "FILE_ACCESS", owner.Workspace()+"/hr"))

	model.Play(scripted.Steps(
		builtin("notes_create", Vars{"path": "plan.md", "content": "A plan.\n"}),
		builtin("notes_read", Vars{"path": "hr/pay.md"}),
	))
	receipt := owner.StartRun("reasonix", "Work.").Complete()

	results := toolResults(model)
	require.Len(t, results, 2)
	assert.Contains(t, results[0], "Created")
	assert.FileExists(t, owner.Workspace()+"/plan.md")
	assert.Contains(t, results[1], "denied")
	assert.NotContains(t, results[1], "DENIED-TEXT")
	assert.Equal(t, []string{"ASK_USER USER", "ALLOWED USER", "DENIED ENFORCED_RULE"}, Decisions(receipt))
}
