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
		user, workspace, files := a.definitions(name, c.Cwd, copilot)
		if !g.Is(slices.Concat(user, workspace)...) || !g.Loaded(copilot, files...) {
			continue
		}
		start, isCustom := a.awaitStart(c)
		inSource := map[string][]any{"user": user, "workspace": workspace}[start.Get("mcpConfigSource").Str]
		if !isCustom && serverOf(start) == name && start.Get("mcpTransport").Str == "http" && g.Is(inSource...) {
			return true
		}
	}
	return false
}

// definitions counts those on the command line as the user's, as Copilot does.
func (a Agent) definitions(name, cwd string, copilot machine.Process) (user, workspace []any, files []string) {
	home, _ := a.Terms().Folder() // Without one, there is no log either.
	files = []string{filepath.Join(home, "mcp-config.json")}
	user = []any{mcpconfig.Read(files[0], serversKey, name)}
	for _, given := range copilot.Values("--additional-mcp-config") {
		if file, isFile := strings.CutPrefix(given, "@"); isFile {
			if given = file; !filepath.IsAbs(file) {
				given = filepath.Join(cwd, file)
			}
			if files = append(files, given); !machine.Exists(given) {
				return nil, nil, nil
			}
		}
		user = append(user, mcpconfig.Given(given, cwd, serversKey, name))
	}
	top, _ := machine.RepositoryOf(cwd)
	for _, folder := range machine.Upwards(cwd, top) {
		for _, file := range []string{filepath.Join(folder, ".mcp.json"), filepath.Join(folder, ".github", "mcp.json")} {
			workspace, files = append(workspace, mcpconfig.Read(file, serversKey, name), mcpconfig.Read(file, name)), append(files, file)
		}
	}
	return user, workspace, files
}
