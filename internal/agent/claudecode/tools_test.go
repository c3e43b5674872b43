package claudecode

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/policy"
)

func TestChecks(t *testing.T) {
	for _, c := range [][3]string{
		{"Bash", `{"command": "ls", "workdir": "/elsewhere"}`, "COMMAND_LINE ls /work"},
		{"PowerShell", `{"command": "ls"}`, "COMMAND_LINE ls /work FUNCTION claude-code.PowerShell"},
		{"Monitor", `{"command": "tail -f x"}`, "COMMAND_LINE tail -f x /work"},
		{"Monitor", `{"ws": {"url": "wss://example.com"}}`, "NETWORK_ACCESS READ wss://example.com"},
		{"Read", `{"file_path": "/a"}`, "FILE_ACCESS READ /a /work"},
		{"NotebookEdit", `{"notebook_path": "/a"}`, "FILE_ACCESS WRITE /a /work"},
		{"Grep", `{"pattern": "/etc/x"}`, "FILE_ACCESS READ /work /work"},
		{"Glob", `{"pattern": "**/*.{go,ts}", "path": "src"}`, "FILE_ACCESS READ src /work"},
		{"Glob", `{"pattern": "/etc/ss?/*"}`, "FILE_ACCESS READ /etc/ /work"},
		{"Glob", `{"pattern": "../x/*"}`, "FILE_ACCESS READ /work/../x/ /work"},
		{"WebFetch", `{"url": "https://example.com"}`, "NETWORK_ACCESS READ https://example.com"},
		{"WebFetch", `{"url": "file:///etc/hosts"}`, "FILE_ACCESS READ /etc/hosts /work"},
		{"Skill", `{"skill": "deploy"}`, "FUNCTION claude-code.Skill.deploy"},
		{"mcp__github__create_issue", `{}`, "FUNCTION mcp.github.create_issue"},
		{"SomethingNew", `{}`, "FUNCTION claude-code.SomethingNew"},
		{"Agent", `{"isolation": "remote"}`, "FUNCTION claude-code.Agent"},
		{"Agent", `{"prompt": "look"}`, ""},
		{"TodoWrite", `{}`, ""},
		{"SubagentHandback", `{"message": "done"}`, ""},
		{"SendUserMessage", `{"message": "hi"}`, ""},
		{"SendUserMessage", `{"attachments": ["a"]}`, "FILE_ACCESS READ a /work"},
	} {
		checks, err := Checks(c[0], []byte(c[1]), "/work")
		require.NoError(t, err, c)
		var words []string
		for _, check := range checks {
			words = append(words, string(check.Type), string(check.Access), check.Resource, check.Cwd)
		}
		assert.Equal(t, c[2], strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	for _, c := range [][2]string{
		{"", `{}`}, {"Bash", `{"command": 1}`}, {"Read", `{"File_Path": "/a"}`}, {"Write", `[]`}, {"Grep", `{"path": 1}`},
		{"Glob", `{"pattern": "*/../../*"}`}, {"Glob", `{"pattern": "{a,/etc}/*"}`},
		{"SendUserFile", `{"files": [1]}`}, {"Projects", `{"local_path": {}}`}, {"Artifact", `{"files": {"a": {"source": "b"}}}`},
	} {
		_, err := Checks(c[0], []byte(c[1]), "/work")
		assert.Error(t, err, c)
	}
}

// brief names each check by its access or tool, and its resource.
func brief(checks []policy.Action) (names []string) {
	for _, check := range checks {
		names = append(names, strings.TrimPrefix(check.Tool+" "+check.Resource, " "))
	}
	return names
}

func TestToolsThatNameFilesCheckThemBesideTheirFunction(t *testing.T) {
	for _, c := range []struct {
		tool, input string
		want        []string
	}{
		{"SendUserFile", `{"files": ["a.md", "~/.ssh/id_rsa"]}`, []string{"disk:read a.md", "disk:read ~/.ssh/id_rsa"}},
		{"SendUserFile", `{"files": [" /a\n"]}`, []string{"disk:read  /a\n", "disk:read /a"}},
		{"SendFile", `{"to": "x", "files": ["link/../a"]}`, []string{"disk:read a", "disk:read link/../a"}},
		{"Projects", `{"method": "project_write", "path": "doc.md", "local_path": "/a"}`, []string{"disk:read /a"}},
		{"Projects", `{"method": "project_read", "path": "doc.md"}`, nil},
		{"Artifact", `{"action": "list"}`, nil},
		{"Artifact", `{"file_path": "a.html", "edits": [{"old_str": "a", "new_str": "b"}]}`, []string{"disk:read a.html", "disk:write a.html"}},
		{"Artifact", `{"action": "upload_asset", "file_paths": ["a", "b"]}`, []string{"disk:read a", "disk:read b"}},
		{"Artifact", `{"files": [{"path": "a"}, "b"], "root": "dist"}`, []string{"disk:read dist/a", "disk:read dist/b"}},
		{
			"Artifact", `{"files": {"x": "a", "y": {"from": "/b"}, "z": null, "w": {"artifact": "u", "path": "c"}}, "root": "dist"}`,
			[]string{"disk:read /b", "disk:read dist/a"},
		},
		{"Artifact", `{"action": "read_file", "paths": [".git/config"], "out_dir": "/p"}`, []string{"disk:write /p", "disk:write /p/.git/config"}},
		{"ArtifactData", `{"writes": [{"file_path": "a"}, {"data": {}}]}`, []string{"disk:read a"}},
		{"Workflow", `{"scriptPath": "a.js"}`, []string{"disk:read a.js"}},
		{"PublishPlugin", `{"path": "p"}`, []string{"disk:read p"}},
		{"DesignSync", `{"method": "finalize_plan"}`, []string{"disk:read ."}},
	} {
		checks, err := Checks(c.tool, []byte(c.input), "/work")
		require.NoError(t, err, c.input)
		assert.Equal(t, append(c.want, "claude-code."+c.tool), brief(checks), c.input)
	}
}

func TestAnMCPServerGoesByTheNameThatItsUserWrote(t *testing.T) {
	for _, c := range [][3]string{
		{"mcp__my_notes__save", "my.notes", "mcp.my.notes.save"},
		{"mcp__a__b__c__d", "a__b", "mcp.a__b.c__d"},
		{"mcp__plugin_p_s__save", "plugin:p:s", "mcp.plugin_p_s.save"},
		{"mcp__claude_ai_Gmail__send", "claude.ai Gmail", "mcp.claude_ai_Gmail.send"},
		{"mcp__notes__save", "", "mcp.notes.save"},
	} {
		call, err := Agent{}.Parse(fmt.Appendf(nil, `{"tool_name": %q, "mcp_server": {"name": %q}}`, c[0], c[1]))
		require.NoError(t, err)
		checks, err := Agent{}.Actions(call)
		require.NoError(t, err)
		assert.Equal(t, []string{c[2]}, brief(checks))
	}
}

func TestAPublishShowsItsEdits(t *testing.T) {
	call, err := Agent{}.Parse([]byte(`{"tool_name": "Artifact", "tool_input": {"file_path": "a", "edits": [{"old_str": "x\n", "new_str": "y\n"}]}}`))
	require.NoError(t, err)
	assert.Contains(t, call.Diff, "-x\n+y\n")
}
