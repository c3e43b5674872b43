package opencode

import (
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/mcpconfig"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/policy"
)

var notInToolName = lazy.Regexp(`[^a-zA-Z0-9_-]`)

// readings has the tool for each server that the name SERVER_TOOL could mean, since opencode does not tell which.
func readings(name string, servers []string) map[string]string {
	tools := map[string]string{}
	for _, server := range servers {
		prefix := notInToolName.ReplaceAllStringFunc(server, func(character string) string {
			return strings.Repeat("_", utf16.RuneLen([]rune(character)[0])) // JavaScript replaces each half of a pair.
		})
		if tool, ok := strings.CutPrefix(name, prefix+"_"); ok {
			tools[server] = tool
		}
	}
	return tools
}

func mcpChecks(c agent.Call, servers []string) []policy.Action {
	var functions []string
	for server, tool := range readings(c.Tool, servers) {
		functions = append(functions, "mcp."+server+"."+tool)
	}
	return toolcall.Invoke(c.Input, "", functions...)
}

// CallsGateway goes by the settings that opencode has loaded, which the plugin sends.
// While opencode listens on a port, a client can put another server under the same name, and no plugin is told.
func (a Agent) CallsGateway(c agent.Call, g mcpconfig.Gateway) bool {
	s, _ := surroundingsOf(c)                            // It has been read once already.
	for server := range readings(c.Tool, s.MCPServers) { // There is only one.
		opencode, isRunning := machine.Running(a.Terms().Program)
		listens := opencode.Has("serve", "web", "acp", "--port", "--hostname", "--mdns")
		return isRunning && !listens && g.Is(mcpconfig.Entry(gjson.ParseBytes(c.Sent), "mcp_entries", server))
	}
	return false
}
