package program

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// tableFiles returns the text of each file of the shipped table.
func tableFiles(t *testing.T) map[string][]byte {
	files, err := filepath.Glob("table/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	texts := map[string][]byte{}
	for _, file := range files {
		texts[file], err = os.ReadFile(file)
		require.NoError(t, err)
	}
	return texts
}

// written is the shipped table with its examples, which packed.txt leaves out.
func written(t *testing.T) Table {
	all := Table{}
	for _, text := range tableFiles(t) {
		table, err := parse(text)
		require.NoError(t, err)
		maps.Copy(all, table)
	}
	return all
}

func TestTableExamples(t *testing.T) {
	fileOf := map[string]string{}
	for file, text := range tableFiles(t) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			table, err := parse(text)
			require.NoError(t, err)
			for name, program := range table {
				assert.Empty(t, fileOf[name], "%s is in two files", name)
				fileOf[name] = file
				require.NotNil(t, Table(nil).find(name), "%s is not found by its key", name)
				assert.NotEmpty(t, program.examples, "%s has no example", name)
				assert.Contains(t, []string{"coding", "services", "coding services"}, program.preset, name)
				if name == program.name {
					assert.NoError(t, Table(nil).tryExamples(name, program.examples))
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
