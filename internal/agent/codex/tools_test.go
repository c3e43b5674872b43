package codex

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

type object = map[string]any

// emptyMachine returns a home, and keeps the test from reading this machine's settings.
func emptyMachine(t *testing.T) string {
	home, before := t.TempDir(), machineFolder
	machineFolder = filepath.Join(home, "etc")
	t.Cleanup(func() { machineFolder = before })
	t.Setenv("HOME", home)
	t.Setenv("CODEX_HOME", "")
	t.Setenv("XDG_CACHE_HOME", "")
	return home
}

func write(t *testing.T, file, text string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o700))
	require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
}

func parse(t *testing.T, tool string, input, more object) agent.Call {
	fields := object{"tool_name": tool, "tool_input": input, "cwd": "/p", "session_id": "s", "turn_id": "t", "tool_use_id": "1"}
	maps.Copy(fields, more)
	text, err := json.Marshal(fields)
	require.NoError(t, err)
	c, err := Agent{}.Parse(text)
	require.NoError(t, err)
	return c
}

// judged writes a call's checks as text.
func judged(c agent.Call) string {
	actions, err := Agent{}.Actions(c)
	if err != nil {
		return "error"
	}
	var lines []string
	for _, action := range actions {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(action.Tool, " ", action.Resource)))
	}
	return strings.Join(lines, ", ")
}

func TestTools(t *testing.T) {
	emptyMachine(t)
	for _, c := range []struct {
		tool  string
		input object
		want  string
	}{
		{"Bash", object{"command": "grep apply_patch a"}, "shell:execute grep apply_patch a"},
		{"Bash", object{"command": []string{"ls"}}, "error"},
		{"apply_patch", object{"command": "*** Update File: a\r\n*** Move to:  b -> c \n\u0085\v*** Delete File: /d\n+*** Add File: e"}, "disk:write /d, disk:write /p/ b -> c, disk:write /p/a"},
		{"apply_patch", object{"command": "*** Add File: .co\rdex/config.toml"}, "error"},
		{"apply_patch", object{"command": "nothing"}, "error"},
		{"view_image", object{"path": "~/link/../a.png"}, "disk:read /p/~/a.png"},
		{"view_image", object{"path": 1}, "error"},
		{"webrun", object{"open": []object{{"ref_id": "https://a.example/b"}}, "response_length": "long"}, "network:get https://a.example/b"},
		{"webrun", object{"find": []object{{"ref_id": "a.example"}}, "search_query": []object{{"q": "c"}}}, "network:get codex.web_search, network:get a.example"},
		{"webrun", object{"click": []object{{"ref_id": "a.example", "id": 1}}}, "network:get codex.web_search, network:get a.example"},
		{"webrun", object{"open": []object{{"ref_id": "turn0search0"}}}, "network:get codex.web_search"},
		{"image_genimagegen", object{"referenced_image_paths": []any{"/a", object{"path": "b"}}}, "codex.imagegen, disk:read /a, disk:read /p/b"},
		{"spawn_agent", object{"items": []object{{"type": "local_image", "path": "a"}, {"type": "mention", "path": "app://b"}}}, "disk:read /p/a"},
		{"spawn_agent", object{"message": "go"}, ""},
		{"update_plan", nil, ""},
		{"write_stdin", object{"chars": "a"}, "shell:execute codex.write_stdin"},
		{"collaborationnew_tool", nil, "codex.collaborationnew_tool"},
		{"", nil, "error"},
	} {
		assert.Equal(t, c.want, judged(parse(t, c.tool, c.input, nil)), "%+v", c)
	}
}

const patch = "*** Begin Patch\n*** Add File: a\n+$x\n*** End Patch"

func TestOnlyALineThatDoesNothingElseCountsAsItsPatch(t *testing.T) {
	for form, want := range map[string]string{
		"apply_patch <<'EOF'\n%s\nEOF\n":             "disk:write /p/a",
		"cd 'b c' && applypatch <<\"P\"\n%s\nP":      "disk:write /p/b c/a",
		"apply_patch <<EOF\n%s\nEOF":                 "",
		"apply_patch <<'EOF'\n%s\nEOF\nrm b\nEOF":    "",
		"apply_patch <<'EOF' && rm b\n%s\nEOF":       "",
		"apply_patch <<'A'\n%s\nB":                   "",
		"cd $(rm b) && apply_patch <<'EOF'\n%s\nEOF": "",
		"rm b\napply_patch '%s'":                     "",
	} {
		line := fmt.Sprintf(form, patch)
		if want == "" {
			want = "shell:execute " + line + ", disk:write /p/a"
		}
		c := parse(t, "Bash", object{"command": line}, nil)
		assert.Equal(t, want, judged(c))
		assert.Contains(t, c.Diff, patch)
	}
}

