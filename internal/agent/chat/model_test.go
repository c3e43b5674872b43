package chat

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

func TestFormsOfAReply(t *testing.T) {
	ok := func(body string) answer { return answer{status: http.StatusOK, body: body} }
	hi := delta(`"content":"Hi."`)
	for name, c := range map[string]struct {
		answer              answer
		thought, text, stop string
	}{
		"parts": {events(delta(`"content":[{"type":"text","text":"H"},{"type":"image_url"},"i"]`), delta(`"content":"."`), finish("stop")), "", "Hi.", endTurn},
		"Mistral's thinking": {
			events(delta(`"content":[{"type":"thinking","thinking":[{"type":"text","text":"Hm."}]},{"type":"text","text":"Hi."}]`), finish("stop")), "Hm.", "Hi.", endTurn,
		},
		"reasoning twice":         {events(delta(`"reasoning":"Hm.","reasoning_content":"Hm.","content":null`), hi, "[DONE]"), "Hm.", "Hi.", endTurn},
		"a refusal":               {events(delta(`"refusal":"No"`), delta(`"refusal":"."`), finish("stop")), "", "No.", "refusal"},
		"all spent on thinking":   {events(delta(`"reasoning":"Hm."`), finish("length"), "[DONE]"), "Hm.", "", "max_tokens"},
		"Azure's empty choices":   {events(`{"choices":[],"error":null}`, hi, finish("stop")), "", "Hi.", endTurn},
		"comments and CRLF":       {ok("\ufeff: waiting\r\n\r\nevent: x\r\ndata:" + hi + "\r\n\r\ndata:[DONE]\r\n\r\n"), "", "Hi.", endTurn},
		"no blank lines":          {ok("data: " + hi + "\ndata: [DONE]"), "", "Hi.", endTurn},
		"data on two lines":       {ok("data: " + strings.Replace(hi, "[", "\ndata: [", 1) + "\n\ndata: [DONE]\n\n"), "", "Hi.", endTurn},
		"not streamed":            {ok("\n\n{\n" + `"choices":[{"message":{"content":[{"type":"text","text":"Hi."}]},"finish_reason":"length"}]}`), "", "Hi.", "max_tokens"},
		"a finish with a message": {events(hi, `{"choices":[{"delta":{},"message":{"content":"Hi."},"finish_reason":"stop"}]}`), "", "Hi.", endTurn},
	} {
		w := newWorld(c.answer)
		assert.Equal(t, c.stop, w.run(t).StopReason, name)
		assert.Equal(t, []string{c.thought, c.text}, []string{w.shown[agent.EventThought], w.shown[agent.EventText]}, name)
	}

	w := newWorld(ok(`{"choices":[{"message":{"tool_calls":[`+readA+`,`+readA+`]},"finish_reason":"stop"}]}`), says("Done."))
	w.run(t)
	assert.Len(t, w.made, 2)
}

func TestWhatProvidersNeedGoesBack(t *testing.T) {
	const signed = `{"function":{"name":"list"},"extra_content":{"google":{"thought_signature":"S"}}}`
	detail := func(fields string) string { return `"reasoning":"Hm.","reasoning_details":[{` + fields + `}]` }
	for _, c := range []struct {
		deltas     []string
		path, want string
	}{
		{[]string{`"reasoning_content":"H"`, `"reasoning_content":"m."`}, "reasoning_content", `"Hm."`},
		{[]string{`"reasoning":"Hm."`}, "@keys", `["role","content","tool_calls"]`},
		{nil, "tool_calls.0.extra_content", `{"google":{"thought_signature":"S"}}`},
		{[]string{
			detail(`"type":"reasoning.text","text":"H","signature":"","index":0`), detail(`"type":"reasoning.text","text":"m.","index":0`),
			detail(`"type":"reasoning.text","signature":"S","index":0`),
			detail(`"type":"reasoning.encrypted","data":"A","index":0`), detail(`"type":"reasoning.encrypted","data":"B","index":0`),
		}, "reasoning_details", `[{"type":"reasoning.text","text":"Hm.","signature":"S","index":0},
			{"type":"reasoning.encrypted","data":"A","index":0},{"type":"reasoning.encrypted","data":"B","index":0}]`},
		{
			[]string{`"content":[{"type":"thinking","thinking":[{"type":"text","text":"Hm."}]}]`, `"content":"Hi."`},
			"content", `[{"type":"thinking","thinking":[{"type":"text","text":"Hm."}]},{"type":"text","text":"Hi."}]`,
		},
	} {
		var chunks []string
		for _, fields := range append(c.deltas, `"tool_calls":[`+signed+`]`) {
			chunks = append(chunks, delta(fields))
		}
		w := newWorld(events(append(chunks, finish("stop"))...), says("Done."))
		w.run(t)
		assert.JSONEq(t, c.want, w.sent("messages.1."+c.path).Raw)
	}
}

func TestAModelThatRefusesToolsStillChats(t *testing.T) {
	for _, refusal := range []answer{
		{status: 400, body: `{"error":{"message":"registry.ollama.ai/library/gemma3:latest does not support tools"}}`},
		{status: 400, body: `{"object":"error","message":"\"auto\" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set"}`},
		{status: 404, body: `{"error":{"message":"No endpoints found that support tool use."}}`},
		{status: 500, body: `{"error":{"code":500,"message":"tools param requires --jinja flag"}}`},
		events(`{"error":{"code":400,"message":"Function calling is not enabled"}}`),
	} {
		w := newWorld(refusal, says("Hi."))
		w.stage.Spec.PromptWithoutTools = "Go without."
		w.run(t)
		assert.False(t, w.sent("tools").Exists(), refusal.body)
		assert.Equal(t, "Go without.", w.sent("messages.0.content").Str)
		assert.Equal(t, "Hi.", w.shown[agent.EventText])
		assert.Contains(t, w.shown[agent.EventToolsLeftOut], "takes no tools")
	}
}

