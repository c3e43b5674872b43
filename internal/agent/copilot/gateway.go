package copilot

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/mcpconfig"
)

const serversKey = "mcpServers"

// CallsGateway takes the address from the files, and the server and its source from the session's log.
// A subagent, a custom agent and an editor can bring servers of their own, under any name.
func (a Agent) CallsGateway(c agent.Call, g mcpconfig.Gateway) bool {
	copilot, isRunning := machine.Running(a.Terms().Program)
	if !isRunning || copilot.Has("--agent", "--acp", "--server", "--headless", "--ui-server") || gjson.GetBytes(c.Sent, "agentId").Exists() {
		return false
	}
	for i, sign := range c.Tool { // The files come first, since the log takes a while.
		if sign != '-' {
			continue
		}
		name := c.Tool[:i]
		sure := a.sureSources(name, c.Cwd, copilot, g)
		if len(sure) == 0 {
			continue
		}
		start, isCustom := a.awaitStart(c)
		if !isCustom && serverOf(start) == name && start.Get("mcpTransport").Str == "http" && slices.Contains(sure, start.Get("mcpConfigSource").Str) {
			return true
		}
	}
	return false
}

// sureSources are those in which a server of that name is sure to be the gateway.
func (a Agent) sureSources(name, cwd string, copilot machine.Process, g mcpconfig.Gateway) (sources []string) {
	user, files := a.usersDefinitions(name, cwd, copilot)
	workspace, ahead := workspaceDefinitions(name, cwd)
	if !g.Is(slices.Concat(user, workspace)...) {
		return nil
	}
	if g.Is(user...) && g.Loaded(copilot, files...) {
		sources = append(sources, "user")
	}
	if g.Is(workspace...) && g.Untouched(copilot, ahead...) {
		sources = append(sources, "workspace")
	}
	return sources
}

// usersDefinitions counts those on the command line too, as Copilot does.
func (a Agent) usersDefinitions(name, cwd string, copilot machine.Process) (entries []any, files []string) {
	home, _ := a.Terms().Folder() // Without one, there is no log either.
	files = []string{filepath.Join(home, "mcp-config.json")}
	entries = []any{mcpconfig.Read(files[0], serversKey, name)}
	for _, given := range copilot.Values("--additional-mcp-config") {
		if file, isFile := strings.CutPrefix(given, "@"); isFile {
			if given = file; !filepath.IsAbs(file) {
				given = filepath.Join(cwd, file)
			}
			if files = append(files, given); !machine.Exists(given) {
				return nil, nil
			}
		}
		entries = append(entries, mcpconfig.Given(given, cwd, serversKey, name))
	}
	return entries, files
}

// workspaceDefinitions also returns the files, there or missing, as far as the first that defines the server. That one wins.
func workspaceDefinitions(name, cwd string) (entries []any, ahead []string) {
	top, _ := machine.RepositoryOf(cwd)
	for _, folder := range machine.Upwards(cwd, top) {
		for _, file := range []string{filepath.Join(folder, ".mcp.json"), filepath.Join(folder, ".github", "mcp.json")} {
			if !slices.ContainsFunc(entries, func(entry any) bool { return entry != nil }) {
				ahead = append(ahead, file)
			}
			entries = append(entries, mcpconfig.Read(file, serversKey, name), mcpconfig.Read(file, name))
		}
	}
	return entries, ahead
}