func TestAnMCPServerHasItsConfiguredName(t *testing.T) {
	home := emptyMachine(t)
	write(t, home+"/.codex/config.toml", fmt.Sprintf("mcp_servers = {my-notes = {}, a = {}, a--b = {}}\nprojects.%q.trust_level = 'trusted'", home+"/mine"))
	for _, project := range []string{"mine", "theirs"} {
		write(t, filepath.Join(home, project, ".codex/config.toml"), "[mcp_servers.'git.hub']")
	}
	for _, c := range [][3]string{
		{"mine", "my_notes__save__all", "mcp.my-notes.save__all"},
		{"mine", "my_notes_4ba32645f246__save", "mcp.my-notes.save"}, // as Codex named it beside my_notes
		{"mine", "a__b__c", "mcp.a--b.c, mcp.a.b__c"},
		{"mine", "git_hub__push", "mcp.git.hub.push"},
		{"theirs", "git_hub__push", "mcp.git_hub.push"},
	} {
		assert.Equal(t, c[2], judged(parse(t, "mcp__"+c[1], nil, object{"cwd": filepath.Join(home, c[0])})))
	}
}

func TestOnlyWhatWasAllowedIsNotAskedAgain(t *testing.T) {
	emptyMachine(t)
	ls, piped := object{"command": "ls"}, object{"command": "cd b && apply_patch <<'EOF'\n" + patch + "\nEOF"}
	approves := func(tool string, input, more object) bool {
		fields := object{"hook_event_name": promptEvent}
		maps.Copy(fields, more)
		c := parse(t, tool, input, fields)
		require.Empty(t, judged(c))
		return Agent{}.Reply(c, nil) != nil
	}
	assert.False(t, approves("Bash", ls, nil))

	stale, _ := turnFile(parse(t, "Bash", ls, object{"turn_id": "old"}))
	write(t, stale, "")
	require.NoError(t, os.Chtimes(stale, time.Time{}, time.Now().Add(-2*keepTurns)))
	for _, c := range []agent.Call{parse(t, "Bash", ls, nil), parse(t, "Bash", piped, nil), parse(t, "mcp__a__b", ls, nil)} {
		require.NoError(t, Agent{}.Terms().Allowed(c))
		assert.Nil(t, Agent{}.Reply(c, &agent.Verdict{Allowed: true}))
		assert.Equal(t, agent.Refusal("no"), Agent{}.Reply(c, &agent.Verdict{Reason: "no"}))
	}
	assert.NoFileExists(t, stale)

	assert.True(t, approves("Bash", object{"command": "ls", "description": "why"}, nil))
	assert.True(t, approves("apply_patch", object{"command": patch}, nil))
	assert.True(t, approves("mcp__a__b", ls, nil))
	assert.False(t, approves("mcp__a__b", piped, nil))
	assert.False(t, approves("Bash", object{"command": "ls -a"}, nil))
	assert.False(t, approves("Bash", object{"command": "ls", "description": "network-access a.example"}, nil))
	for _, other := range []object{{"cwd": "/q"}, {"turn_id": "u"}, {"session_id": "r"}} {
		assert.False(t, approves("Bash", ls, other), other)
	}

	assert.Equal(t, "shell:execute ls", judged(parse(t, "Bash", ls, object{"parent_tool_use_id": "1"})), "a call is always judged")
	for _, c := range [][3]string{{"1", "/p/b", ""}, {"2", "/p/b", "disk:write /p/b/a"}, {"", "/p/b", "disk:write /p/b/a"}, {"1", "/q", "disk:write /q/a"}} {
		assert.Equal(t, c[2], judged(parse(t, "apply_patch", object{"command": patch}, object{"parent_tool_use_id": c[0], "cwd": c[1]})), c)
	}
}
