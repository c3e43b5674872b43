package codex

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/mcpconfig"
	"github.com/gatehouse-agents/gatehouse/internal/agent/mcpconfig/mcptest"
)

func TestAServerIsTheGatewayOnlyIfEveryFileAgrees(t *testing.T) {
	const gateway, other = "mcp_servers.notes.url = 'https://gate.example/mcp/notes'\n", "mcp_servers.notes.url = 'https://other.example'\n"
	g := mcpconfig.Gateway{Server: "https://gate.example"}
	for name, c := range map[string]struct {
		user, file, text string
		isStale, want    bool
	}{
		"the user's":              {user: gateway, want: true},
		"the machine's":           {file: "etc/config.toml", text: gateway, want: true},
		"a trusted project's":     {user: "projects.'HOME/p'.trust_level = 'trusted'", file: "p/.codex/config.toml", text: gateway, want: true},
		"an untrusted project's":  {file: "p/.codex/config.toml", text: gateway},
		"only a profile's":        {file: ".codex/work.config.toml", text: gateway},
		"a project disagrees":     {user: gateway, file: "p/.codex/config.toml", text: other},
		"a profile disagrees":     {user: gateway, file: ".codex/work.config.toml", text: other},
		"the machine disagrees":   {user: gateway, file: "etc/managed_config.toml", text: other},
		"a broken file":           {user: gateway, file: "p/.codex/config.toml", text: "["},
		"changed since the start": {user: gateway, isStale: true},
	} {
		home, codex := emptyMachine(t), machine.Process{Began: time.Now().Add(time.Hour)}
		if c.isStale {
			codex.Began = time.Now().Add(-time.Hour)
		}
		if write(t, home+"/.codex/config.toml", strings.ReplaceAll(c.user, "HOME", home)); c.file != "" {
			write(t, home+"/"+c.file, c.text)
		}
		layers := layersIn(home + "/p")
		assert.Equal(t, c.want, definesGateway(layers, "notes", g) && hasLoaded(codex, agent.Call{Cwd: home + "/p"}, layers, g), name)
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

func TestSettingsThatAreGoneMayStillBeLoaded(t *testing.T) {
	for name, c := range map[string]struct {
		gone []string
		args string
		want bool
	}{
		"nothing":                   {args: "-p work", want: true},
		"a file of the project":     {gone: []string{"p/q/page"}, want: true},
		"the project's settings":    {gone: []string{"p/.codex/config.toml"}},
		"the project's folder":      {gone: []string{"p/.codex"}},
		"the repository":            {gone: []string{"p/.git"}},
		"the repository and folder": {gone: []string{"p/.git", "p/.codex"}},
		"the machine's folder":      {gone: []string{"etc"}},
		"the user's settings":       {gone: []string{".codex/config.toml"}},
		"the profile":               {gone: []string{".codex/work.config.toml"}, args: "--profile work"},
		"the profile, joined":       {gone: []string{".codex/work.config.toml"}, args: "-pwork"},
		"the home":                  {gone: []string{".codex/sessions"}},
	} {
		for _, isFirstCall := range []bool{true, false} {
			home := emptyMachine(t)
			for _, file := range []string{"p/.git", "p/q/page", "p/.codex/config.toml", "etc/config.toml", ".codex/work.config.toml", ".codex/sessions/s", ".cache/x"} {
				write(t, home+"/"+file, "# text")
			}
			write(t, home+"/.codex/config.toml", "projects.'"+home+"/p'.trust_level = 'trusted'")
			codex := mcptest.Start(strings.Fields(c.args)...)
			call := parse(t, "mcp__notes__read", object{}, object{"cwd": home + "/p/q", "transcript_path": home + "/.codex/sessions/s"})
			if !isFirstCall {
				watch(codex, call).Note()
			} else if c.want && c.gone != nil { // Nothing tells that from the loss of settings.
				continue
			}
			for _, file := range c.gone {
				require.NoError(t, os.RemoveAll(home+"/"+file))
			}
			watch(codex, call).Note()
			assert.Equal(t, c.want, hasLoaded(codex, call, layersIn(call.Cwd), mcpconfig.Gateway{}), "%s, first call: %t", name, isFirstCall)
		}
	}
}
