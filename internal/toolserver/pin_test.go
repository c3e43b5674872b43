package toolserver

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/models"
)

func listing(definitions ...string) (listed []json.RawMessage) {
	for _, definition := range definitions {
		listed = append(listed, json.RawMessage(definition))
	}
	return listed
}

func taking(keywords string) string {
	return `{"name":"a","inputSchema":{"type":"object",` + keywords + `}}`
}

func named(name string) string { return `{"name":"` + name + `","inputSchema":{"type":"object"}}` }

func TestAnUnusableToolSaysWhy(t *testing.T) {
	doubling := `"$ref":"#/$defs/0","$defs":{"40":{}`
	for i := range 40 {
		doubling += fmt.Sprintf(`,"%d":{"allOf":[{"$ref":"#/$defs/%d"},{"$ref":"#/$defs/%[2]d"}]}`, i, i+1)
	}
	for _, c := range [][2]string{
		{named("a b"), "its name"}, {named(`a\u0000`), "its name"}, {named("a..b"), "its name"}, {named(strings.Repeat("a", 129)), "its name"}, {`null`, "its name"},
		{`{"name":"a"}`, `"type": "object"`},
		{`{"name":"a","name":"b","inputSchema":{"type":"object"}}`, "more than one name"},
		{`{"name":"a","description":5}`, "not a tool's definition"},
		{`{"name":"a","inputSchema":{"type":"object"},"outputSchema":{"type":"object","$ref":"https://schemas.example/a"}}`, "outputSchema"},
		{taking(`"properties":{"p":{"$ref":"https://schemas.example/a"}}`), "nothing is ever fetched"},
		{taking(`"$ref":"#/$defs/none"`), "leads nowhere"},
		{taking(`"$ref":"#"`), "back to itself"},
		{taking(`"properties":{"p":{"not":{"anyOf":[{"$ref":"#/properties/p"}]}}}`), "back to itself"},
		{taking(`"$dynamicAnchor":"a","$dynamicRef":"#a"`), "not supported"},
		{taking(doubling + "}"), "more than 10000 schemas"},
		{taking(`"required":5`), "inputSchema"},
		{taking(`"properties":{"p":{"type":"array","x-mcp-header":"P"}}`), "x-mcp-header"},
		{taking(`"default":` + strings.Repeat("[", 100) + strings.Repeat("]", 100)), "64 levels"},
		{taking(`"title":"` + strings.Repeat("a", maxDefinition) + `"`), "at most"},
	} {
		tools := merge("s", nil, listing(c[0]))
		require.Equal(t, models.ToolUnusable, tools[0].Status(), "%.100s", c[0])
		assert.Contains(t, *tools[0].Problem, c[1])
		assert.NotContains(t, tools[0].Name, "\x00")
	}
}

func TestUsualSchemasCanCheckArguments(t *testing.T) {
	for _, keywords := range []string{
		`"$schema":"http://json-schema.org/draft-07/schema","definitions":{"a/b":{"type":"string"}},"properties":{"p":{"$ref":"#/definitions/a~1b"}}`,
		`"$schema":"https://json-schema.org/draft/2019-09/schema","properties":{"p":{"type":"string"},"child":{"$ref":"#"}}`,
		`"properties":{"p":{"type":"string","pattern":"^(?!\\.)\\w+$"},"$ref":{"default":{"$ref":"elsewhere"}}}`,
		`"$REF":"#","AllOf":[{"$ref":"#"}],"properties":{"p":{"type":"string"}}`,
	} {
		tool, err := compile("a", taking(keywords))
		require.NoError(t, err, keywords)
		require.NoError(t, tool.Schema.Check([]byte(`{"p": "text"}`)))
		require.Error(t, tool.Schema.Check([]byte(`{"p": 5}`)))
		assert.Contains(t, string(tool.InputSchema.(json.RawMessage)), keywords, "agents get it as it was")
	}
}

func TestEveryPartOfADefinitionIsPinned(t *testing.T) {
	const accepted = `{"name":"a","inputSchema":{"type":"object","maximum":9007199254740992}}`
	stored := merge("s", nil, listing(accepted))
	stored[0].AcceptedDefinition = stored[0].Definition
	status := func(definition string) models.ToolServerToolStatus {
		return merge("s", stored, listing(definition))[0].Status()
	}
	assert.Equal(t, models.ToolAccepted, status(`{"inputSchema": {"maximum": 9007199254740992, "type": "object"}, "name": "\u0061"}`))
	assert.Equal(t, models.ToolChanged, status(strings.Replace(accepted, "992", "993", 1)))
	for _, part := range []string{`"title":"t"`, `"description":"d"`, `"annotations":{"readOnlyHint":true}`, `"outputSchema":{}`, `"_meta":{}`, `"unknown":1`} {
		assert.Equal(t, models.ToolChanged, status("{"+part+","+accepted[1:]), part)
	}
}

func TestToolsThatOneRuleWouldCoverAreWithheld(t *testing.T) {
	stored := merge("s", nil, listing(named("read_page")))
	stored[0].AcceptedDefinition = stored[0].Definition
	statuses := map[string]models.ToolServerToolStatus{}
	for _, tool := range merge("s", stored, listing(named("Read-Page"), named("read_page"), named("a.b"), named("a_b"), named("twice"), named("twice"), named("a"))) {
		statuses[tool.Name] = tool.Status()
	}
	assert.Equal(t, map[string]models.ToolServerToolStatus{
		"read_page": models.ToolAccepted, "a": models.ToolNew,
		"Read-Page": models.ToolUnusable, "a.b": models.ToolUnusable, "a_b": models.ToolUnusable, "twice": models.ToolUnusable,
	}, statuses)
}
