package codex

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/mcpconfig"
)

func TestAServerIsTheGatewayOnlyIfEveryFileAgrees(t *testing.T) {
	const gateway, other = "mcp_servers.notes.url = 'https://gate.example/mcp/notes'\n", "mcp_servers.notes.url = 'https://other.example'\n"
	g := mcpconfig.Gateway{Server: "https://gate.example"}
	for name, c := range map[string]struct {
		user, file, text          string
		isSubagent, isStale, want bool
	}{
		"the user's":                 {user: gateway, want: true},
		"the machine's":              {file: "etc/config.toml", text: gateway, want: true},
		"a trusted project's":        {user: "projects.'HOME/p'.trust_level = 'trusted'", file: "p/.codex/config.toml", text: gateway, want: true},
		"a subagent with no role":    {user: gateway, isSubagent: true, want: true},
		"an untrusted project's":     {file: "p/.codex/config.toml", text: gateway},
		"only a profile's":           {file: ".codex/work.config.toml", text: gateway},
		"a project disagrees":        {user: gateway, file: "p/.codex/config.toml", text: other},
		"a profile disagrees":        {user: gateway, file: ".codex/work.config.toml", text: other},
		"the machine disagrees":      {user: gateway, file: "etc/managed_config.toml", text: other},
		"a broken file":              {user: gateway, file: "p/.codex/config.toml", text: "["},
		"a subagent may have a role": {user: gateway, file: ".codex/agents/a.toml", isSubagent: true},
		"changed since the start":    {user: gateway, isStale: true},
	} {
		home, codex := emptyMachine(t), machine.Process{Began: time.Now().Add(time.Hour)}
		if c.isStale {
			codex.Began = time.Now().Add(-time.Hour)
		}
		if write(t, home+"/.codex/config.toml", strings.ReplaceAll(c.user, "HOME", home)); c.file != "" {
			write(t, home+"/"+c.file, c.text)
		}
		assert.Equal(t, c.want, definesGateway(layersIn(home+"/p"), "notes", c.isSubagent, codex, g), name)
	}
}

func TestACommandLineCanOverrideAServer(t *testing.T) {
	for line, want := range map[string]bool{
		"exec -c model=x prompt": false, "-c mcp_servers.notes.url=x": true, "-cmcp_servers={}": true, "--config=mcp_servers.notes.url=x": true,
		"-c=mcp_servers.notes.url=x": true, "app-server --listen unix://": true, "exec --ignore-user-config": true,
	} {
		assert.Equal(t, want, mayOverride(machine.Process{Args: strings.Fields("codex " + line)}), line)
	}
}
