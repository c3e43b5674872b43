package hook

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/claudecode"
	"github.com/gatehouse-agents/gatehouse/internal/agent/copilot"
	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

type panickingReader struct{}

func (panickingReader) Read([]byte) (int, error) { panic("injected") }

func TestAPanicIsAnErrorAndNoReply(t *testing.T) {
	var out strings.Builder
	require.ErrorContains(t, Run(t.Context(), claudecode.Agent{}, nil, nil, panickingReader{}, &out, nil), "crashed: injected")
	call := strings.NewReader(`{"tool_name": "terminal", "tool_input": {"command": "pwd"}}`)
	require.ErrorContains(t, Run(t.Context(), hermes.Agent{}, nil, nil, call, &out, nil), "crashed", "a nil client panics while deciding")
	assert.Empty(t, out.String())
}

func TestABorrowedHookStandsAsideOnlyWhileTheSendersOwnIsOn(t *testing.T) {
	home, sender := t.TempDir(), copilot.Agent{}
	t.Setenv("COPILOT_HOME", home)
	t.Setenv("COPILOT_PROJECT_DIR", t.TempDir())
	// The call names no file, so a hook that judges it fails, and says whose tool it took it for.
	run := func(h agent.Hook, field string) (string, error) {
		var out strings.Builder
		err := Run(t.Context(), h, nil, nil, strings.NewReader(`{"hook_event_name": "PreToolUse", "tool_name": "Read", "`+field+`": "x"}`), &out, nil)
		return out.String(), err
	}
	_, err := run(claudecode.Agent{}, "timestamp")
	require.ErrorContains(t, err, "view names no file")

	edit := sender.Edits(filepath.Join(home, sender.Terms().SettingsFile))[0]
	text, err := edit.Add("", fmt.Sprintf(sender.Terms().Command, "gatehouse hook copilot"), settings.Undo{})
	require.NoError(t, err)
	require.NoError(t, os.MkdirAll(filepath.Dir(edit.Path), 0o700))
	require.NoError(t, os.WriteFile(edit.Path, []byte(text), 0o600))
	reply, err := run(claudecode.Agent{}, "timestamp")
	require.NoError(t, err)
	assert.JSONEq(t, "{}", reply, "no decision, so not an allow")
	_, err = run(sender, "timestamp")
	require.ErrorContains(t, err, "view names no file", "its own hook never stands aside")
	_, err = run(claudecode.Agent{}, "permission_mode")
	require.ErrorContains(t, err, "Read names no file")
}
