package web_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	// reasonSources are where the reasons of decisions and of requests are worded.
	reasonSources = []string{
		"../policy/*.go", "../policy/internal/*/*.go", "../internal/gate/*.go", "../internal/gate/approval/*.go",
		"../internal/gate/snapshot/*.go", "../internal/gate/audit/report.go", "../internal/run/permit.go", "../models/quorum.go",
	}
	// cancellers pass a reason to the approval service from elsewhere.
	cancellers = regexp.MustCompile(`(?:CancelAll|cancelAsks|settle)\(tx[^"\n]*"([^"]+)"\)`)
	// otherCalls take words that are no reason: errors, queries and lists of programs.
	otherCalls = regexp.MustCompile(`^(Errorf|New|NewSlots|Wrap|While|Every|Busy|Batch|panic|\w*Context|check[A-Z]\w*|wordSet|listed|Where|Order|Raw|Exec)$`)
	prose      = regexp.MustCompile(`(^| )(an?|the|its?|is|no|not|of|by|to|in|and|can|may|runs|reads|changes|nobody|nothing) [^-]| it$`)
	sql        = regexp.MustCompile(`\b(AND|OR|SELECT)\b|\?`)
	joints     = regexp.MustCompile(`%[a-z]|[,:] |^it `)
	fileKind   = regexp.MustCompile(`(?m)^kind (.+)$`)
)

func TestEveryReasonHasItsChinese(t *testing.T) {
	phrases := strings.ReplaceAll(readAll(t, "src/i18n/reasons/*.ts"), `\\`, `\`)
	var said []string
	for _, pattern := range reasonSources {
		for _, path := range sources(t, pattern) {
			said = append(said, proseIn(t, path)...)
		}
	}
	for pattern, finder := range map[string]*regexp.Regexp{"../internal/*/*.go": cancellers, "../policy/runslater.txt": fileKind} {
		for _, found := range finder.FindAllStringSubmatch(readAll(t, pattern), -1) {
			said = append(said, found[1])
		}
	}
	require.Greater(t, len(said), 150)
	var missing []string
	for _, text := range said {
		for _, piece := range joints.Split(text, -1) {
			if !strings.Contains(phrases, strings.TrimSpace(piece)) {
				missing = append(missing, text)
			}
		}
	}
	assert.Empty(t, missing, "add these to src/i18n/reasons")
}

func proseIn(t *testing.T, path string) (texts []string) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
	require.NoError(t, err)
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			called := node.Fun
			if method, ok := called.(*ast.SelectorExpr); ok {
				called = method.Sel
			}
			name, ok := called.(*ast.Ident)
			return !ok || !otherCalls.MatchString(name.Name)
		case *ast.BasicLit:
			if text, err := strconv.Unquote(node.Value); err == nil && prose.MatchString(text) && !sql.MatchString(text) {
				texts = append(texts, text)
			}
		}
		return true
	})
	return texts
}

func sources(t *testing.T, pattern string) (paths []string) {
	t.Helper()
	all, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.NotEmpty(t, all, pattern)
	for _, path := range all {
		if !strings.HasSuffix(path, "_test.go") {
			paths = append(paths, path)
		}
	}
	return paths
}

func readAll(t *testing.T, pattern string) string {
	t.Helper()
	var all strings.Builder
	for _, path := range sources(t, pattern) {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		all.Write(text)
	}
	return all.String()
}
