package claudecode

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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
	} {
		_, err := Checks(c[0], []byte(c[1]), "/work")
		assert.Error(t, err, c)
	}
}
