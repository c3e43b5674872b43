package chat

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

func TestToolCallsAreShownAndAnswered(t *testing.T) {
	w := newWorld(calls(readA), calls(readA), says("Done."))
	assert.Equal(t, agent.Outcome{StopReason: endTurn, Usage: agent.Usage{InputTokens: 30, OutputTokens: 9}}, w.run(t))
	assert.Equal(t, []agent.ToolCall{
		{ID: "call-1", Title: "read: a", Status: "in_progress"}, {ID: "call-1", Title: "read: a", Status: "completed"},
		{ID: "call-2", Title: "read: a", Status: "in_progress"}, {ID: "call-2", Title: "read: a", Status: "completed"},
	}, w.states)
	assert.JSONEq(t, `[{"role":"user","content":"Go."},
		{"role":"assistant","content":null,"tool_calls":[{"id":"a","type":"function","function":{"name":"read","arguments":"{\"path\":\"a\"}"}}]},
		{"role":"tool","tool_call_id":"a","content":"RESULT"}]`, w.requests[1].Get("messages").Raw)
	assert.JSONEq(t, `{"type":"object","properties":{}}`, w.sent("tools.0.function.parameters").Raw)
}

func TestFragmentsAsProvidersSendThem(t *testing.T) {
	whole := func(fields, path string) string {
		return fmt.Sprintf(`{%s"function":{"name":"read","arguments":"{\"path\":\"%s\"}"}}`, fields, path)
	}
	piece := func(fields, name, arguments string) string {
		return fmt.Sprintf(`{%s"function":{"name":%q,"arguments":%q}}`, fields, name, arguments)
	}
	for name, fragments := range map[string][]string{
		"interleaved": {
			piece(`"index":0,"id":"a",`, "read", ""), piece(`"index":1,"id":"b",`, "read", `{"path"`),
			piece(`"index":0,"id":null,`, "", `{"path":"a"}`), piece(`"index":1,"id":"",`, "", `:"b"}`),
		},
		"interleaved by id": {piece(`"id":"a",`, "read", `{"path"`), piece(`"id":"b",`, "read", `{"path":"b"}`), piece(`"id":"a",`, "", `:"a"}`)},
		"no index":          {whole(`"id":"a",`, "a") + "," + whole(`"id":"b",`, "b")},
		"all index 0":       {whole(`"index":0,"id":"a",`, "a"), whole(`"index":0,"id":"b",`, "b")},
		"no id":             {whole(`"index":0,`, "a"), whole(`"index":1,`, "b")},
		"neither":           {piece("", "read", `{"path"`), piece("", "", `:"a"}`), whole("", "b")},
		"one id for all":    {whole(`"index":0,"id":"null",`, "a"), whole(`"index":1,"id":"null",`, "b")},
		"a repeated name":   {piece(`"index":1,"id":"a",`, "read", `{"path"`), piece(`"index":1,`, "read", `:"a"}`), whole(`"index":2,"id":"b",`, "b")},
		"a name in pieces":  {piece(`"index":0,"id":"a",`, "re", ""), piece(`"index":0,`, "ad", `{"path":"a"}`), whole(`"index":1,"id":"b",`, "b")},
		"an id each time":   {piece(`"index":0,"id":"a",`, "read", `{"path"`), piece(`"index":0,"id":"c",`, "", `:"a"}`), whole(`"index":1,"id":"b",`, "b")},
		"an object":         {readA, `{"index":1,"function":{"name":"read","arguments":{"path":"b"}}}`},
	} {
		w := newWorld(calls(fragments...), says("Done."))
		w.run(t)
		assert.Equal(t, []string{`read{"path":"a"}`, `read{"path":"b"}`}, w.made, name)
		ids := w.sent("messages.1.tool_calls.#.id")
		assert.Equal(t, ids.Raw, w.sent("messages.#.tool_call_id").Raw, name)
		assert.NotContains(t, []string{"", ids.Get("0").Str}, ids.Get("1").Str, name)
	}
}

