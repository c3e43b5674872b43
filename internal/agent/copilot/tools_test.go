package copilot

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

func inputOf(tool, args string) string {
	return fmt.Sprintf(`{"sessionId": "s", "cwd": "/work", "toolName": %q, "toolArgs": %s}`, tool, args)
}

// checksOf returns the access and the resource of each check.
func checksOf(input string) (string, error) {
	c, err := Agent{}.Parse([]byte(input))
	if err != nil {
		return "", err
	}
	checks, err := Agent{}.Actions(c)
	var lines []string
	for _, check := range checks {
		lines = append(lines, strings.TrimSpace(string(check.Access)+" "+check.Resource))
	}
	return strings.Join(lines, ", "), err
}

func write(t *testing.T, path, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
}

func patchOf(lines string) string {
	return settings.Quote("*** Begin Patch\n" + lines + "\n*** End Patch")
}

func TestTools(t *testing.T) {
	t.Setenv("COPILOT_HOME", t.TempDir())
	for _, c := range [][3]string{
		{"bash", `{"command": "ls"}`, "ls"},
		{"bash", `"{\"command\": \"ls\"}"`, "ls"},
		{"powershell", `{"command": "ls"}`, "ls, copilot.powershell"},
		{"write_bash", `{"shellId": "1", "input": "rm a"}`, "rm a, copilot.write_bash"},
		{"view", `{"path": "a", "command": "create"}`, "READ a"},
		{"view", `{"path": "~/a"}`, "READ ./~/a, READ ~/a"},
		{"read_file", `{"filePath": "/a"}`, "READ /a"},
		{"create", `{"path": "/a/../b"}`, "WRITE /a/../b"},
		{"edit", `{"path": "/a", "command": "view"}`, "WRITE /a"},
		{"str_replace_editor", `{"path": "/a", "command": "view"}`, "READ /a"},
		{"str_replace_editor", `{"path": "/a", "command": "insert"}`, "WRITE /a"},
		{"apply_patch", patchOf("*** Update File: a\n*** Move to: /link/../b\n*** Delete File: link/../c"), "WRITE /b, WRITE /work/a, WRITE /work/c"},
		{"apply_patch", `{"input": ` + patchOf("*** Add File: ~/a\n+\ufeff*** Move on -> b") + `}`, "WRITE /work/~/a, WRITE ~/a"},
		{"grep", `{"pattern": "/etc/x"}`, "READ /work"},
		{"rg", `{"paths": ["/a", "b"], "path": "/c"}`, "READ /a, READ /c, READ b"},
		{"glob", `{"paths": "/work/a /etc"}`, "READ /etc, READ /work/a, READ /work/a /etc"},
		{"grep_search", `{"query": "x"}`, "READ /work"},
		{"lsp", `{"operation": "hover", "file": "/a"}`, "READ /a"},
		{"lsp", `{"operation": "workspaceSymbol"}`, "READ /work"},
		{"lsp", `{"operation": "rename", "file": "/a"}`, "WRITE /a, copilot.lsp.rename"},
		{"web_fetch", `{"url": "https://example.com"}`, "READ https://example.com"},
		{"skill", `{"skill": "deploy"}`, "copilot.skill.deploy"},
		{"session_store_sql", `{}`, "copilot.session_store_sql"},
		{"github-create_issue", `{}`, "mcp.github.create_issue"},
		{"a-b-c", `{}`, "copilot.a-b-c, mcp.a-b.c, mcp.a.b-c"},
		{"task", `{"prompt": "look"}`, ""},
		{"list_bash", `""`, ""},
	} {
		checks, err := checksOf(inputOf(c[0], c[1]))
		require.NoError(t, err, c)
		assert.Equal(t, c[2], checks, c[0])
	}
}

func TestCallsThatCannotBeReadAreErrors(t *testing.T) {
	for _, input := range []string{
		"", "[]", "null", `{"toolName": 1}`, `{"hook_event_name": "Stop", "tool_name": "task"}`,
		inputOf("", `{}`), inputOf("bash", `{"command": 1}`), inputOf("bash", `"ls"`), inputOf("view", `{"Path": "/a"}`), inputOf("create", `[]`),
		inputOf("grep", `{"paths": [1]}`), inputOf("web_fetch", `{}`), inputOf("apply_patch", patchOf("")),
		inputOf("apply_patch", patchOf("*** Add File: a\n+x\n \ufeff*** Add File: /b")),
		inputOf("apply_patch", patchOf("*** Add File: \ufeff/b")), inputOf("apply_patch", patchOf("*** Add File: \u0085/b")),
		inputOf("apply_patch", patchOf("*** Update File: a\n*** Move to: b -> c")),
	} {
		_, err := checksOf(input)
		require.Error(t, err, input)
	}
}

