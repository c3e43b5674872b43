package conformance

import (
	"fmt"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent/agenttest"
)

const hermesConfig, hermesPlugin = ".hermes/config.yaml", ".hermes/plugins/gatehouse/__init__.py"

var hermesAgent = enrol(&subject{
	id:      "hermes",
	program: agenttest.Hermes,
	setUp: func(d *desk) []string {
		d.Write(hermesConfig, fmt.Sprintf(`model: {provider: custom, default: scripted, base_url: %q, api_key: none, context_length: 1000000}
mcp_servers:
  %s: {url: %q}
mcp_discovery_timeout: 60
model_catalog: {enabled: false}
security: {allow_lazy_installs: false, tirith_enabled: false}
memory: {nudge_interval: 0}
skills: {creation_nudge_interval: 0}
`, d.ModelURL+"/v1", mcpServer, d.MCPURL))
		return nil
	},
	addMCP: func(d *desk, name, address, authorization string) string {
		hermesReplace(d, hermesConfig, "mcp_servers:\n", fmt.Sprintf("mcp_servers:\n  %s: {url: %q, headers: {Authorization: %q}}\n", name, address, authorization))
		return hermesConfig
	},
	args: func(_ *desk, prompt string, noPrompts bool) []string {
		if noPrompts {
			return []string{"--oneshot", prompt}
		}
		return []string{"chat", "--quiet", "--query", prompt}
	},

	command: func(line string) []move { return call("terminal", map[string]any{"command": line}) },
	read:    func(path string) []move { return call("read_file", map[string]any{"path": path}) },
	write:   func(path string) []move { return call("write_file", map[string]any{"path": path, "content": "new\n"}) },
	mcp: func(server, tool string, arguments map[string]any) []move {
		return call(hermesMCPName(server, tool), arguments)
	},
	delegate: func(task string) []move {
		return call("delegate_task", map[string]any{"goal": task})
	},
	patch: func(paths ...string) []move {
		patch := "*** Begin Patch\n*** Add File: " + strings.Join(paths, "\n+new\n*** Add File: ") + "\n+new\n*** End Patch"
		return call("patch", map[string]any{"mode": "patch", "patch": patch})
	},

	hurry: func(d *desk) { hermesReplace(d, hermesPlugin, "TIMEOUT = 300", "TIMEOUT = 2") },
	switches: map[string]func(d *desk) []string{
		"safe mode in .env": func(d *desk) []string {
			d.Write(".hermes/.env", "HERMES_SAFE_MODE=1\n")
			return nil
		},
		"plugins.disabled": func(d *desk) []string {
			hermesReplace(d, hermesConfig, "plugins:\n", "plugins:\n  disabled: [gatehouse]\n")
			return nil
		},
		"another active profile": func(d *desk) []string {
			d.Write(".hermes/profiles/coder/config.yaml", d.Read(hermesConfig))
			d.Write(".hermes/active_profile", "coder\n")
			return nil
		},
	},
})

func hermesMCPName(server, tool string) string {
	return strings.ReplaceAll("mcp__"+server+"__"+tool, "-", "_")
}

func hermesReplace(d *desk, file, old, with string) {
	require.Contains(d.t, d.Read(file), old)
	d.Write(file, strings.Replace(d.Read(file), old, with, 1))
}
