package gemini

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/mcpconfig"
	"github.com/gatehouse-agents/gatehouse/internal/agent/mcpconfig/mcptest"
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

func TestSettingsThatAreGoneMayStillBeLoaded(t *testing.T) {
	const gateway = `{"mcpServers": {"notes": {"url": "https://gate.example/mcp/notes"}}}`
	for gone, want := range map[string]bool{"p/page": true, "p/.gemini": false, "p/.gemini/agents": false, ".gemini/settings.json": false} {
		t.Setenv("XDG_CACHE_HOME", "")
		files := map[string]string{".gemini/extensions/x/gemini-extension.json": gateway, ".gemini/settings.json": "{}", "p/page": ""}
		if strings.HasPrefix(gone, "p/.gemini") {
			files[gone+"/settings.json"] = "{}"
		}
		site := newSite(t, files)
		gemini, home := mcptest.Start(), filepath.Dir(site.File)
		watch(gemini, home, site.Cwd).Note()
		require.NoError(t, os.RemoveAll(filepath.Join(home, "..", gone)))
		assert.Equal(t, want, definesGateway(home, site.Cwd, "notes", gemini, mcpconfig.Gateway{Server: "https://gate.example"}), gone)
	}
}
