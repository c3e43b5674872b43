package roots_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/roots"
)

func realTempDir(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	return dir
}

func TestNoWriteGoesThroughALink(t *testing.T) {
	root, outside := realTempDir(t), realTempDir(t)
	require.NoError(t, roots.Create(outside, outside+"/kept", "kept"))
	for name, target := range map[string]string{"folder": outside, "file": outside + "/kept", "dangling": outside + "/new"} {
		require.NoError(t, os.Symlink(target, root+"/"+name))
	}
	survey := roots.NewSurvey(t.Context(), []string{outside})
	for _, path := range []string{"folder/new", "folder/deep/new", "folder/kept", "file", "dangling", "dangling/new"} {
		require.Error(t, roots.Create(root, root+"/"+path, "lost"), path)
		require.Error(t, roots.Edit(root+"/"+path, 100, func(string) (string, error) { return "lost", nil }), path)
	}
	require.Error(t, roots.Create(root, outside+"/new", "lost"))
	changed, all := survey.Changed(t.Context())
	assert.Empty(t, changed)
	assert.True(t, all)
	assert.NoDirExists(t, outside+"/deep")
}

func TestASurveySeesEachKindOfChangeOnce(t *testing.T) {
	root := realTempDir(t)
	for _, name := range []string{"same", "inner/edited", "removed"} {
		require.NoError(t, roots.Create(root, root+"/"+name, "before"))
	}
	survey := roots.NewSurvey(t.Context(), []string{root, root + "/inner"})
	require.NoError(t, roots.Edit(root+"/inner/edited", 100, func(string) (string, error) { return "after", nil }))
	require.NoError(t, os.Remove(root+"/removed"))
	require.NoError(t, os.Symlink(realTempDir(t), root+"/link"))
	changed, all := survey.Changed(t.Context())
	assert.Equal(t, []string{root + "/inner/edited", root + "/link", root + "/removed"}, changed)
	assert.True(t, all)
	_, err := roots.Read(root+"/same", 5)
	require.ErrorIs(t, err, roots.ErrTooLarge)

	require.NoError(t, os.RemoveAll(root+"/inner"))
	_, all = survey.Changed(t.Context())
	assert.False(t, all, "a root that cannot be read")
}
