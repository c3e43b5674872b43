package agent_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/chat"
	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/agent/reasonix"
	"github.com/gatehouse-agents/gatehouse/internal/agent/supported/hosted"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

func TestUnavailableAgentsNameTheRemedy(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	config := agent.Config{Commands: map[string]*string{reasonix.ID: new("/bin/true")}, Programs: map[string]agent.Program{"own": {Command: "/bin/true"}}}
	reasons := map[string]string{}
	for _, info := range hosted.NewRegistry(config).Agents() {
		assert.False(t, info.Available)
		reasons[info.ID] = info.Reason
	}
	assert.Contains(t, reasons[hermes.ID], "--hermes-command")
	assert.Contains(t, reasons[reasonix.ID], "--model-url")
	assert.Contains(t, reasons[chat.ID], "--model-url")
	assert.Contains(t, reasons["own"], "--unsandboxed")

	config.Unsandboxed = true
	require.NoError(t, hosted.NewRegistry(config).Check("own"))
	assert.Equal(t, fault.NotFound, fault.CodeOf(hosted.NewRegistry(config).Check("other")))
}

func TestLoadPrograms(t *testing.T) {
	load := func(text string) (map[string]agent.Program, error) {
		path := filepath.Join(t.TempDir(), "agents.json")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		return agent.LoadPrograms(path, hosted.IDs())
	}
	programs, err := load("\ufeff{\"version\": 1,\r\n\"agents\": {\"own\": {\"command\": \"own\", \"args\": [\"acp\"]}}}\r\n")
	require.NoError(t, err)
	assert.Equal(t, map[string]agent.Program{"own": {Command: "own", Args: []string{"acp"}}}, programs)

	for text, cause := range map[string]string{
		``:                  "not valid",
		`{"agents": {}}`:    `"version": 1`,
		`{"version": 1} {}`: "after its closing brace",
		`{"version": 1, "agents": {"own": {"comand": "x"}}}`:   "comand",
		`{"version": 1, "agents": {"own": {}}}`:                "no command",
		`{"version": 1, "agents": {"chat": {"command": "x"}}}`: "built in",
		`{"version": 1, "agents": {"../x": {"command": "x"}}}`: "lower-case",
	} {
		_, err := load(text)
		assert.ErrorContains(t, err, cause)
	}
}
