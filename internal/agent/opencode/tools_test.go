package opencode

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

// newHome has a repository "work", and none of the developer's variables.
func newHome(t *testing.T) string {
	home, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "OPENCODE_") || strings.HasPrefix(name, "XDG_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("HOME", home)
	for _, file := range []string{"key", "work/.git/HEAD", "work/.env", "work/src/a.go"} {
		write(t, filepath.Join(home, file), "")
	}
	return home
}

func write(t *testing.T, file, text string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o700))
	require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
}

func parse(t *testing.T, home, tool, input string) agent.Call {
	sent, err := json.Marshal(map[string]any{
		"tool_name": tool, "tool_input": json.RawMessage(input), "cwd": home + "/work/src", "worktree": home + "/work",
		"mcp_servers": []string{"git", "git_hub", "my.docs", "📚", "plan"},
	})
	require.NoError(t, err)
	c, err := Agent{}.Parse(sent)
	require.NoError(t, err)
	return c
}

func TestActions(t *testing.T) {
	home := newHome(t)
	require.NoError(t, os.Symlink(home+"/key", home+"/work/link"))
	for _, c := range [][3]string{
		{"bash", `{"command": "ls"}`, "ls in H/work/src"},
		{"bash", `{"command": "ls", "workdir": ".."}`, "ls in H/work"},
		{"bash", `{"command": "ls", "workdir": "~"}`, "ls in H/work/src/~"},
		{"bash", `{"command": "ls", "workdir": "/srv"}`, "ls in /srv"},
		{"bash", `{"command": "ls", "workdir": "/srv/link/../a"}`, "ls in /srv/a"},
		{"read", `{"filePath": "/a"}`, "READ /a"},
		{"lsp", `{"filePath": "a.go"}`, "READ H/work/src/a.go"},
		{"write", `{"filePath": "~/../../.envrc"}`, "WRITE H/work/.envrc"},
		{"edit", `{"filePath": "~/a"}`, "WRITE H/work/src/~/a"},
		{"glob", `{"pattern": "/etc/*"}`, "READ H/work/src"},
		{"grep", `{"pattern": "x", "path": ".."}`, "READ H/work"},
		{"grep", `{"pattern": "x", "path": "a.go"}`, "READ H/work/src/a.go; READ H/work/src"},
		{"grep", `{"pattern": "x", "path": "../link"}`, "READ H/work/link; READ H"},
		{"grep", `{"pattern": "x", "path": "/missing"}`, "READ /missing; READ /"},
		{"apply_patch", `{"patchText": "*** Add File: /a\r\n+*** Add File: /no\n*** Delete File:/b:c"}`, "WRITE /a; WRITE /b:c"},
		{"apply_patch", `{"patchText": "*** Update File: /a\n*** Move to: /b->c\n"}`, "WRITE /a; WRITE /b->c; READ /a"},
		{"apply_patch", `{"patchText": "*** Add File: \ufeff/ok\r/../b\u0085\n"}`, "WRITE /b\u0085"},
		{"webfetch", `{"url": "https://example.com"}`, "READ https://example.com"},
		{"websearch", `{"query": "x"}`, "opencode.websearch"},
		{"task", `{"prompt": "Ask @general about @types/node, me@.env and ` + "`@.env`" + ` @ noon"}`, ""},
		{"task", `{"prompt": "@.env,@src/a.go.\u00a0@~/key\ufeffx"}`, "READ H/key; READ H/work/.env; READ H/work/src/a.go"},
		{"task", `{"prompt": "(@../key )"}`, "READ H/key"},
		{"git_log", `{}`, "mcp.git.log"},
		{"git_hub_merge", `{}`, "mcp.git.hub_merge; mcp.git_hub.merge"},
		{"my_docs_find-page", `{}`, "mcp.my.docs.find-page"},
		{"___find", `{}`, "mcp.📚.find"},
		{"plan_exit", `{}`, "mcp.plan.exit"},
		{"read_mcp_resource", `{}`, "opencode.read_mcp_resource"},
		{"some_tool", `{}`, "opencode.some_tool"},
		{"todowrite", `{}`, ""},
		{"skill", `{"name": "deploy"}`, ""},
	} {
		checks, err := Agent{}.Actions(parse(t, home, c[0], c[1]))
		require.NoError(t, err, c)
		var shown []string
		for _, check := range checks {
			if check.Tool == "shell:execute" {
				check.Resource += " in " + check.Cwd
			}
			shown = append(shown, strings.TrimLeft(string(check.Access)+" "+check.Resource, " "))
		}
		assert.Equal(t, c[2], strings.ReplaceAll(strings.Join(shown, "; "), home, "H"), c[1])
	}
}

func TestACallThatCannotBeReadIsAnError(t *testing.T) {
	for _, c := range [][2]string{
		{"", `{}`}, {"bash", `{"command": 1}`}, {"bash", `{"command": "ls", "workdir": ["/"]}`}, {"read", `{"filepath": "/a"}`},
		{"write", `[]`}, {"grep", `{"path": 1}`}, {"apply_patch", `{"patchText": "nothing"}`}, {"webfetch", `{}`},
	} {
		_, err := Agent{}.Actions(parse(t, "/home/dev", c[0], c[1]))
		assert.Error(t, err, c)
	}
}

func TestAnEditHasItsDiff(t *testing.T) {
	for tool, input := range map[string]string{
		"write": `{"filePath": "a", "content": "new\n"}`, "edit": `{"filePath": "a", "oldString": "old\n", "newString": "new\n"}`,
		"apply_patch": `{"patchText": "*** Add File: a\n+new\n"}`,
	} {
		assert.Contains(t, parse(t, "/home/dev", tool, input).Diff, "\n+new\n", tool)
	}
}

func TestNotesAreNeverWhereARepositoryLinks(t *testing.T) {
	home := newHome(t)
	require.NoError(t, os.Symlink(home, home+"/work/.opencode"))
	t.Setenv("XDG_DATA_HOME", home+"/data")
	assert.Equal(t, []string{home + "/data/opencode/plans", home + "/data/opencode/tool-output", home + "/work/.opencode/plans"}, notes(parse(t, home, "read", `{}`)))
}
