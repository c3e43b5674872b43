package web_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"

	"github.com/gatehouse-agents/gatehouse/graph"
)

func TestPlaygroundExamplesFitTheSchema(t *testing.T) {
	schema := graph.NewExecutableSchema(graph.Config{}).Schema()
	paths, err := filepath.Glob("src/playground/examples/*.graphql")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		source, err := os.ReadFile(path)
		require.NoError(t, err)
		_, problems := gqlparser.LoadQueryWithRules(schema, string(source), nil)
		assert.Empty(t, problems, path)
	}
}
