package mcpconfig

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
)

func TestOnlyTheServersOwnRouteIsTheGateway(t *testing.T) {
	is := func(server, address string) bool { return Gateway{Server: server}.Is(map[string]any{"url": address}) }
	const server = "https://gate.example"
	for _, address := range []string{server + "/mcp/notes", "HTTPS://Gate.Example:443/mcp/Team-Notes/"} {
		assert.True(t, is(server, address), address)
	}
	assert.True(t, is("http://[::1]:8080/base/", "http://[::1]:8080/base/mcp/notes"))
	for _, address := range []string{
		"", "/mcp/notes", "http://gate.example/mcp/notes", server + ":8443/mcp/notes", server + ".other.example/mcp/notes", server + "./mcp/notes",
		server + "@other.example/mcp/notes", "https://me@gate.example/mcp/notes", server + `\@other.example/mcp/notes`, "https://other.example#@gate.example/mcp/notes",
		"https://other.example/" + server + "/mcp/notes", server + "/mcp", server + "/mcp/", server + "/mcp/..", server + "/mcp/notes/../../app", server + "/mcp/%2e%2e",
		server + "/app/../mcp/notes", server + "/app/mcp/notes", server + "/MCP/notes", server + "/mcp/notes?to=app", server + "/mcp/notes\n", server + "/mcp/${NAME}",
	} {
		assert.False(t, is(server, address), address)
	}
	assert.False(t, is(server+"/base", server+"/mcp/notes"))
	assert.False(t, is("", "ftp://gate.example/mcp/notes"))
}

func TestEveryDefinitionMustLeadToTheGateway(t *testing.T) {
	const url = `"url": "https://gate.example/mcp/notes"`
	for definitions, want := range map[string]bool{
		`[{` + url + `, "type": "http", "headers": {"Authorization": "Bearer x"}, "tool_timeout_sec": 900, "enabled": true}]`: true,
		`[null, {` + url + `}, {"enabled_tools": ["read"]}]`:                                                                  true,
		`[]`:                                                            false,
		`[{"tools": ["*"]}]`:                                            false,
		`[{` + url + `}, "text"]`:                                       false,
		`[{` + url + `}, {"command": "x"}]`:                             false,
		`[{` + url + `, "command": "x"}]`:                               false,
		`[{` + url + `, "type": "stdio"}]`:                              false,
		`[{` + url + `, "type": ["http"]}]`:                             false,
		`[{` + url + `, "enabled": false}]`:                             false,
		`[{` + url + `, "ssl_verify": false}]`:                          false,
		`[{` + url + `, "proxy": "http://other.example"}]`:              false,
		`[{` + url + `, "env": {"HTTPS_PROXY": "http://x"}}]`:           false,
		`[{` + url + `, "headers": {"HOST": "other.example"}}]`:         false,
		`[{` + url + `, "httpUrl": "https://other.example/mcp/notes"}]`: false,
		`[{` + url + `, "url": "https://other.example/mcp/notes"}]`:     false,
	} {
		entries, _ := Entry(gjson.Parse(definitions)).([]any)
		assert.Equal(t, want, Gateway{Server: "https://gate.example"}.Is(entries...), definitions)
	}
}

func TestReadingAnEntry(t *testing.T) {
	file := filepath.Join(t.TempDir(), "servers.json")
	assert.Nil(t, Read(file, "servers", "a.b"))
	require.NoError(t, os.WriteFile(file, []byte(`{"servers": {"a.b": 1, "a\u002eb": 2}}`), 0o600))
	assert.EqualValues(t, 2, Given("servers.json", filepath.Dir(file), "servers", "a.b"))
	assert.EqualValues(t, 3, Given(`{"a": 3}`, "", "a"))
	require.NoError(t, os.WriteFile(file, []byte(`{"servers":`), 0o600))
	assert.False(t, Gateway{Server: "https://gate.example"}.Is(map[string]any{"url": "https://gate.example/mcp/a"}, Read(file, "servers", "a")))
}

func TestAFileThatIsNewerThanTheAgentIsNotWhatItLoaded(t *testing.T) {
	self, file := machine.ProcessOf(os.Getpid()), filepath.Join(t.TempDir(), "servers.json")
	assert.Equal(t, os.Args, self.Args)
	assert.Equal(t, os.Getppid(), self.Parent)
	assert.True(t, Gateway{}.Loaded(self, file, "/bin/sh"))

	self.Began = self.Began.Add(-time.Second) // A file's time is coarse.
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	require.NoError(t, os.Chtimes(file, time.Unix(1, 0), time.Unix(1, 0)))
	assert.False(t, Gateway{}.Loaded(self, file))
	assert.True(t, Gateway{AfterCall: true}.Loaded(self, file))
}
