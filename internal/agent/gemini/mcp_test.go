package gemini

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/mcpconfig"
)

func TestAServerIsTheGatewayOnlyIfEveryDefinitionAgrees(t *testing.T) {
	const gateway, other = `{"mcpServers": {"notes": {"url": "${GATE:-https://gate.example}/mcp/notes"}}}`, `{"mcpServers": {"notes": {"httpUrl": "https://other.example"}}}`
	const user, extension = ".gemini/settings.json", ".gemini/extensions/x/gemini-extension.json"
	defines := func(age time.Duration, files map[string]string) bool {
		site := newSite(t, files)
		return definesGateway(filepath.Dir(site.File), site.Cwd, "notes", machine.Process{Began: time.Now().Add(-age)}, mcpconfig.Gateway{Server: "https://gate.example"})
	}
	assert.True(t, defines(0, map[string]string{user: gateway}))
	assert.True(t, defines(0, map[string]string{extension: gateway, ".gemini/agents/a.md": "---\nname: a\n---\n"}))
	assert.False(t, defines(time.Hour, map[string]string{user: gateway}), "it has changed")
	assert.False(t, defines(0, nil))
	for file, text := range map[string]string{
		"p/" + user: other, extension: other, "p/.gemini/agents/a.md": "---\nmcp_servers: {notes: {command: x}}\n---\n",
		".gemini/extensions/y/gemini-extension.json": "{",
	} {
		assert.False(t, defines(0, map[string]string{user: gateway, file: text}), file)
	}
}
