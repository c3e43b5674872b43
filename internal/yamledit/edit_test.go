package yamledit_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/gatehouse-agents/gatehouse/internal/yamledit"
)

var list = []string{"a", "b"}

type editCase struct{ name, before, after string }

// check runs each case as it is, and as Windows saves it.
func check(t *testing.T, edit func(*yamledit.Document) error, cases []editCase) {
	t.Helper()
	windows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			forms := [][2]string{{c.before, c.after}}
			if strings.Contains(c.before, "\n") {
				forms = append(forms, [2]string{windows(c.before), windows(c.after)})
			}
			for _, form := range forms {
				doc, err := yamledit.Parse([]byte(form[0]))
				require.NoError(t, err)
				require.NoError(t, edit(doc))
				assert.Equal(t, form[1], string(doc.Bytes()))
			}
		})
	}
}

func TestSet(t *testing.T) {
	check(t, func(doc *yamledit.Document) error { return doc.Set(list, yamledit.String("no")) }, []editCase{
		{"empty", "", "a:\n  b: \"no\"\n"},
		{"only a comment", "# hi", "# hi\na:\n  b: \"no\"\n"},
		{"only markers", "---\n...\n", "---\na:\n  b: \"no\"\n...\n"},
		{"null document", "null\n", "a:\n  b: \"no\"\n"},
		{"empty flow document", "{}\n", "{a: {b: \"no\"}}\n"},
		{"markers", "%YAML 1.1\n---\nx: 1\n...\n", "%YAML 1.1\n---\nx: 1\na:\n  b: \"no\"\n...\n"},
		{"no final newline", "x: 1\ny: 2", "x: 1\ny: 2\na:\n  b: \"no\""},
		{"wide indent", "x:\n    y: 1\n", "x:\n    y: 1\na:\n    b: \"no\"\n"},
		{"indented document", "  x: 1\n", "  x: 1\n  a:\n    b: \"no\"\n"},
		{"empty parent", "a:   # why\nx: 1\n", "a:   # why\n  b: \"no\"\nx: 1\n"},
		{"null parent", "a: ~ # why\nx: 1\n", "a: # why\n  b: \"no\"\nx: 1\n"},
		{"after a sibling", "a:\n   c: [1,\n     2] # c\n\nx: 1\n", "a:\n   c: [1,\n     2] # c\n   b: \"no\"\n\nx: 1\n"},
		{"beside a block scalar", "a:\n  c: |+\n    text\n\n", "a:\n  b: \"no\"\n  c: |+\n    text\n\n"},
		{"flow parent", "a: {c: 名前, d: 'it''s }'} # c\n", "a: {c: 名前, d: 'it''s }', b: \"no\"} # c\n"},
		{"flow value", "{\"é\": 1, \"a\": {\"b\": 2}}\n", "{\"é\": 1, \"a\": {\"b\": \"no\"}}\n"},
		{"empty flow value", "a: {b: , c: 1}\n", "a: {b: \"no\" , c: 1}\n"},
		{"scalar", "a:\n  'b' :   old  # c\n", "a:\n  'b' :   \"no\"  # c\n"},
		{"tagged", "a:\n  b: !!str old\n", "a:\n  b: \"no\"\n"},
		{"folded", "a:\n  b: >\n    one\n    two\n  c: 1\n", "a:\n  b: \"no\"\n  c: 1\n"},
		{"on the next line", "a:\n  b:\n    old\n  c: 1\n", "a:\n  b: \"no\"\n  c: 1\n"},
		{"alias", "x: &x 1\na:\n  b: *x\n", "x: &x 1\na:\n  b: \"no\"\n"},
		{"alias parent", "x: &x {c: on}\na: *x\n", "x: &x {c: on}\na:\n  c: on\n  b: \"no\"\n"},
		{"merged", "x: &x {b: 1}\na:\n  <<: *x\n", "x: &x {b: 1}\na:\n  <<: *x\n  b: \"no\"\n"},
		{"shared value", "a:\n  b: &x 007\ny: *x\n", "a:\n  b: &x \"no\"\ny: 007\n"},
		{"shared parent", "a: &x\n  b: 1\ny:\n  <<: *x\n", "a: &x\n  b: \"no\"\ny:\n  <<: {b: 1}\n"},
	})
}

