package gemini

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/mcpconfig"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const mcpField, serversKey = "mcp_context", "mcpServers"

// mcpCheck goes by the names as they were configured. The tool's own name joins them with "_", and may be cut short.
func mcpCheck(c agent.Call, mcp gjson.Result) ([]policy.Action, error) {
	server, tool := mcp.Get("server_name").Str, mcp.Get("tool_name").Str
	if server == "" || tool == "" {
		return nil, errors.New("the MCP call names no server or no tool")
	}
	return toolcall.Invoke(c.Input, "", "mcp."+server+"."+tool), nil
}

// Watch has the machine's and the project's files, which Gemini CLI reads as it starts.
func (a Agent) Watch(c agent.Call) mcpconfig.Watch {
	gemini, _ := machine.Running(a.Terms().Program)
	home, _ := a.Terms().Folder() // Without one, no call is left to the gateway.
	return watch(gemini, home, c.Cwd)
}

// watch has the one session, since a new one in the same process reads no settings.
func watch(gemini machine.Process, home, cwd string) mcpconfig.Watch {
	files := []string{systemFile()}
	if file := workspaceSettings(cwd); file != filepath.Join(home, settingsFile) {
		files = append(files, file, filepath.Join(cwd, ownFolder, "agents"))
	}
	return mcpconfig.Watch{Agent: gemini, Session: ID, Files: files}
}

// CallsGateway needs the settings to agree with the address in the input. That one is the url where
// an httpUrl wins, and it is a subagent's if one has lately defined a server of the same name.
func (a Agent) CallsGateway(c agent.Call, g mcpconfig.Gateway) bool {
	told, _ := mcpconfig.Entry(gjson.ParseBytes(c.Sent), mcpField).(map[string]any)
	name, _ := told["server_name"].(string)
	delete(told, "server_name")
	delete(told, "tool_name")
	gemini, isRunning := machine.Running(a.Terms().Program)
	home, err := a.Terms().Folder()
	return g.Is(told) && isRunning && err == nil && definesGateway(home, c.Cwd, name, gemini, g)
}

func definesGateway(home, cwd, name string, gemini machine.Process, g mcpconfig.Gateway) bool {
	var entries []any
	files := []string{filepath.Join(home, "extensions")}
	for _, l := range readLayers(filepath.Join(home, settingsFile), cwd) {
		if l.err != nil || strings.Contains(l.Get("agents").Raw, serversKey) {
			return false
		}
		entries, files = append(entries, mcpconfig.Entry(l.Result, serversKey, name)), append(files, l.file)
	}
	if user := filepath.Join(home, settingsFile); !machine.Exists(user) && !g.Untouched(gemini, user) || !g.Kept(watch(gemini, home, cwd)) {
		return false
	}
	extensions := extensionFolders(home)
	for _, folder := range extensions {
		manifest := filepath.Join(folder, "gemini-extension.json")
		entries, files = append(entries, mcpconfig.Read(manifest, serversKey, name)), append(files, manifest)
	}
	for _, folder := range append(extensions, home, filepath.Join(cwd, ownFolder)) {
		subagents := filepath.Join(folder, "agents")
		definitions, _ := fs.Glob(os.DirFS(subagents), "*.md") // The pattern is sound.
		files = append(files, subagents)
		for _, definition := range definitions {
			file := filepath.Join(subagents, definition)
			if text, _ := os.ReadFile(file); strings.Contains(string(text), "mcp_servers") {
				return false
			}
			files = append(files, file)
		}
	}
	has := func(key string) bool {
		return slices.ContainsFunc(entries, func(entry any) bool {
			fields, _ := entry.(map[string]any)
			return fields[key] != nil
		})
	}
	return has("url") != has("httpUrl") && g.Is(mcpconfig.Expand(entries)...) && g.Loaded(gemini, files...)
}
