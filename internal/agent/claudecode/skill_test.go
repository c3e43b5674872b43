package claudecode

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

// newHome makes a home with these files, in whose text ~~ is the home.
func newHome(t *testing.T, files map[string]string) string {
	home := t.TempDir()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "CLAUDE_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("HOME", home)
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(home, name), []byte(strings.ReplaceAll(text, "~~", home)), 0o600))
	}
	return home
}

// loaded returns what a skill runs and reads, and then "asks" unless it loads unasked.
func loaded(t *testing.T, home, name, args string) string {
	input, err := json.Marshal(map[string]string{"skill": name, "args": args})
	require.NoError(t, err)
	checks, err := Agent{}.Actions(agent.Call{Tool: "Skill", Input: input, Cwd: home + "/work/sub", Transcript: home + "/transcript"})
	require.NoError(t, err)
	function, words := checks[len(checks)-1], []string{}
	assert.Equal(t, "claude-code.Skill."+strings.TrimPrefix(name, "/"), function.Resource)
	for _, check := range checks[:len(checks)-1] {
		words = append(words, strings.ReplaceAll(check.Resource, home, "~~"))
	}
	if function.Tool == "" {
		words = append(words, "asks")
	}
	return strings.Join(words, " | ")
}

func TestWhatASkillsTextRuns(t *testing.T) {
	for _, c := range [][3]string{
		{"Just text, with `code`! And a `!` too.", "any `text`, it's $5!", ""},
		{"Fix $ARGUMENTS, then $0. Hello $ARGUMENTS!", `the "first" bug`, ""},
		{"!`a` x!`no`\u00a0!`b\r\nc`\n```!\nd\ne\n```", "", "a | b\nc | d\ne"},
		{"x !```!a```", "", "a"},
		{"---\ndescription: Use when: never\n---!`a`", "", "a"},
		{"!`gh pr view $ARGUMENTS`", "12; rm x", "gh pr view 12; rm x"},
		{"!`a $1 $ARGUMENTS[0] $2 $20`", "x y", "a y x $2 $20"},
		{"---\narguments: [one, two]\n---\n!`a $one [$two] $ones`", "x", "a x [] $ones"},
		{"!`sh ${CLAUDE_SKILL_DIR}/a.sh $HOME`", "", "sh ~~/.claude/skills/s/a.sh $HOME"},
		{"!`a $0`", `"x y"`, `a "x | asks`},
		{"!`a $ARGUMENTS`", "x` y", "a x | asks"},
		{"!`a \\$0`", "x", "a \\x | asks"},
		{"!`a ${CLAUDE_EFFORT}`", "", "a ${CLAUDE_EFFORT} | asks"},
		{"!$0`a`", `""`, "asks"},
		{"text", " !`a`", "a"},
		{"!`cd x` !`a`", "", "a | cd x | asks"},
		{"@~/key. @\"a b\" @~/key#L1 @types/node me@~/key", "", "~~/key | ~~/work/sub/a b"},
		{"\ufeff---\r\nname: s\r\nallowed-tools:\r\n- Bash\r\nmetadata:\r\n  hooks: x\r\nshell: bash\r\n---\r\nhooks: text", "", ""},
		{"---\nhooks:\n  Stop: []\n---\n!`a`", "", "a | asks"},
		{"---\n\"ho\\x6fks\": {}\n---", "", "asks"},
		{"---\nname: s\n'hooks': {}\n---", "", "asks"},
		{"---\ndescription: Use it so.\n<example>\nAn example: this\n</example>\n---", "", ""},
		{"---\n  hooks: {}\n---", "", "asks"},
		{"---\n{hooks: {}}\n---", "", "asks"},
		{"---\nshell: powershell\n---\n!`a`", "", "a | asks"},
		{"\xff\xfe!\x00`\x00", "", "asks"},
		{strings.Repeat("x", maxSkillSize+1), "", "asks"},
		{strings.Repeat("!`a` ", 33), "", strings.Repeat("a\n", 32) + "a | asks"},
	} {
		home := newHome(t, map[string]string{".claude/skills/s/SKILL.md": c[0], "key": "", "work/sub/a b": ""})
		assert.Equal(t, c[2], loaded(t, home, "s", c[1]), "%.100s", c[0])
	}
}

