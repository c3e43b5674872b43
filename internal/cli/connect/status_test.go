package connect

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent/gemini"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

func TestAHookFromBeforeTheCompanionIsStillInstalled(t *testing.T) {
	home, host := t.TempDir(), gemini.Agent{}
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	gatehouse, file := filepath.Join(home, "gatehouse"), filepath.Join(home, "settings.json")
	require.NoError(t, os.WriteFile(gatehouse, nil, 0o700))
	config, err := recordPath(host)
	require.NoError(t, err)
	command, err := hookCommand(host, gatehouse, config)
	require.NoError(t, err)
	files, err := planEdits(host.Edits(file), command, settings.Undo{}, private)
	require.NoError(t, err)
	require.NoError(t, writeAll(files))

	status, err := Check(t.Context(), Options{Host: host, Settings: file, Executable: filepath.Join(home, Companion)})
	require.NoError(t, err)
	assert.Empty(t, status.Install)
}
