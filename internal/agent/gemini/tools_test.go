package gemini

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// newSite is a home with a project in it, and none of this machine's settings.
func newSite(t *testing.T, files map[string]string) agent.Site {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GEMINI_") {
			t.Setenv(name, "")
			require.NoError(t, os.Unsetenv(name))
		}
	}
	t.Setenv("HOME", home)
	t.Setenv(systemVariable, home+"/system/settings.json")
	require.NoError(t, os.Mkdir(home+"/p", 0o700))
	for name, text := range files {
		file := filepath.Join(home, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o700))
		require.NoError(t, os.WriteFile(file, []byte(strings.ReplaceAll(text, "HOME", home)), 0o600))
	}
	return agent.Site{File: home + "/.gemini/settings.json", Cwd: home + "/p"}
}

// checksOf lists a call's actions, with /p for the project. rest is the input's JSON, and any fields that follow it.
func checksOf(t *testing.T, site agent.Site, tool, rest string) string {
	t.Helper()
	call, err := Agent{}.Parse(fmt.Appendf(nil, `{"cwd": %q, "tool_name": %q, "tool_input": %s}`, site.Cwd, tool, rest))
	require.NoError(t, err)
	actions, err := Agent{}.Actions(call)
	if err != nil {
		return "error"
	}
	var checks []string
	for _, a := range actions {
		check := a.Tool + " " + a.Resource
		if a.Type == policy.CommandLine {
			check += " in " + a.Cwd
		}
		checks = append(checks, strings.TrimSpace(strings.ReplaceAll(check, site.Cwd, "/p")))
	}
	slices.Sort(checks)
	return strings.Join(checks, ", ")
}

func TestEachToolBecomesItsChecks(t *testing.T) {
	site := newSite(t, map[string]string{"p/src/a.go": "", "p/@scope/a": "", "p/[id].ts": ""})
	require.NoError(t, os.Symlink("%2eenv", site.Cwd+"/link"))
	for _, c := range [][3]string{
		{"run_shell_command", `{"command": "ls"}`, "shell:execute ls in /p"},
		{"run_shell_command", `{"command": "\ufeffls a\u00a0", "dir_path": "link/../src"}`, "shell:execute ls a in /p/src"},
		{"run_shell_command", `{"command": "ls", "dir_path": "~"}`, "shell:execute ls in /p/~"},
		{"run_shell_command", `{"command": "ls", "dir_path": "/srv", "workdir": "/tmp"}`, "shell:execute ls in /srv"},
		{"run_shell_command", `{"command": "ls", "dir_path": ["/srv"]}`, "error"},
		{"run_shell_command", `{"command": "sh -c cat key"}`, "error"},
		{"run_shell_command", `{"Command": "ls"}`, "error"},
		{"read_file", `{"file_path": "src/a.go"}`, "disk:read /p/src/a.go"},
		{"read_file", `{"file_path": "~/a"}`, "disk:read /p/~/a, disk:read ~/a"},
		{"read_file", `{"file_path": "/srv/%2essh/k\u0000ey"}`, "disk:read /srv/%2essh/key, disk:read /srv/.ssh/key"},
		{"read_file", `{"file_path": "/srv/100%/%2e"}`, "disk:read /srv/100%/%2e"},
		{"read_file", `{"file_path": "/srv/a/%252e%252e/b"}`, "disk:read /srv/a/%252e%252e/b, disk:read /srv/a/%2e%2e/b, disk:read /srv/b"},
		{"read_file", `{"file_path": "link"}`, "disk:read /p/.env, disk:read /p/link"},
		{"read_file", `{"file_path": 1}`, "error"},
		{"write_file", `{"file_path": "@.gemini/settings.json"}`, "disk:write /p/.gemini/settings.json"},
		{"write_file", `{"file_path": "@//src/b.go"}`, "disk:write /p/src/b.go"},
		{"write_file", `{"file_path": "@scope/b"}`, "disk:write /p/@scope/b"},
		{"replace", `{"file_path": "@src/a.go", "old_string": "a"}`, "disk:write /p/src/a.go"},
		{"replace", `{"file_path": "a.go", "old_string": "a"}`, "error"},
		{"replace", `{"file_path": "a.go", "old_string": ""}`, "disk:write /p/a.go"},
		{"list_directory", `{"dir_path": "src"}`, "disk:read /p/src"},
		{"grep_search", `{"pattern": "/etc/*"}`, "disk:read /p"},
		{"search_file_content", `{"pattern": "a", "dir_path": "/srv"}`, "disk:read /srv"},
		{"glob", `{"pattern": "/etc/*", "dir_path": "src"}`, "disk:read /etc"},
		{"glob", `{"pattern": "~/../src/*"}`, "disk:read /p/src"},
		{"glob", `{"pattern": "a:/../*", "dir_path": "/secret"}`, "disk:read /secret"},
		{"glob", `{"pattern": "*/../../*"}`, "error"},
		{"read_many_files", `{"include": ["src\\**", "/srv/a", "[id].ts"]}`, "disk:read /p, disk:read /p/[id].ts, disk:read /p/src, disk:read /srv/a"},
		{"read_many_files", `{"include": []}`, "error"},
		{"web_fetch", `{"prompt": "Compare https://a.test/x\u00a0http://b.test and c.test"}`, "network:get http://b.test, network:get https://a.test/x"},
		{"web_fetch", `{"url": "https://github.com/o/r/blob/main/a"}`, "network:get https://github.com/o/r/blob/main/a, network:get https://raw.githubusercontent.com/o/r/main/a"},
		{"web_fetch", `{"prompt": "anything"}`, "error"},
		{"google_web_search", `{"query": "a"}`, "network:get gemini.google_web_search"},
		{"mcp_my_db_run_query", `{}, "mcp_context": {"server_name": "my_db", "tool_name": "run query"}`, "mcp.my_db.run query"},
		{"write_todos", `{}, "mcp_context": {"server_name": "db"}`, "error"},
		{"mcp_db_query", `{"mcp_context": {"server_name": "a", "tool_name": "b"}}`, "gemini.mcp_db_query"},
		{"read_mcp_resource", `{"uri": "db://a"}`, "gemini.read_mcp_resource"},
		{"invoke_agent", `{"agent_name": "generalist"}`, ""},
		{"invoke_agent", `{"agent_name": "remote"}`, "gemini.invoke_agent.remote"},
		{"update_topic", `{}`, ""},
		{"", `{}`, "error"},
		{"read_file", `[]`, "error"},
	} {
		assert.Equal(t, c[2], checksOf(t, site, c[0], c[1]), "%s %s", c[0], c[1])
	}
}