func TestAppend(t *testing.T) {
	check(t, func(doc *yamledit.Document) error { return doc.Append(list, yamledit.String("n")) }, []editCase{
		{"block", "a:\n  b:\n    - x # c\n\nz: 1\n", "a:\n  b:\n    - x # c\n    - \"n\"\n\nz: 1\n"},
		{"unindented", "a:\n  b:\n  - x", "a:\n  b:\n  - x\n  - \"n\""},
		{"anchored", "a:\n  b: &l # c\n  - x\nz: *l\n", "a:\n  b: &l # c\n  - x\n  - \"n\"\nz: [x]\n"},
		{"empty item", "a:\n  b:\n  -\nz: 1\n", "a:\n  b:\n  -\n  - \"n\"\nz: 1\n"},
		{"empty flow", "a:\n  b: [] # c\n", "a:\n  b: [\"n\"] # c\n"},
		{"long flow", "a:\n  b: [\n    x, # c\n  ]\n", "a:\n  b: [\n    x, \"n\", # c\n  ]\n"},
		{"alias", "l: &l [x]\na:\n  b: *l\n", "l: &l [x]\na:\n  b: [x, \"n\"]\n"},
	})
}

func TestRemove(t *testing.T) {
	check(t, func(doc *yamledit.Document) error {
		return doc.Remove(list, slices.IndexFunc(doc.Get(list...).Content, func(item *yaml.Node) bool { return item.Value == "x" }))
	}, []editCase{
		{"block", "a:\n  b:\n  - w\n  - x\n  - z\n", "a:\n  b:\n  - w\n  - z\n"},
		{"keeps the comment", "a:\n  b:\n  - x  # c\n  - z\n", "a:\n  b:\n  # c\n  - z\n"},
		{"last line", "a:\n  b:\n  - w\n  - x", "a:\n  b:\n  - w"},
		{"only item", "a:\n  b: # c\n    # d\n    - x # e\nz: 1\n", "a:\n  b: [] # c\n    # d\n    # e\nz: 1\n"},
		{"only item, last line", "a:\n  b:\n  - x", "a:\n  b: []"},
		{"flow first", "a: {b: [x, z]}\n", "a: {b: [z]}\n"},
		{"flow last", "a: {b: [w, 'x']}\n", "a: {b: [w]}\n"},
		{"flow only", "a: {b: [x]}\n", "a: {b: []}\n"},
		{"long flow", "a:\n  b: [\n    w, # c\n    x,\n  ]\n", "a:\n  b: [\n    w, # c\n  ]\n"},
	})
}

func TestDelete(t *testing.T) {
	check(t, func(doc *yamledit.Document) error { return doc.Delete("a") }, []editCase{
		{"block", "x: 1\na:\n  - one\n  - \"two\n    lines\"\n\ny: 2\n", "x: 1\n\ny: 2\n"},
		{"only key", "# c\na: 1\n", "# c\n"},
		{"flow", "{x: 1, a: [2], y: 3}\n", "{x: 1, y: 3}\n"},
		{"shared", "a: &a [1]\nx: *a\n", "x: [1]\n"},
		{"absent", "x: 1\n", "x: 1\n"},
	})
}

func TestParseNamesTheLine(t *testing.T) {
	for text, line := range map[string]int{
		"a: 1\nb:\n  c: 1\n  c: 2\n": 4,
		"a: 1\n\tb: 2\n":             2,
		"a: b: c\n":                  1,
		"a: 1\nb: *nowhere\n":        2,
		"a: 1\n---\nb: 2\n":          2,
		"# c\n- a\n":                 2,
		"a: 1\nb: caf\xe9\n":         2,
		"\xff\xfea\x00:\x00":         1,
		"a: &a [*a]\n":               1,
	} {
		_, err := yamledit.Parse([]byte(text))
		var problem *yamledit.Error
		require.ErrorAs(t, err, &problem, text)
		assert.Equal(t, line, problem.Line, text)
	}
}