func skillsHome(t *testing.T) string {
	return newHome(t, map[string]string{
		".claude/skills/both/SKILL.md":           "!`user`",
		"work/.claude/skills/both/SKILL.md":      "!`project`",
		"work/.claude/skills/folder/SKILL.md":    "---\nname: alias\n---\n!`aliased`",
		"work/.claude/commands/git/sync.md":      "!`command`",
		"work/.claude/commands/init.md":          "!`own init`",
		"work/.claude/skills/odd/SKILL.md/x":     "",
		"work/web/.claude/skills/both/SKILL.md":  "!`nested`",
		"work/lost/.claude/skills/lost/SKILL.md": "",
		"added/.claude/skills/loop/SKILL.md":     "!`added`",
		"transcript": `{"attachment": {"type": "environment", "snapshot": {"additionalWorkingDirectories": ["~~/added"]}}}
{"attachment": {"type": "dynamic_skill", "skillDir": "~~/work/web/.claude/skills"}}`,

		".claude/plugins/installed_plugins.json":  `{"plugins": {"p@m": [{"installPath": "~~/cache"}], "table@far": [{"installPath": "~~/table"}]}}`,
		".claude/plugins/known_marketplaces.json": `{"m": {"source": {"source": "directory"}, "installLocation": "~~/m"}}`,
		"m/.claude-plugin/marketplace.json":       `{"plugins": [{"name": "p", "source": "./p", "skills": ["./listed/one"]}]}`,
		"m/p/skills/s/SKILL.md":                   "!`${CLAUDE_PLUGIN_ROOT}/a`",
		"cache/skills/s/SKILL.md":                 "---\nname: t\n---\n!`cached`",
		"cache/listed/one/SKILL.md":               "!`listed`",
		"cache/.claude-plugin/plugin.json":        `{"name": "p", "commands": "./more/c.md"}`,
		"cache/more/c.md":                         "!`declared`",
		"table/.claude-plugin/plugin.json":        `{"commands": {"c": {"content": "x"}}}`,
		"table/commands/c.md":                     "",

		".claude/skills/kit/.claude-plugin/plugin.json": `{"name": "tools"}`,
		".claude/skills/kit/skills/s/SKILL.md":          "!`kit`",
	})
}

func TestEverySkillThatANameMayMeanIsChecked(t *testing.T) {
	home := skillsHome(t)
	for name, want := range map[string]string{
		"both": "nested | project | user", "/folder": "aliased", "alias": "aliased | asks", "git:sync": "command", "web:both": "nested",
		"simplify": "", "init": "own init", "loop": "added", "security-review": "asks",
		"p:s": "~~/m/p/a | cached", "p:t": "cached", "p:one": "listed", "p:c": "declared", "table:c": "asks", "tools:s": "kit",
		"lost": "asks", "odd": "asks", "nothing": "asks", "../skills/both": "asks",
	} {
		assert.Equal(t, want, loaded(t, home, name, ""), name)
	}
}

func TestASkillThatTheSessionMayHoldOtherwiseAsks(t *testing.T) {
	home := skillsHome(t)
	t.Setenv("CLAUDE_PID", strconv.Itoa(os.Getpid()))
	require.NoError(t, os.Mkdir(home+"/.claude/sessions", 0o700))
	for began, want := range map[string]string{"1000": "command | asks", "99000000000000": "command"} {
		require.NoError(t, os.WriteFile(fmt.Sprintf("%s/.claude/sessions/%d.json", home, os.Getpid()), []byte(`{"startedAt": `+began+`}`), 0o600))
		assert.Equal(t, want, loaded(t, home, "git:sync", ""))
	}
	t.Setenv("CLAUDE_CODE_PLUGIN_DIRS", "/elsewhere")
	assert.Equal(t, "cached | asks", loaded(t, home, "p:t", ""))
}

func TestTheSkillsThatASubagentStartsWithAreChecked(t *testing.T) {
	home := newHome(t, map[string]string{
		".claude/skills/a/SKILL.md":              "!`a`",
		".claude/skills/b/SKILL.md":              "!`b`",
		".claude/skills/fork/SKILL.md":           "---\ncontext: fork\nagent: code-helper\n---",
		"work/.claude/agents/team/file.md":       "---\nname: code-helper\nskills: a, b\n---",
		".claude/agents/plain.md":                "---\nname: plain\n---\n!`inert`",
		".claude/agents/hooked.md":               "---\nname: hooked\nhooks: {Stop: []}\n---",
		".claude/agents/served.md":               "---\nmcpServers:\n  - own:\n      command: ./serve\n---",
		".claude/agents/client.md":               "---\nmcpServers: [github]\n---",
		".claude/agents/away.md":                 "---\nisolation: remote\n---",
		".claude/agents/lost.md":                 "---\nname: lost\nskills:\n  - nothing\n---",
		".claude/plugins/installed_plugins.json": `{"plugins": {"p@m": [{"installPath": "~~/p"}]}}`,
		"p/agents/own.md":                        "---\nskills: [c]\n---",
		"p/skills/c/SKILL.md":                    "!`c`",
	})
	assert.Equal(t, "a | b", loaded(t, home, "fork", ""))
	for input, want := range map[string][]string{
		`{}`: nil, `{"subagent_type": "plain"}`: nil, `{"subagent_type": "p:own"}`: {"shell:execute c"},
		`{"subagent_type": "Code Helper"}`: {"shell:execute a", "shell:execute b"},
		`{"subagent_type": "hooked"}`:      {"claude-code.Agent"},
		`{"subagent_type": "served"}`:      {"claude-code.Agent"},
		`{"subagent_type": "client"}`:      nil,
		`{"subagent_type": "away"}`:        {"claude-code.Agent"},
		`{"subagent_type": "lost"}`:        {"claude-code.Agent"},
		`{"isolation": "remote"}`:          {"claude-code.Agent"},
	} {
		checks, err := Agent{}.Actions(agent.Call{Tool: "Agent", Input: []byte(input), Cwd: home + "/work"})
		require.NoError(t, err)
		assert.Equal(t, want, brief(checks), input)
	}
}