func TestWithAnEditorAFileNeedsItsAbsolutePath(t *testing.T) {
	site := newSite(t, map[string]string{".gemini/settings.json": `{"ide": {"enabled": true}}`})
	assert.Equal(t, "error", checksOf(t, site, "write_file", `{"file_path": "a"}`))
	assert.Equal(t, "disk:write /srv/a", checksOf(t, site, "write_file", `{"file_path": "/srv/a"}`))
}

func TestALineThatChangesWithoutItsWrapperIsRefused(t *testing.T) {
	for _, line := range []string{
		"bash -c 'make test'", `/bin/sh -c "echo $HOME"`, "/usr/bin/zsh -c 'a; b'", "ssh -c aes128-ctr host", "grep sh -c a", "bash -lc ls", "pwsh -File a.ps1",
		"sh script.sh -c x", `git commit -m "run sh -c a"`, `"$CC" -c a.c`,
	} {
		assert.True(t, runsAsWritten(line), line)
	}
	for _, line := range []string{
		"sh -c cat key", "BASH -C 'ls'", "ls</bin/sh -c 'cat key'", "#/sh -c 'cat key'", "sh\n-c\n'cat key'", "sh\u00a0-c\u2003'cat key'",
		"bash -c 'sh -c cat key'", `bash -c "s""h -c cat key"`, "bash -c '\u00a0cat key'", "cmd /d /c cat key", `"C:\a b\cmd.exe" /C cat key`,
		"pwsh -NoProfile -Command cat key", "true;/pwsh -c cat key",
	} {
		assert.False(t, runsAsWritten(line), line)
	}
}

func TestNotesAreThoseOfTheCallsProject(t *testing.T) {
	assert.Equal(t, []string{"tmp/shop/*/plans", "tmp/shop/memory", "tmp/shop/tool-outputs"}, notes(agent.Call{Transcript: "/h/.gemini/tmp/shop/chats/a.jsonl"}))
	for _, transcript := range []string{"", "/a.jsonl", "chats/a.jsonl", "../chats/a.jsonl", "/h/*/chats/a.jsonl"} {
		assert.Empty(t, notes(agent.Call{Transcript: transcript}), transcript)
	}
}

func TestAFileToolGetsItsInputBackInASCII(t *testing.T) {
	const input = `{"file_path": "é.txt", "content": "😀 <\ud800> \\"}`
	text, err := json.Marshal(Agent{}.Reply(agent.Call{Tool: "write_file", Input: []byte(input)}, &agent.Verdict{Allowed: true}))
	require.NoError(t, err)
	assert.Regexp(t, `^[ -~]+$`, string(text))
	assert.JSONEq(t, `{"decision": "allow", "hookSpecificOutput": {"tool_input": `+input+`}}`, string(text))
}
