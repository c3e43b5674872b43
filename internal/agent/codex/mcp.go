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

func userFile() string {
	home, _ := Agent{}.Terms().Folder() // Without one, a name stays as Codex spells it.
	return filepath.Join(home, configFile)
}

func layersIn(cwd string) []layer { return configLayers(userFile(), cwd) }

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

// Watch has the machine's and the project's files, which Codex reads as a session starts.
func (a Agent) Watch(c agent.Call) mcpconfig.Watch {
	codex, _ := machine.Running(a.Terms().Program)
	return watch(codex, c)
}

func watch(codex machine.Process, c agent.Call) mcpconfig.Watch {
	files := []string{filepath.Join(machineFolder, configFile), filepath.Join(machineFolder, managedFile)}
	for _, folder := range projectFolders(c.Cwd) {
		if file := filepath.Join(folder, homeFolder, configFile); file != userFile() {
			files = append(files, file)
		}
	}
	return mcpconfig.Watch{Agent: codex, Session: c.Session, Files: files}
}

// CallsGateway has only the files to go by, since Codex does not say where a server is. A subagent's role can bring servers of its own.
func (a Agent) CallsGateway(c agent.Call, g mcpconfig.Gateway) bool {
	name, layers := strings.TrimPrefix(c.Tool, "mcp__"), layersIn(c.Cwd)
	// With a second __, the server could be one that the files do not name.
	if strings.Count(name, "__") != 1 || strings.HasPrefix(name, "codex_apps") || sent(c, "agent_id") != "" || !filepath.IsAbs(c.Cwd) {
		return false
	}
	for server := range readings(name, layers) { // There is only one.
		codex, isRunning := machine.Running(a.Terms().Program)
		return isRunning && !mayOverride(codex) && definesGateway(layers, server, g) && hasLoaded(codex, c, layers, g)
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
func definesGateway(layers []layer, server string, g mcpconfig.Gateway) bool {
	var all, certain []any
	for _, l := range layers {
		if l.broken != nil || l.Get("project_root_markers") != nil {
			return false
		}
		if all = append(all, l.Get(serversKey, server)); l.only == "" {
			certain = append(certain, l.Get(serversKey, server))
		}
	}
	return g.Is(certain...) && g.Is(all...)
}

// hasLoaded reports whether Codex has read the layers as they are now, and no others.
func hasLoaded(codex machine.Process, c agent.Call, layers []layer, g mcpconfig.Gateway) bool {
	if transcript := sent(c, "transcript_path"); transcript != "" && !machine.Exists(transcript) { // Its home has been swapped.
		return false
	}
	needed := []string{userFile()}
	if profile := profileOf(codex); profile != "" {
		needed = append(needed, filepath.Join(filepath.Dir(userFile()), profile+"."+configFile))
	}
	for _, file := range needed {
		if !machine.Exists(file) && !g.Untouched(codex, file) {
			return false
		}
	}
	top, _ := machine.RepositoryOf(c.Cwd)
	for _, l := range layers {
		if !g.Loaded(codex, l.file) {
			return false
		}
		for _, folder := range machine.Upwards(top, "")[1:] { // The project began there, if a .git has come or gone.
			file := filepath.Join(folder, homeFolder, configFile)
			if l.Get("projects", folder, "trust_level") == "trusted" && file != userFile() && (machine.Exists(file) || !g.Untouched(codex, file)) {
				return false
			}
		}
	}
	return g.Kept(watch(codex, c))
}

func profileOf(codex machine.Process) string {
	for i, arg := range codex.Args {
		for _, flag := range []string{"--profile", "-p"} {
			if name, ok := strings.CutPrefix(arg, flag); ok && name != "" {
				return strings.TrimPrefix(name, "=")
			} else if ok && i+1 < len(codex.Args) {
				return codex.Args[i+1]
			}
		}
	}
	return ""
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
