package copilot

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent/mcpconfig"
	"github.com/gatehouse-agents/gatehouse/internal/agent/mcpconfig/mcptest"
)

func TestSettingsThatAreGoneMayStillBeLoaded(t *testing.T) {
	const gateway, other = `{"mcpServers": {"notes": {"url": "https://gate.example/mcp/notes"}}}`, `{"mcpServers": {"notes": {"url": "https://other.example"}}}`
	for _, c := range []struct {
		stays, gone, cwd string
		want             []string
	}{
		{".copilot/mcp-config.json", "p/.mcp.json", "p", []string{"user"}},
		{"p/.mcp.json", "p/.github/mcp.json", "p", []string{"workspace"}},
		{"p/.mcp.json", "p/page", "p", []string{"workspace"}},
		{"p/.github/mcp.json", "p/.mcp.json", "p", nil},
		{"p/.mcp.json", "p/q/.github/mcp.json", "p/q", nil},
	} {
		home := t.TempDir()
		t.Setenv("HOME", home)
		t.Setenv("COPILOT_HOME", "")
		for file, text := range map[string]string{"p/.git": "", c.stays: gateway, c.gone: other} {
			write(t, home+"/"+file, text)
		}
		copilot := mcptest.Start()
		require.NoError(t, os.Remove(home+"/"+c.gone))
		write(t, home+"/.bash_history", "")
		assert.Equal(t, c.want, Agent{}.sureSources("notes", home+"/"+c.cwd, copilot, mcpconfig.Gateway{Server: "https://gate.example"}), c)
	}
}
