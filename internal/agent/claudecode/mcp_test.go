package claudecode

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/mcpconfig"
)

var gateway = mcpconfig.Gateway{Server: "https://gate.example"}

func TestAServerIsDefinedInTheSourceThatClaudeCodeNames(t *testing.T) {
	const ours, other = `{"type": "http", "url": "${GATE:-https://gate.example}/mcp/notes"}`, `{"command": "notes"}`
	servers := func(name, entry string) string { return `"mcpServers": {"` + name + `": ` + entry + "}" }
	home := newHome(t, map[string]string{
		".claude.json":                           "{" + servers("user", ours) + `, "projects": {"~~/p/q": {` + servers("local", ours) + "}}}",
		"p/q/.mcp.json":                          `{"mcpServers": {"project": ` + ours + `, "user": ` + other + `, "both": ` + ours + "}}",
		"p/.mcp.json":                            "{" + servers("both", other) + "}",
		"p/q/given.json":                         "{" + servers("dynamic", ours) + "}",
		"plugin/.mcp.json":                       `{"own": ` + ours + "}",
		".claude/plugins/installed_plugins.json": `{"plugins": {"kit@shop": [{"installPath": "~~/plugin"}]}}`,
	})
	claude := machine.Process{Args: []string{"claude", "--mcp-config", "{}", "given.json", "-p"}}
	for server, want := range map[string]bool{
		"user user": true, "local local": true, "project project": true, "dynamic dynamic": true, "plugin:kit:own plugin": true,
		"user project": false, "user local": false, "user dynamic": false, "user agent": false, "user sdk": false, "user ": false, "both project": false,
	} {
		name, source, _ := strings.Cut(server, " ")
		assert.Equal(t, want, gateway.Is(mcpconfig.Expand(definitions(name, source, home+"/p/q", claude))...), server)
	}
}

func TestOnlyTheProcesssOwnLogSaysWhereItConnected(t *testing.T) {
	began := time.Now().Add(-time.Hour)
	line := func(after time.Duration, session, text string) string {
		return fmt.Sprintf(`{"debug":%q,"timestamp":%q,"sessionId":%q}`+"\n", text, began.Add(after).Format(time.RFC3339Nano), session)
	}
	const ours, other = `HTTP transport options: {"url":"https://gate.example/mcp/notes","headers":{}}`, `HTTP transport options: {"url":"https://other.example","headers":{}}`
	for log, want := range map[string]bool{
		line(time.Second, "cleared", ours):                                                               true,
		line(-time.Second, "s", other) + line(2*startUp, "s", ours):                                      true,
		line(time.Second, "cleared", ours) + line(2*startUp, "cleared", other):                           false,
		line(-time.Second, "s", ours):                                                                    false,
		line(2*startUp, "another", ours):                                                                 false,
		line(time.Second, "s", "Server stderr: "+ours):                                                   false,
		line(time.Second, "s", ours) + line(2*startUp, "s", other):                                       false,
		line(time.Second, "s", ours) + line(2*startUp, "s", "Successfully connected (transport: stdio)"): false,
	} {
		assert.Equal(t, want, gateway.Is(connections(newHome(t, map[string]string{"a.jsonl": log}), "s", began)...), log)
	}
}
