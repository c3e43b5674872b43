// Package baseline holds the schema and the migrations to what was released.
package baseline

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var refresh = flag.Bool("refresh", false, "once a check has passed, make today's state its baseline")

const (
	releasedSchema     = "testdata/schema.graphql"
	releasedMigrations = "testdata/migrations.sha256"
)

func write(t *testing.T, path, text string) string {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

// compare returns the next baseline, or else what breaks.
func compare(t *testing.T, baseline string, sources ...string) (string, error) {
	require.DirExists(t, "../clients/node_modules", "run `npm ci` in e2e/clients, as `make test` does")
	var breaks strings.Builder
	command := exec.CommandContext(t.Context(), "node", append([]string{"../clients/baseline.mjs", baseline}, sources...)...)
	command.Stderr = &breaks
	next, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%w\n%s", err, &breaks)
	}
	return string(next), nil
}

func TestTheSchemaBreaksNoClient(t *testing.T) {
	sources, err := filepath.Glob("../../schema/*.graphql")
	require.NoError(t, err)
	next, err := compare(t, releasedSchema, sources...)
	require.NoError(t, err, "add a new field and deprecate the old one instead")
	if *refresh {
		write(t, releasedSchema, next)
	}
	require.FileExists(t, releasedSchema)
}

func TestTheComparisonTellsBreaksFromAdditions(t *testing.T) {
	released := write(t, filepath.Join(t.TempDir(), "released"), "type Query {a(n: Int = 1): Int!}")
	for fields, breaks := range map[string]bool{
		"a(n: Int = 1, more: Int): Int! b: Int": false,
		"b: Int":                                true,
		"a(n: Int = 1): Int":                    true,
		"a(n: Int = 2): Int!":                   true,
		"a(n: Int = 1, more: Int!): Int!":       true,
	} {
		_, err := compare(t, released, write(t, filepath.Join(t.TempDir(), "next"), "type Query {"+fields+"}"))
		assert.Equal(t, breaks, err != nil, "%s: %v", fields, err)
	}
}

func TestReleasedMigrationsAreNeverEdited(t *testing.T) {
	paths, err := filepath.Glob("../../internal/postgres/migrations/*.sql")
	require.NoError(t, err)
	var current strings.Builder
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		fmt.Fprintf(&current, "%x  %s\n", sha256.Sum256(text), filepath.Base(path))
	}
	released, err := os.ReadFile(releasedMigrations)
	if !*refresh || !os.IsNotExist(err) {
		require.NoError(t, err)
	}
	for line := range strings.Lines(string(released)) {
		require.Contains(t, current.String(), line, "a released migration was edited or removed; put it back, and add another")
	}
	if *refresh {
		write(t, releasedMigrations, current.String())
	}
}
