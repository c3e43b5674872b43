package claudecode

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/mcpconfig"
	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

const serversKey = "mcpServers"

// notInToolName is what Claude Code replaces with _ in the name of an MCP tool.
var notInToolName = lazy.Regexp(`[^a-zA-Z0-9_-]`)

// configuredMCP returns the function of an MCP call with the server's name as the user wrote it, which the tool's name can lose.
// Nobody wrote the name of a plugin's server or of a connector.
func configuredMCP(c agent.Call) (function string, ok bool) {
	server := gjson.GetBytes(c.Sent, "mcp_server.name").Str
	tool, ok := strings.CutPrefix(c.Tool, "mcp__"+notInToolName.ReplaceAllString(server, "_")+"__")
	isWritten := server != "" && !strings.HasPrefix(server, "plugin:") && !strings.HasPrefix(server, "claude.ai ")
	return "mcp." + server + "." + tool, ok && isWritten
}

// CallsGateway needs the log to agree with the settings. Claude Code keeps rewriting .claude.json, so that file's age tells nothing.
func (Agent) CallsGateway(c agent.Call, g mcpconfig.Gateway) bool {
	server, project := gjson.GetBytes(c.Sent, "mcp_server"), os.Getenv("CLAUDE_PROJECT_DIR")
	name, claude := server.Get("name").Str, ownProcess()
	if !filepath.IsAbs(project) || claude.Began.IsZero() {
		return false
	}
	entries := definitions(name, server.Get("source").Str, project, claude)
	for _, entry := range entries {
		fields, _ := entry.(map[string]any)
		delete(fields, "headersHelper") // The log has the headers that it gave.
	}
	return g.Is(mcpconfig.Expand(entries)...) && g.Is(awaitConnections(name, project, c.Session, claude.Began)...)
}

// definitions are those of the source that Claude Code names. A subagent's, a connector's and an SDK's have none here.
func definitions(name, source, project string, claude machine.Process) (entries []any) {
	home, _ := Agent{}.Terms().Folder() // Without one, there are no such files.
	switch managed := managedFolder(runtime.GOOS); source {
	case "user":
		entries = append(entries, mcpconfig.Read(stateFile(), serversKey, name))
	case "local":
		top, _ := machine.RepositoryOf(project)
		for _, folder := range []string{top, project} {
			entries = append(entries, mcpconfig.Read(stateFile(), "projects", folder, serversKey, name))
		}
	case "project":
		for _, folder := range machine.Upwards(project, "") {
			entries = append(entries, mcpconfig.Read(filepath.Join(folder, ".mcp.json"), serversKey, name))
		}
	case "dynamic":
		for _, given := range claude.Values("--mcp-config") {
			entries = append(entries, mcpconfig.Given(given, project, serversKey, name))
		}
	case "enterprise", "managed":
		entries = append(entries, mcpconfig.Read(filepath.Join(managed, "managed-mcp.json"), serversKey, name))
		for _, l := range readLayers(agent.Site{File: filepath.Join(home, "settings.json")}, managed).policies() {
			entries = append(entries, mcpconfig.Entry(l.Result, "managedMcpServers", name))
		}
	case "plugin":
		pluginName, own, _ := strings.Cut(strings.TrimPrefix(name, "plugin:"), ":")
		plugins, _ := installedPlugins(home) // What Claude Code cannot read, it does not load.
		for _, p := range plugins {
			if manifest, _ := p.manifest(); strings.HasPrefix(p.id, pluginName+"@") {
				file := filepath.Join(p.root, cmp.Or(manifest.Get(serversKey).Str, ".mcp.json"))
				entries = append(entries, mcpconfig.Read(file, serversKey, own), mcpconfig.Read(file, own), mcpconfig.Entry(manifest, serversKey, own))
			}
		}
	}
	return entries
}

const (
	// Claude Code writes its log once a second.
	logPatience, logPoll = 2 * time.Second, 50 * time.Millisecond
	// startUp is how soon after its start it connects to a server.
	startUp = time.Minute
)

var notInLogName = lazy.Regexp(`[^a-zA-Z0-9]`)

func awaitConnections(server, project, session string, began time.Time) []any {
	cache, _ := os.UserCacheDir() // Without one, there is no log.
	folder := filepath.Join(cache, "claude-cli-nodejs", notInLogName.ReplaceAllString(project, "-"), "mcp-logs-"+notInLogName.ReplaceAllString(server, "-"))
	for deadline := time.Now().Add(logPatience); ; time.Sleep(logPoll) {
		if entries := connections(folder, session, began); len(entries) > 0 || time.Now().After(deadline) {
			return entries
		}
	}
}

// connections returns, as entries, each made to a server since the process began, once one of them is the process's own.
// A log is one process's, whose session can change, so one that looks like another's still speaks against the gateway.
func connections(folder, session string, began time.Time) (entries []any) {
	hasOwn := false
	logs, _ := os.ReadDir(folder) // There may be none yet.
	for _, log := range logs {
		if info, err := log.Info(); err != nil || info.ModTime().Before(began) {
			continue
		}
		text, _ := os.ReadFile(filepath.Join(folder, log.Name()))
		hasSession := bytes.Contains(text, []byte(`"sessionId":"`+session+`"`))
		for line := range bytes.Lines(text) {
			event := gjson.ParseBytes(line)
			age := event.Get("timestamp").Time().Sub(began)
			if entry := connectionIn(event.Get("debug").Str); entry != nil && age >= 0 {
				entries, hasOwn = append(entries, entry), hasOwn || hasSession || age <= startUp
			}
		}
	}
	if !hasOwn {
		return nil
	}
	return entries
}

func connectionIn(message string) map[string]any {
	if options, ok := strings.CutPrefix(message, "HTTP transport options: "); ok {
		sent := gjson.Parse(options)
		return map[string]any{"url": sent.Get("url").Str, "headers": sent.Get("headers").Value()}
	}
	if rest, ok := strings.CutPrefix(message, "Successfully connected (transport: "); ok {
		transport, _, _ := strings.Cut(rest, ")")
		return map[string]any{"type": transport}
	}
	return nil
}
