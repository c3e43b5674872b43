package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// expect takes arguments, each with a part of its refusal, or "" if it fits.
func expect(t *testing.T, text string, refusals map[string]string) {
	t.Helper()
	schema, err := Compile(text)
	require.NoError(t, err)
	for arguments, refusal := range refusals {
		if err := schema.Check([]byte(arguments)); refusal == "" {
			assert.NoError(t, err, "%.200s", arguments)
		} else {
			assert.ErrorContains(t, err, refusal, "%.200s", arguments)
		}
	}
}

func TestArgumentsMustFitTheSchemaAsTheAppWillReadThem(t *testing.T) {
	expect(t, `{"type": "object", "properties": {
		"id": {"type": "integer", "maximum": 9007199254740992}, "share": {"type": "number"}, "level": {"enum": [1, 2]},
		"labels": {"type": "object"}, "parent": {"$ref": "#"}, "to": {"type": "array", "items": {"anyOf": [{"$ref": "#/$defs/person"}, {"type": "null"}]}}},
		"$defs": {"person": {"type": "object", "properties": {"email": {"type": "string"}}}}}`, map[string]string{
		`{"id": 9007199254740992, "share": 1, "level": 2.0}`: "",
		`{"id": 1e3, "to": [{"email": "a"}, null]}`:          "",
		`{"labels": {"ID": 1, "Email": 2}, "other": 1}`:      "",
		`{"id": 9007199254740993}`:                           "maximum",
		`{"id": 1.5}`:                                        "integer",
		`{"id": "1"}`:                                        "integer",
		`{"share": 1e999}`:                                   "1e999",
		`{"ID": "anything"}`:                                 `"ID" must be spelled "id"`,
		`{"ſhare": 1}`:                                       `must be spelled "share"`,
		`{"to": [{"Email": 1}]}`:                             `must be spelled "email"`,
		`{"parent": {"parent": {"Id": 1}}}`:                  `must be spelled "id"`,
	})
}

func TestSchemasWorkAsTheSDKsWriteThem(t *testing.T) {
	// zod 3 refers to a schema where it first used it.
	expect(t, `{"$schema": "http://json-schema.org/draft-07/schema#", "type": "object", "properties": {
		"from": {"type": "object", "properties": {"email": {"type": "string", "format": "email"}}},
		"to": {"type": "array", "items": {"$ref": "#/properties/from"}},
		"cc": {"anyOf": [{"anyOf": [{"not": {}}, {"$ref": "#/properties/from"}]}, {"type": "null"}]},
		"pair": {"type": "array", "items": [{"type": "string"}], "additionalItems": {"$ref": "#/properties/from"}}}}`, map[string]string{
		`{"to": [{"email": "a"}], "cc": null, "pair": ["a", {}]}`: "",
		`{"to": [{"email": 1}]}`:                                  "string",
		`{"to": [{"Email": 1}]}`:                                  "must be spelled",
		`{"cc": {"Email": 1}}`:                                    "must be spelled",
		`{"pair": ["a", {"Email": 1}]}`:                           "must be spelled",
	})
	// Pydantic's and zod 4's numbers and patterns, TypeBox's $id, and Go's any and pointer.
	expect(t, `{"$id": "Order", "type": "object", "properties": {
		"price": {"type": "number", "multipleOf": 0.01}, "eggs": {"type": "integer", "multipleOf": 6},
		"name": {"type": "string", "pattern": "^[\\u4e00-\\u9fa5]+$"}, "face": {"pattern": "^\\ud83d[\\ude00-\\ude4f]$"},
		"counts": {"type": "object", "patternProperties": {"^[\\u4e00-\\u9fa5]+$": {"type": "integer"}}},
		"public": {"type": "object", "patternProperties": {"^(?!_)": {"type": "number"}}, "additionalProperties": false},
		"any": true, "tags": {"type": ["null", "array"], "items": {"type": "string"}}}}`, map[string]string{
		`{"price": 19.99, "eggs": 12, "name": "页面", "face": "😀", "counts": {"页": 1}, "public": {"a": 1}, "any": [], "tags": null}`: "",
		`{"eggs": 7}`:            "multipleOf",
		`{"name": "page"}`:       "pattern",
		`{"counts": {"页": "1"}}`: "integer",
		`{"eggs": "` + strings.Repeat("页", 5000) + `"}`: `want "integer"`,
	})
}

// blocks is a tree of eight kinds of node, as an editor's pages are.
func blocks(union string) string {
	var kinds []string
	for i := range 8 {
		kinds = append(kinds, fmt.Sprintf(`{"type": "object", "properties": {"kind": {"const": "k%d"}, "text": {"type": "string"}, "children": {"type": "array", "items": {"$ref": "#"}}}}`, i))
	}
	return fmt.Sprintf(`{"type": "object", %q: [%s]}`, union, strings.Join(kinds, ","))
}

func nested(open, middle, end string, depth int) string {
	return strings.Repeat(open, depth) + middle + strings.Repeat(end, depth)
}

func TestADeepTreeIsCheckedOrRefusedButNeverSearchedForEver(t *testing.T) {
	const tagged, leaf = `{"kind": "k3", "children": [`, `{"kind": "k7", "text": "A line of a page."}`
	for _, union := range []string{"anyOf", "oneOf"} {
		expect(t, blocks(union), map[string]string{
			nested(tagged, leaf, "]}", 30):                               "",
			nested(tagged, strings.Repeat(leaf+",", 2000)+leaf, "]}", 3): "",
			nested(tagged, `{"kind": "k7", "text": 1}`, "]}", 30):        "do not fit",
			nested(`{"children": [`, leaf, "]}", 30):                     "too deeply nested",
		})
	}
	// Each alternative that fails quotes the whole value.
	page := `"` + strings.Repeat("a", 900_000) + `"`
	expect(t, `{"anyOf": [{"type": "string"}, {"type": "number"}, {"type": "null"}, {"type": "object", "additionalProperties": {"$ref": "#"}}]}`, map[string]string{
		nested(`{"a":`, page, "}", 2):  "",
		nested(`{"a":`, "1", "}", 60):  "",
		nested(`{"a":`, page, "}", 60): "too deeply nested",
	})
}