func TestArgumentsArriveAsWrittenOrNotAtAll(t *testing.T) {
	for _, c := range []struct{ name, arguments, made, told string }{
		{"list", ``, `list{}`, "RESULT"},
		{"read", `{"z":9007199254740993,"a":1.0}`, `read{"z":9007199254740993,"a":1.0}`, "RESULT"},
		{"read", `{"path":"a","path":"b"}`, "", "was not made"},
		{"read", `{"path":`, "", `You sent: {"path":`},
		{"read", `["a"]`, "", "was not made"},
		{"erase", `{}`, "", `no tool named "erase"`},
	} {
		w := newWorld(calls(fmt.Sprintf(`{"function":{"name":%q,"arguments":%q}}`, c.name, c.arguments)), says("Done."))
		w.run(t)
		assert.Equal(t, c.made, strings.Join(w.made, ""), c.arguments)
		assert.Contains(t, w.sent("messages.2.content").Str, c.told)
		assert.Equal(t, c.made == "", w.states[1].Status == "failed", c.arguments)
		assert.True(t, w.sent("messages.1.tool_calls.0.function.arguments|@fromstr|@valid").IsObject(), c.arguments)
	}
}

func TestResultsOfEveryKindBecomeText(t *testing.T) {
	for want, result := range map[string]*mcp.CallToolResult{
		"(The result is empty.)": {},
		"Error: denied":          {IsError: true, Content: textResult("denied").Content},
		`{"n":1}`:                {StructuredContent: object{"n": 1}},
		`{"n": 1}`:               {StructuredContent: object{"n": 1}, Content: textResult(`{"n": 1}`).Content},
		"(Something that is not text is left out.)": {Content: []mcp.Content{&mcp.ImageContent{MIMEType: "image/png", Data: []byte("x")}}},
		"Inside.": {Content: []mcp.Content{&mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "a:b", Text: "Inside."}}}},
	} {
		w := newWorld(calls(readA), says("Done."))
		w.result = result
		w.run(t)
		assert.Equal(t, want, w.sent("messages.2.content").Str)
	}
}

func TestNoCallOfAReplyThatWasCutOffIsRun(t *testing.T) {
	for reason, want := range map[string]string{"length": "max_tokens", "model_length": "max_tokens", "content_filter": "refusal"} {
		w := newWorld(events(delta(`"tool_calls":[`+readA+`]`), finish(reason), "[DONE]"))
		assert.Equal(t, want, w.run(t).StopReason)
		assert.Empty(t, w.made)
	}
}

func TestRoundsAreBounded(t *testing.T) {
	w := newWorld(calls(readA))
	assert.Equal(t, "max_turn_requests", w.run(t).StopReason)
	assert.Len(t, w.requests, maxRounds)
}

func TestRequestsFitTheWindow(t *testing.T) {
	w := newWorld(calls(readA), calls(readA, strings.ReplaceAll(readA, `"a"`, `"b"`)), says("Done."))
	w.result = textResult(strings.Repeat("页", 100_000))
	w.stage.Spec.Instructions = "Be brief."
	w.stage.Spec.History = []agent.Message{
		{Role: "user", Content: strings.Repeat("x", 30_000)}, {Role: "assistant", Content: "Yes."}, {Role: "user", Content: "Hi."}, {Role: "assistant", Content: "Hello."},
	}
	w.run(t)
	for _, request := range w.requests {
		assert.Less(t, len(request.Raw), 21_000)
		assert.True(t, strings.HasPrefix(request.Get("messages.#.content").Raw, `["Be brief.","Hi.","Hello.","Go."`))
	}
	results := w.sent(resultsPath).Array()
	require.Len(t, results, 3)
	assert.LessOrEqual(t, len(results[0].Str), leastResult)
	for _, result := range results[1:] {
		assert.Greater(t, len(result.Str), 9_000)
		assert.Contains(t, result.Str, fmt.Sprintf("first %d characters is left out", strings.Count(result.Str, "页")))
		assert.NotContains(t, result.Str, string(utf8.RuneError))
	}
}

func TestALongLastReplyKeepsItsEnd(t *testing.T) {
	w := newWorld(says("Done."))
	w.stage.Spec.History = []agent.Message{{Role: "user", Content: "Tell a story."}, {Role: "assistant", Content: strings.Repeat("页", 30_000) + "and then"}}
	w.run(t)
	assert.Equal(t, "Tell a story.", w.sent("messages.0.content").Str)
	assert.Regexp(t, "^…页+and then$", w.sent("messages.1.content").Str)
	assert.Less(t, len(w.requests[0].Raw), 21_000)
}