func TestCommonSlipsAreNamed(t *testing.T) {
	for text, message := range map[string]string{
		"a:\n\tb: 1\n":                  "line 2: a tab",
		"```yaml\na: 1\n```\n":          "line 1: a Markdown code fence",
		"a:\n  c:\u00a01 # c\n  b: 2\n": "line 2: a no-break space",
		"a:\n  b:\u00a01\n":             "line 2: a no-break space",
	} {
		doc, err := yamledit.Parse([]byte(text))
		if err == nil {
			err = doc.Set(list, yamledit.String("x"))
		}
		assert.ErrorContains(t, err, message)
	}
}

func TestAliasesCannotExhaustMemory(t *testing.T) {
	text := "a: &a [x, x]\n"
	for name := 'b'; name <= 'z'; name++ {
		text += string(name) + ": &" + string(name) + " [" + strings.Repeat("*"+string(name-1)+", ", 9) + "]\n"
	}
	_, err := yamledit.Parse([]byte(text))
	require.ErrorContains(t, err, "expands too far")
}

// The model is the library's own decoder, which shares no code with the editor's proof.
func TestSetChangesOneValueOfAnyDocument(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		root := drawMapping(t, 0)
		var text strings.Builder
		encoder := yaml.NewEncoder(&text)
		encoder.SetIndent(rapid.IntRange(2, 5).Draw(t, "indent"))
		require.NoError(t, encoder.Encode(root))
		var want, got map[string]any
		require.NoError(t, yaml.Unmarshal([]byte(text.String()), &want))
		key := rapid.SampledFrom(keys).Draw(t, "key")
		want[key] = []any{"007"}

		doc, err := yamledit.Parse([]byte(text.String()))
		require.NoError(t, err)
		require.NoError(t, doc.Set([]string{key}, yamledit.Strings("007")), text.String())
		require.NoError(t, yaml.Unmarshal(doc.Bytes(), &got))
		require.Equal(t, want, got)
	})
}

var keys = []string{"a", "b", "c", "名"}

func drawMapping(t *rapid.T, depth int) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode, Style: rapid.SampledFrom([]yaml.Style{0, 0, yaml.FlowStyle}).Draw(t, "style")}
	for _, key := range rapid.SliceOfDistinct(rapid.SampledFrom(keys), rapid.ID).Draw(t, "keys") {
		node.Content = append(node.Content, yamledit.Bare(key), drawValue(t, depth+1))
	}
	return node
}

func drawValue(t *rapid.T, depth int) *yaml.Node {
	switch kind := rapid.IntRange(0, 3).Draw(t, "kind"); {
	case depth < 3 && kind == 0:
		return drawMapping(t, depth)
	case depth < 3 && kind == 1:
		return &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{drawValue(t, depth+1), drawValue(t, depth+1)}}
	}
	return &yaml.Node{
		Kind:  yaml.ScalarNode,
		Value: rapid.SampledFrom([]string{"", "x", "a b", "${KEY}", "it's", "# no", "one\ntwo\n", "]}", "é\\"}).Draw(t, "text"),
		Style: rapid.SampledFrom([]yaml.Style{0, yaml.SingleQuotedStyle, yaml.DoubleQuotedStyle, yaml.LiteralStyle}).Draw(t, "quotes"),
	}
}

func FuzzEditsNeverPanic(f *testing.F) {
	f.Add("a: &x\n  b: [1, {c: *y}] # c\n? k\n: |\n  t\n")
	f.Add("{a: {b: [x: 1, y]}, c}")
	f.Add("a:\n  b: !!seq\n  - x\n  -\n")
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := yamledit.Parse([]byte(text))
		if err != nil {
			return
		}
		if value := doc.Get(list...); value != nil && value.Kind == yaml.SequenceNode && doc.Append(list, yamledit.String("n")) == nil {
			_ = doc.Remove(list, 0)
		}
		if doc.Set(list, yamledit.String("n")) == nil {
			require.Equal(t, "n", doc.Get(list...).Value)
		}
		if doc.Delete("a") == nil {
			require.Nil(t, doc.Get("a"))
		}
	})
}
