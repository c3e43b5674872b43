package mcpconfig

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent/mcpconfig/mcptest"
)

// inProject enters a folder with two sets of settings, of which link leads to the first.
func inProject(t *testing.T) (project string) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	project = t.TempDir()
	t.Chdir(project)
	for _, folder := range []string{".one", ".two"} {
		require.NoError(t, os.Mkdir(folder, 0o700))
		require.NoError(t, os.WriteFile(folder+"/settings", []byte(folder), 0o600))
	}
	require.NoError(t, os.Symlink(".one", "link"))
	return project
}

func TestANoteOutlastsWorkInTheProjectButNoChangeOfSettings(t *testing.T) {
	project := inProject(t)
	w := Watch{Agent: mcptest.Start(), Session: "s", Files: []string{filepath.Join(project, ".own/settings")}}
	w.Note()
	require.NoError(t, os.WriteFile("page", nil, 0o600))
	w.Note()
	assert.True(t, Gateway{}.Kept(w))
	assert.False(t, Gateway{}.Untouched(w.Agent, w.Files...))
	assert.False(t, Gateway{}.Kept(Watch{w.Agent, "another", w.Files}))
	assert.False(t, Gateway{}.Kept(Watch{w.Agent, w.Session, []string{filepath.Join(project, "elsewhere")}}))

	later := Watch{mcptest.Start(), w.Session, w.Files}
	require.NoError(t, os.Remove("page"))
	assert.False(t, Gateway{}.Kept(later), "the note is of an earlier process with the same id")

	require.NoError(t, os.Rename(".one", ".own"))
	assert.False(t, Gateway{}.Kept(w))
	w.Note()
	require.NoError(t, os.RemoveAll(".own"))
	w.Note()
	assert.False(t, Gateway{}.Kept(w), "they came and went")
}

func TestAnOldFileCanBeSwappedIn(t *testing.T) {
	project := inProject(t)
	agent, linked, moved := mcptest.Start(), filepath.Join(project, "link/settings"), filepath.Join(project, ".one/settings")
	assert.True(t, Gateway{}.Untouched(agent, linked, moved))
	require.NoError(t, os.Remove("link"))
	require.NoError(t, os.Symlink(".two", "link"))
	assert.False(t, Gateway{}.Loaded(agent, linked))
	assert.True(t, Gateway{}.Untouched(agent, moved))
	require.NoError(t, os.RemoveAll(".one"))
	require.NoError(t, os.Rename(".two", ".one"))
	assert.False(t, Gateway{}.Untouched(agent, moved))
}
