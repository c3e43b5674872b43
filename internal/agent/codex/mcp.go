package codex

import (
	"crypto/sha1" //nolint:gosec // It only reproduces a name.
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/mcpconfig"
)

const serversKey = "mcp_servers"

// mcpFunctions turns SERVER__TOOL into mcp.SERVER.TOOL, with the server's name as it is configured.
// If several servers fit, the call must be allowed for each.
func mcpFunctions(name, cwd string) (functions []string) {
	for server, tool := range readings(name, layersIn(cwd)) {
		functions = append(functions, "mcp."+server+"."+tool)
	}
	if len(functions) == 0 { // a plugin's server, or an app
		return []string{"mcp." + strings.Replace(name, "__", ".", 1)}
	}
	return functions
}

func layersIn(cwd string) []layer {
	home, _ := Agent{}.Terms().Folder() // Without one, a name stays as Codex spells it.
	return configLayers(filepath.Join(home, configFile), cwd)
}

// readings has, for each configured server that SERVER__TOOL fits, the tool.
func readings(name string, layers []layer) map[string]string {
	tools := map[string]string{}
	for _, l := range layers {
		if l.only == onceTrusted { // Else any repository could give a plugin's server another name.
			continue
		}
		servers, _ := l.Get(serversKey).(map[string]any)
		for server := range servers {
			for _, spelling := range spellings(server) {
				if tool, ok := strings.CutPrefix(name, spelling+"__"); ok {
					tools[server] = tool
				}
			}
		}
	}
	return tools
}

// CallsGateway has only the files to go by, since Codex does not say where a server is.
func (a Agent) CallsGateway(c agent.Call, g mcpconfig.Gateway) bool {
	name, layers := strings.TrimPrefix(c.Tool, "mcp__"), layersIn(c.Cwd)
	// With a second __, the server could be one that the files do not name.
	if strings.Count(name, "__") != 1 || strings.HasPrefix(name, "codex_apps") {
		return false
	}
	for server := range readings(name, layers) { // There is only one.
		codex, isRunning := machine.Running(a.Terms().Program)
		return isRunning && !mayOverride(codex) && definesGateway(layers, server, sent(c, "agent_id") != "", codex, g)
	}
	return false
}

// mayOverride is true of a server too, such as the one behind an editor, whose clients can send settings with each thread.
func mayOverride(codex machine.Process) bool {
	return codex.Has("app-server", "mcp-server", "remote-control", "--ignore-user-config") || slices.ContainsFunc(codex.Args, func(arg string) bool {
		key, _, isSetting := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(arg, "--config="), "-c="), "=")
		return isSetting && (strings.Contains(key, serversKey) || strings.Contains(key, "project") || strings.Contains(key, "agents"))
	})
}

// definesGateway lets a file that Codex may not have read speak against it, but not for it.
func definesGateway(layers []layer, server string, isSubagent bool, codex machine.Process, g mcpconfig.Gateway) bool {
	var all, certain []any
	for _, l := range layers {
		folder := filepath.Dir(l.file)
		hasRoles := l.Get("agents") != nil || machine.Exists(filepath.Join(folder, "agents")) // A role has settings of its own.
		if l.broken != nil || l.Get("project_root_markers") != nil || isSubagent && hasRoles || !g.Loaded(codex, l.file) {
			return false
		}
		if !machine.Exists(l.file) && !g.Loaded(codex, folder) { // The file may have been deleted.
			return false
		}
		if all = append(all, l.Get(serversKey, server)); l.only == "" {
			certain = append(certain, l.Get(serversKey, server))
		}
	}
	return g.Is(certain...) && g.Is(all...)
}

// spellings are what Codex calls a server. The second is for one that would otherwise share its name with another.
func spellings(server string) []string {
	plain := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return '_'
	}, server)
	sum := sha1.Sum([]byte(server + "\x00" + server + "\x00")) //nolint:gosec // as above
	return []string{strings.TrimRight(plain, "_"), fmt.Sprintf("%s_%x", plain, sum[:6])}
}
