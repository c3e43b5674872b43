package broker

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/toolserver"
)

func TestArgumentsMustFitTheSchemaAsTheAppWillReadThem(t *testing.T) {
	var schema jsonschema.Schema
	require.NoError(t, json.Unmarshal([]byte(`{"type": "object", "properties": {
		"id": {"type": "integer", "maximum": 9007199254740992}, "share": {"type": "number"}, "level": {"enum": [1, 2]},
		"labels": {"type": "object"}, "parent": {"$ref": "#"}, "to": {"type": "array", "items": {"anyOf": [{"$ref": "#/$defs/person"}, {"type": "null"}]}}},
		"$defs": {"person": {"type": "object", "properties": {"email": {"type": "string"}}}}}`), &schema))
	resolved, err := schema.Resolve(nil)
	require.NoError(t, err)

	for arguments, refusal := range map[string]string{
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
	} {
		if err := fit(&toolserver.Tool{Schema: resolved}, json.RawMessage(arguments)); refusal == "" {
			assert.NoError(t, err, arguments)
		} else {
			assert.ErrorContains(t, err, refusal, arguments)
		}
	}
}

func TestEachToolOfARunHasAShortPlainNameOfItsOwn(t *testing.T) {
	run, long := &Agent{Prefixed: true}, strings.Repeat("x", 60)
	assert.Equal(t, "team-wiki__edit_page", run.nameOf("team-wiki", "edit_page"))
	assert.False(t, run.couldBeOf("team", "team-wiki__edit_page"))
	seen := map[string]bool{}
	for _, tool := range [][2]string{
		{"a", "b.c"}, {"a", "b_c"}, {"a", "b/c"}, {"a", "b__c"}, {"a__b", "c"}, {"a_", "b"}, {"a", "_b"}, {"a", "页"}, {"a", "面"},
		{"a", long + "1"}, {"a", long + "2"}, {long + "1", "a"}, {long + "2", "a"},
	} {
		name := run.nameOf(tool[0], tool[1])
		assert.Regexp(t, `^[\w-]{1,48}$`, name)
		assert.True(t, run.couldBeOf(tool[0], name), name)
		assert.False(t, seen[name], name)
		seen[name] = true
	}
}