func TestClaudeCodesFormOfACallGetsTheSameChecks(t *testing.T) {
	for _, c := range [][3]string{
		{"Bash", `{"command": "ls"}`, "ls"}, {"Read", `{"path": "/a"}`, "READ /a"},
		{"Edit", `{"path": "/a"}`, "WRITE /a"}, {"Edit", patchOf("*** Add File: /a"), "WRITE /a"},
	} {
		checks, err := checksOf(fmt.Sprintf(`{"hook_event_name": "PreToolUse", "tool_name": %q, "tool_input": %s}`, c[0], c[1]))
		require.NoError(t, err)
		assert.Equal(t, c[2], checks)
	}
}

func TestAFolderWithASpaceInItsNameIsNotSplit(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "My Project")
	require.NoError(t, os.Mkdir(folder, 0o700))
	checks, err := checksOf(inputOf("grep", fmt.Sprintf(`{"paths": %q}`, folder)))
	require.NoError(t, err)
	assert.Equal(t, "READ "+folder, checks)
}

func TestAnMCPCallHasTheNamesInTheSessionsLog(t *testing.T) {
	home := t.TempDir()
	t.Setenv("COPILOT_HOME", home)
	start := func(id, subagent, tool, names string) string {
		return fmt.Sprintf(`{"type":"tool.execution_start","data":{"toolCallId":%q,"toolName":%q%s},"agentId":%q}`+"\n", id, tool, names, subagent)
	}
	long := strings.Repeat("s", longestName)
	write(t, filepath.Join(home, "session-state/s/events.jsonl"),
		start("1", "", "a-b-c", `,"mcpServerName":"a.b","mcpToolName":"c"`)+
			start("2", "deep", "a-b-c", `,"mcpServerName":"x","mcpConfigServerName":"a","mcpToolName":"b/c"`)+
			start("3", "", long, `,"mcpServerName":"`+long+`s","mcpToolName":"t"`)+
			start("4", "", "an-extensions-tool", "")+
			start("5", "", "over-and-done", `,"mcpServerName":"over","mcpToolName":"and-done"`)+
			`{"type":"tool.execution_complete","data":{"toolCallId":"5"}}`+"\n"+`{"type":"tool.exec`)
	for input, want := range map[string]string{
		inputOf("a-b-c", `{}`):              "mcp.a.b.c",
		inputOf(long, `{}`):                 "mcp." + long + "s.t",
		inputOf("an-extensions-tool", `{}`): "copilot.an-extensions-tool",
		`{"sessionId": "deep", "agentId": "deep", "parentAgentId": "middle", "toolName": "a-b-c"}`: "mcp.a.b/c",
	} {
		checks, err := checksOf(input)
		require.NoError(t, err)
		assert.Equal(t, want, checks)
	}
	ended, _ := openStart(filepath.Join(home, "session-state/s/events.jsonl"), agent.Call{Tool: "over-and-done"})
	assert.False(t, ended.Exists())
}

func TestNotesAreThoseOfTheSessionAndItsParent(t *testing.T) {
	places := notes(agent.Call{Session: "child", Sent: []byte(`{"parentAgentId": "parent"}`)})
	assert.Subset(t, places, []string{"session-state/child/plan.md", "session-state/parent/files"})
	for _, session := range []string{"", "..", "*", "a/b"} {
		assert.Empty(t, notes(agent.Call{Session: session}))
	}
}

func TestAnAllowDoesNotLetACommandOutOfCopilotsSandbox(t *testing.T) {
	assert.Empty(t, Agent{}.Reply(agent.Call{Input: []byte(`{"requestSandboxBypass": true}`)}, &agent.Verdict{Allowed: true}))
}

func TestAPatchInClaudeCodesFormCannotPassForAnEdit(t *testing.T) {
	checks, err := checksOf(`{"hook_event_name": "PreToolUse", "cwd": "/work", "tool_name": "Edit", "tool_input": {"path": "/a", "input": ` + patchOf("*** Add File: b") + `}}`)
	require.NoError(t, err)
	assert.Equal(t, "WRITE /a, WRITE /work/b", checks)
}