func TestAnotherErrorCostsNoTools(t *testing.T) {
	for _, said := range []string{
		`{"error":{"message":"This model's maximum context length is 8192 tokens. However, your messages resulted in 8300 tokens (7900 in the messages, 400 in the functions)."}}`,
		`{"error":{"message":"Failed to call a function. Please adjust your prompt.","code":"tool_use_failed"}}`,
	} {
		w := newWorld(answer{status: 400, body: said}, says("Hi."))
		_, err := w.try(t.Context())
		require.ErrorContains(t, err, "status 400")
	}

	w := newWorld(answer{status: 404, body: "The model functionary does not exist."})
	_, err := w.try(t.Context())
	require.ErrorContains(t, err, "status 404")
	assert.Empty(t, w.shown)
}

func TestARefusedSchemaCostsTheFewestTools(t *testing.T) {
	for said, left := range map[string]string{
		"Invalid schema for function 'app__odd'":            `["read","list","app__plain"]`,
		"Unknown name at tools[0].function_declarations[2]": `["read","list"]`,
	} {
		w := newWorld(answer{status: 400, body: said}, says("Hi."))
		w.stage.Spec.Tools = append(w.stage.Spec.Tools, "app__odd", "app__plain")
		w.run(t)
		assert.JSONEq(t, left, w.sent("tools.#.function.name").Raw)
		assert.Regexp(t, "of the tools: app__odd(, app__plain)?$", w.shown[agent.EventToolsLeftOut])
	}
}

func TestRetries(t *testing.T) {
	status := func(code int, name, value string) answer {
		return answer{status: code, header: http.Header{name: {value}}, body: "sk-secret"}
	}
	const s = time.Second
	for name, c := range map[string]struct {
		answer      answer
		tries       int
		least, most time.Duration
		cause       string
	}{
		"overloaded":         {status(503, "", ""), 5, 11 * s, 15 * s, "status 503"},
		"no connection":      {answer{}, 5, 11 * s, 15 * s, "not be reached"},
		"seconds":            {status(429, "Retry-After", "7"), 5, 28 * s, 28 * s, "status 429"},
		"a date":             {status(429, "Retry-After", "Sat, 01 Jan 2000 00:00:30 GMT"), 5, 30 * s, 30 * s, "status 429"},
		"nonsense to wait":   {status(429, "Retry-After", "NaN"), 5, 11 * s, 15 * s, "status 429"},
		"an error at first":  {events(`{"error":{"message":"overloaded"}}`), 5, 11 * s, 15 * s, "sent an error"},
		"half a call":        {events(delta(`"tool_calls":[` + readA + `]`)), 5, 11 * s, 15 * s, "broke off"},
		"too long to wait":   {status(429, "Retry-After", "1e30"), 1, 0, 0, "status 429"},
		"final":              {status(429, "X-Should-Retry", "false"), 1, 0, 0, "status 429"},
		"no quota":           {events(`{"error":{"code":"insufficient_quota"}}`), 1, 0, 0, "sent an error"},
		"a bad key":          {status(401, "", ""), 1, 0, 0, "status 401"},
		"a bad request":      {status(400, "", ""), 1, 0, 0, "status 400"},
		"half a reply":       {events(delta(`"content":"Half"`)), 1, 0, 0, "broke off"},
		"an error after it":  {events(delta(`"content":"Half"`), finish("error")), 1, 0, 0, "sent an error"},
		"a page":             {answer{status: 200, body: "<html>"}, 1, 0, 0, "not a chat completion"},
		"another object":     {answer{status: 200, body: "{}"}, 1, 0, 0, "not a chat completion"},
		"a malformed chunk":  {events(`{"choices`, "[DONE]"), 1, 0, 0, "not a chat completion"},
		"calls without end":  {calls(strings.Repeat(`{"function":{"name":"list","arguments":"{}"}},`, maxCalls) + readA), 1, 0, 0, "too long"},
		"a line without end": {events(strings.Repeat("x", maxReply)), 1, 0, 0, "too long"},
	} {
		synctest.Test(t, func(t *testing.T) {
			w, start := newWorld(c.answer), time.Now()
			_, err := w.try(t.Context())
			require.ErrorContains(t, err, c.cause, name)
			assert.NotContains(t, err.Error(), "sk-secret", name)
			assert.Len(t, w.requests, c.tries, name)
			assert.WithinRange(t, time.Now(), start.Add(c.least), start.Add(c.most), name)
			assert.Empty(t, w.made, name)
		})
	}
}

func TestARetryRepeatsNoToolCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(calls(readA), answer{status: 500}, answer{}, says("Done."))
		w.run(t)
		assert.Len(t, w.made, 1)
		assert.Equal(t, w.requests[1].Raw, w.requests[3].Raw)
	})
}

func TestAPauseEndsWithTheRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		w := newWorld(answer{status: 429, header: http.Header{"Retry-After": {"60"}}})
		_, err := w.try(ctx)
		require.ErrorIs(t, err, context.DeadlineExceeded)
		assert.Len(t, w.requests, 1)
	})
}
