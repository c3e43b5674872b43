package roots_test

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/safefs/roots"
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

// deepTree makes chains of folders side by side, each with a file at its end.
func deepTree(t testing.TB, chains, depth int) string {
	root, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	for i := range chains {
		end := filepath.Join(root, strconv.Itoa(i), strings.Repeat("d/", depth))
		require.NoError(t, os.MkdirAll(end, 0o700))
		require.NoError(t, os.WriteFile(end+"/file", []byte(end), 0o600))
	}
	return root
}

func TestAWalkReadsDeepAndWideTrees(t *testing.T) {
	for chains, depth := range map[int]int{2: 300, 600: 2} {
		read := 0
		assert.True(t, roots.Walk(t.Context(), []string{deepTree(t, chains, depth)}, func(file roots.File) bool {
			text, err := file.Read(4096)
			read++
			return assert.NoError(t, err) && assert.Equal(t, filepath.Dir(file.Path), text)
		}))
		assert.Equal(t, chains, read)
	}
}

// Were each folder opened from the top, the walk would lose its way here.
func TestAWalkGoesOnFromTheFolderItHolds(t *testing.T) {
	root, outside := realTempDir(t), realTempDir(t)
	for _, path := range []string{root + "/a/first", root + "/a/b/second", root + "/a/swapped/gone"} {
		require.NoError(t, roots.Create(root, path, ""))
	}
	require.NoError(t, roots.Create(outside, outside+"/secret", ""))
	var names []string
	all := roots.Walk(t.Context(), []string{root}, func(info roots.File) bool {
		if names = append(names, info.Name()); info.Name() == "first" {
			require.NoError(t, errors.Join(os.RemoveAll(root+"/a/swapped"), os.Symlink(outside, root+"/a/swapped"), os.Rename(root+"/a", root+"/moved")))
		}
		return true
	})
	assert.Equal(t, []string{"first", "second"}, names)
	assert.False(t, all)
}

func BenchmarkSurveyOfDeepFolders(b *testing.B) {
	root := deepTree(b, 1, 1500)
	for b.Loop() {
		roots.NewSurvey(b.Context(), []string{root})
	}
}
