package server

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"
)

func TestOnlyVariablesThatValidationLeavesAloneSkipIt(t *testing.T) {
	schema := gqlparser.MustLoadSchema(&ast.Source{Input: `
		enum Kind { FILE }
		input Item { id: ID, kind: Kind!, count: Int, on: Boolean, name: String! = "x", tags: [String!], note: String }
		type Query { f(items: [Item!]!, text: String): String }`})
	operation := gqlparser.MustLoadQueryWithRules(schema, `query($items: [Item!]!, $text: String = "t") { f(items: $items, text: $text) }`, nil).Operations[0]
	values := []string{`null`, `"FILE"`, `"file"`, `1`, `true`, `[]`, `["a"]`, `[null]`, `[["a"]]`, `{}`}
	cases := []string{`{}`, `{"items": []}`, `{"items": [], "text": null, "other": 1}`, `{"items": [{"name": "n"}], "text": ""}`, `{"items": {"kind": "FILE"}, "text": ""}`}
	for _, value := range values {
		cases = append(cases, `{"text": "", "items": `+value+`}`, `{"items": [], "text": `+value+`}`, `{"text": "", "items": [`+value+`]}`)
		for _, field := range []string{"id", "kind", "count", "on", "name", "tags", "note", "unknown"} {
			cases = append(cases, `{"text": "", "items": [{"kind": "FILE", "name": "n", "`+field+`": `+value+`}]}`)
		}
	}
	skipped := 0
	for _, text := range cases {
		var given, copied map[string]any
		require.NoError(t, json.Unmarshal([]byte(text), &given))
		require.NoError(t, json.Unmarshal([]byte(text), &copied))
		if allExact(schema, operation.VariableDefinitions, given) {
			skipped++
			coerced, err := validator.VariableValues(schema, operation, copied)
			require.NoError(t, err, text)
			require.NoError(t, checkEnums(schema, schema.Types["Item"], coerced["items"]), text)
			require.Equal(t, coerced, given, text)
		}
	}
	require.Equal(t, 18, skipped)
}
