package program

import (
	"io/fs"
	"path"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTableExamples(t *testing.T) {
	files, err := fs.Glob(shippedFiles, "table/*.yaml")
	require.NoError(t, err)
	fileOf := map[string]string{}
	for _, file := range files {
		t.Run(path.Base(file), func(t *testing.T) {
			text, err := shippedFiles.ReadFile(file)
			require.NoError(t, err)
			table, err := parse(text)
			require.NoError(t, err)
			for name, program := range table {
				assert.Empty(t, fileOf[name], "%s is in two files", name)
				fileOf[name] = file
				require.NotNil(t, Table(nil).find(name), "%s is not found by its key", name)
				assert.NotEmpty(t, program.examples, "%s has no example", name)
				assert.Contains(t, []string{"coding", "services", "coding services"}, program.preset, name)
				if name == program.name {
					assert.NoError(t, Table(nil).tryExamples(name))
				}
			}
		})
	}
}

func TestRoutineTasks(t *testing.T) {
	for _, name := range []string{"test", "test:ci", "web:lint", ":app:assembleDebug", "spotlessCheck", "unit-tests", "type-check", "build_all"} {
		assert.True(t, isRoutine(name), name)
	}
	for _, name := range []string{"deploy", "build-and-push", "test:prod", "delete-test", "storybook", "dev", "generate-keys", "../test", "test x", ""} {
		assert.False(t, isRoutine(name), name)
	}
}
