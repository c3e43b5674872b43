package gemini

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

var command = fmt.Sprintf(failClosed, "/bin/gatehouse hook gemini --config /h/gatehouse/hooks/gemini.json")

func TestSettingsKeepTheirBytes(t *testing.T) {
	for _, edit := range []settings.Edit{Agent{}.Edits("settings.json")[0], Agent{}.ManagedEdits("linux")[0]} {
		for _, before := range []string{
			"{}", "{\r\n\t\"ui\": {\"theme\": \"$THEME\"} // mine\r\n}\r\n", "/* top */ {\"hooks\": null, \"hooksConfig\": {\"enabled\": false}}",
			`{"hooks": {"BeforeTool": [{"matcher": "glob", "hooks": [{"type": "command", "command": "lint // it"}]} /* last */]}}`,
		} {
			undo := settings.Undo{}
			after, err := edit.Add(before, command, undo)
			require.NoError(t, err, before)
			f, err := settings.ParseJSONC(after)
			require.NoError(t, err, after)
			assert.Equal(t, command, f.Get(hooksPath+`.#(matcher=="*").hooks.0.command`).Str)
			assert.True(t, f.Get(hooksEnabled).Bool() || edit.Path == "settings.json", "the machine's settings keep hooks on")

			again, err := edit.Add(after, command, undo)
			require.NoError(t, err)
			assert.Equal(t, after, again)
			restored, err := edit.Remove(after, undo)
			require.NoError(t, err)
			assert.Equal(t, before, restored)
		}
	}
}

func TestBothCopiesOfTheHookAreAlike(t *testing.T) {
	edits := Agent{}.Edits("/h/.gemini/settings.json")
	inSettings, err := edits[0].Add("", command, settings.Undo{})
	require.NoError(t, err)
	inExtension, err := edits[2].Add("", command, settings.Undo{})
	require.NoError(t, err)
	assert.JSONEq(t, inSettings, inExtension, "or Gemini CLI runs both")
}

func TestAPathThatWouldBeTakenForAVariableIsRefused(t *testing.T) {
	_, err := addHook("", fmt.Sprintf(failClosed, "'/a/$b/gatehouse' hook gemini"), settings.Undo{})
	require.ErrorContains(t, err, "variable")
}

func TestOnlyTheHooksOwnAllowPassesTheShell(t *testing.T) {
	says := func(v *agent.Verdict) string {
		text, err := json.Marshal(Agent{}.Reply(agent.Call{}, v))
		require.NoError(t, err)
		return "echo '" + string(text) + "'"
	}
	for hook, want := range map[string]string{
		says(nil):                           "allow",
		says(&agent.Verdict{Allowed: true}): "allow",
		says(&agent.Verdict{Reason: "No."}): "deny",
		says(nil) + "; exit 1":              "text",
		"echo banner; " + says(nil):         "text",
		"true":                              "text",
		"echo {}":                           "text",
		"echo 42 >&2; exit 2":               "text",
		"/no/such/program":                  "text",
		"kill -KILL $$":                     "deny",
	} {
		var stderr strings.Builder
		shell := exec.CommandContext(t.Context(), "bash", "-c", fmt.Sprintf(failClosed, "("+hook+")"))
		shell.Stderr = &stderr
		stdout, err := shell.Output()
		switch read := string(stdout); {
		case want == "text":
			assert.False(t, json.Valid(stdout), hook)
			assert.Equal(t, 2, shell.ProcessState.ExitCode(), hook)
		case read == "":
			assert.JSONEq(t, `"`+want+`"`, gjson.Get(stderr.String(), "decision").Raw, hook)
		default:
			assert.Equal(t, want, gjson.Get(read, "decision").Str, hook)
			assert.Equal(t, want == "allow", err == nil, hook)
		}
	}
}
