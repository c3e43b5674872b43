package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

// withHistory is a laptop whose transcripts hold 12 calls in the repository "shop".
func withHistory(t *testing.T) *Laptop {
	l := NewLaptop(t)
	l.Write("shop/.git/HEAD", "")
	calls := 0
	use := func(tool string, input Vars) Vars {
		calls++
		return Vars{"content": []Vars{{"type": "text", "text": "Next."}, {"type": "tool_use", "id": fmt.Sprint("toolu_", calls), "name": tool, "input": input}}}
	}
	entry := func(fields Vars) string {
		fields["cwd"], fields["sessionId"], fields["timestamp"] = l.Path("shop"), "s1", time.Date(2026, 1, calls, 0, 0, 0, 0, time.UTC)
		line, err := json.Marshal(fields)
		require.NoError(t, err)
		return string(line)
	}
	call := func(tool string, input Vars) string {
		return entry(Vars{"type": "assistant", "message": use(tool, input)})
	}
	bash := func(line string) string { return call("Bash", Vars{"command": line}) }
	lines := []string{
		`{"type": "user", "message": {"content": "Fix the total."}}`, "",
		bash("go test ./..."), call("Write", Vars{"file_path": l.Path("shop/a.go"), "content": strings.Repeat("x", 1<<20)}), call("TodoWrite", Vars{}),
		call("Read", Vars{"file_path": l.Path(".claude/projects/shop/s1/tool-results/a.txt")}),
		bash("report sales 2025"), bash("report sales 2026"), bash("report sales 2027"), bash("git push"), bash("cat .env"),
		bash("deploy --token=hunter2hunter2 \x1b[2J"),
		entry(Vars{"type": "progress", "data": Vars{"message": Vars{"message": use("Bash", Vars{"command": "git status"})}}}),
	}
	l.Write(".claude/projects/shop/s1.jsonl", "\ufeff"+strings.Join(lines, "\r\n")+"\r\n"+`{"type": "assis`)
	l.Write(".claude/projects/shop/resumed.jsonl", lines[2])
	l.Write(".claude/projects/shop/s1/subagents/agent-a.jsonl", bash("ls")+"\n")
	return l
}

func TestSimulateCountsWhatAPolicyWouldAsk(t *testing.T) {
	t.Parallel()
	l := withHistory(t)
	counts := func(args ...string) string {
		return gjson.Get(l.Do(append([]string{"policy", "simulate", "--json"}, args...)...), "[calls,allowed,asked,askedRemembering,denied,skippedLines]").Raw
	}
	assert.Equal(t, "[12,6,5,3,1,1]", counts())
	assert.Equal(t, "[2,2,0,0,0,1]", counts("--since", "2026-01-11T00:00:00Z"))
	assert.Equal(t, "[12,3,8,5,1,1]", counts("--trust", ".claude"), "the repository is no longer trusted")

	text := l.Do("policy", "simulate")
	assert.Regexp(t, `Asked +5 +41.67 in 100`, text)
	assert.Regexp(t, `3  report\n`, text)
	assert.Contains(t, text, "it publishes")
	assert.NotContains(t, text, "hunter2")
	assert.NotContains(t, text, "\x1b")

	_, rules, _ := strings.Cut(text, "policy file:\n")
	assert.Contains(t, rules, `"report sales"`)
	assert.Contains(t, rules, "# removes 3")
	assert.Equal(t, "[12,9,2,2,1,1]", counts(l.Write("policy.yaml", "version: 1\nrules:\n"+rules), "--preset", "coding"))
}

func TestSimulateNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	l := withHistory(t)
	for args, want := range map[string]string{
		"--transcripts missing": "name their folder with --transcripts", "--transcripts shop": "found no tool call", "--since soon": "is not a time",
		"--preset cooking": "there is no preset", "--trust ~": "whole home", "missing.yaml": "missing.yaml",
	} {
		output := l.Run(append([]string{"policy", "simulate"}, strings.Fields(args)...)...)
		assert.Equal(t, 1, output.Status, args)
		assert.Contains(t, output.Stderr, want, args)
	}
}

func TestSimulateHonoursGroupsAndProjects(t *testing.T) {
	t.Parallel()
	l := withHistory(t)
	file := l.Write("policy.yaml", `
rules:
  - {permissionType: COMMAND_LINE, resourcePrefix: report, result: ASK_USER, group: dev, approval: {group: finance}}
  - {permissionType: COMMAND_LINE, resourcePrefix: report, result: ASK_USER, group: sales, approval: {group: finance, remember: true}}
  - preset: coding
projects: [{name: Docs, tools: readonly}]
requireProject: {groups: [interns]}`)
	counts := func(args ...string) string {
		return gjson.Get(l.Do(append([]string{"policy", "simulate", "--json", file}, args...)...), "[allowed,asked,askedOfGroup,askedRemembering,denied]").Raw
	}
	assert.Equal(t, "[6,5,0,3,1]", counts())
	assert.Equal(t, "[6,5,3,5,1]", counts("--group", "dev"))
	assert.Equal(t, "[6,5,3,3,1]", counts("--group", "sales"))
	assert.Equal(t, "[2,0,0,0,10]", counts("--group", "interns", "--project", "docs"))
	assert.Contains(t, l.Run("policy", "simulate", file, "--group", "interns").Stderr, "name a project with --project")
	assert.Contains(t, l.Run("policy", "simulate", file, "--project", "Shop").Stderr, `no project "Shop"`)
}
