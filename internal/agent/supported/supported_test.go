package supported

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
	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/agent/reasonix"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
	"github.com/gatehouse-agents/gatehouse/policy"
)

func TestEachAgentIsADriverOrAHookWithItsOwnID(t *testing.T) {
	for _, a := range agents {
		_, isDriver := a.(agent.Driver)
		_, isHook := a.(agent.Hook)
		assert.True(t, isDriver || isHook, a.ID())
		assert.Equal(t, a, agent.Find(agents, a.ID()))
	}
	assert.Subset(t, IDs[agent.Driver](), []string{Default, reasonix.ID})
	for _, driver := range All[agent.Driver]() {
		assert.Equal(t, driver.ID() == Default, driver.Traits().FirstIDIsKnown, driver.ID())
	}
	assert.Subset(t, IDs[agent.Hook](), []string{claudecode.ID, hermes.ID})
}

func TestFilesThatSwitchAHookOffAreHeld(t *testing.T) {
	for _, h := range All[agent.Hook]() {
		files := h.SwitchFiles()
		for _, edit := range h.Edits(filepath.Join(h.Terms().HomeFolder, h.Terms().SettingsFile)) {
			assert.Contains(t, files, edit.Path, "%s installs its hook there", h.ID())
		}
		for _, file := range files {
			if file = strings.ReplaceAll(file, "*", "any"); !filepath.IsAbs(file) {
				file = "/home/dev/" + file
			}
			assert.True(t, policy.RunsLater(file), "add %s to policy/runslater.txt", file)
		}
	}
}

func TestAHookIsInstalledOnlyWithAllOfItsEdits(t *testing.T) {
	for _, h := range All[agent.Hook]() {
		file := filepath.Join(t.TempDir(), h.Terms().SettingsFile)
		command := fmt.Sprintf(h.Terms().Command, "/bin/gatehouse hook "+h.ID())
		write := func(path, text string) {
			require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
			require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		}
		added := map[string]string{}
		for _, edit := range h.Edits(file) {
			require.Error(t, settings.Installed(h.Edits(file), command))
			text, err := edit.Add("", command, settings.Undo{})
			require.NoError(t, err)
			if text != "" { // An edit may only clear up.
				added[edit.Path] = text
				write(edit.Path, text)
			}
		}
		for path, text := range added {
			require.NoError(t, settings.Installed(h.Edits(file), command))
			write(path, "")
			require.ErrorIs(t, settings.Installed(h.Edits(file), command), settings.ErrNoHook, path)
			write(path, text)
		}
	}
}

func TestWhyAVersionIsTooOldIsASentence(t *testing.T) {
	for _, h := range All[agent.Hook]() {
		if terms := h.Terms(); terms.Oldest != "" {
			assert.Regexp(t, `^[A-Z].*\.$`, terms.TooOld, h.ID())
		}
	}
}
