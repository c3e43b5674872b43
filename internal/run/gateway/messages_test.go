package gateway

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func list(messages ...string) string { return "[" + strings.Join(messages, ",") + "]" }

func turnOf(messages ...string) string {
	return `{"tools": [{}], "messages": ` + list(messages...) + `}`
}

func result(id, content string) string {
	return `{"role": "tool", "tool_call_id": "` + id + `", "content": ` + content + `}`
}

const prompt, calling = `{"role": "user", "content": "Go."}`, `{"role": "assistant", "tool_calls": [{"id": "a"}], "seed": 12345678901234567890}`

func TestANoteStaysWithItsToolResult(t *testing.T) {
	var sent string
	r := newRig(func(request *http.Request) (*http.Response, error) {
		sent = messagesOf(request)
		return answer(http.StatusOK, "{}")
	})
	a, b, noted := result("a", `"no"`), result("b", `[{"type": "text", "text": "yes"}]`), result("a", `"no\n\nWhy."`)
	r.Tell("a", "Why.")
	r.post(t.Context(), `{"messages": `+list(prompt)+`}`)
	assert.JSONEq(t, list(prompt), sent, "a title")
	r.post(t.Context(), turnOf(prompt, calling, a, b))
	assert.JSONEq(t, list(prompt, calling, noted, b), sent)
	assert.Contains(t, sent, "12345678901234567890")
	r.post(t.Context(), turnOf(prompt))
	assert.JSONEq(t, list(`{"role": "user", "content": "Go.\n\nWhy."}`), sent, "a subagent, or a history that was summed up")

	r.Tell("the agent's own id", "Also.")
	r.post(t.Context(), turnOf(prompt, calling, a, b))
	r.post(t.Context(), turnOf(prompt, calling, a, b, calling, a))
	withPart := result("b", `[{"type": "text", "text": "yes"}, {"type": "text", "text": "\n\nAlso."}]`)
	assert.JSONEq(t, list(prompt, calling, noted, withPart, calling, a), sent, "an id that is used again")

	r.post(t.Context(), turnOf("null", `{"role": 1}`))
	assert.JSONEq(t, list("null", `{"role": 1}`), sent)
}

func TestAThoughtIsGivenBackOnlyToAModelThatDemandsIt(t *testing.T) {
	var sent []string
	refusal := `{"error": {"message": "The reasoning_content in the thinking mode must be passed back to the API."}}`
	r := newRig(func(request *http.Request) (*http.Response, error) {
		messages := messagesOf(request)
		if sent = append(sent, messages); strings.Count(messages, "assistant") > strings.Count(messages, "reasoning_content") {
			return answer(http.StatusBadRequest, refusal)
		}
		return answer(http.StatusOK, `data: {"choices": [{"delta": {"reasoning_content": "Let me "}}]}

data: {"choices": [{"delta": {"reasoning_content": "look.", "tool_calls": [{"id": "a"}]}}]}
`)
	})
	r.post(t.Context(), turnOf(prompt))
	assert.Equal(t, http.StatusOK, r.post(t.Context(), turnOf(prompt, `{"role": "assistant"}`, calling)).Code)
	require.Len(t, sent, 3)
	thinking := strings.Replace(calling, "{", `{"reasoning_content": "Let me look.",`, 1)
	assert.JSONEq(t, list(prompt, `{"role": "assistant", "reasoning_content": " "}`, thinking), sent[2])
	r.post(t.Context(), turnOf(prompt, calling))
	assert.Len(t, sent, 4, "once it is known, no call is wasted")
	require.NoError(t, r.Failure())

	for said, want := range map[string]int{refusal: 2, "reasoning_content: Extra inputs are not permitted": 1} {
		calls := 0
		r = newRig(func(*http.Request) (*http.Response, error) {
			calls++
			return answer(http.StatusBadRequest, said)
		})
		assert.Equal(t, http.StatusBadRequest, r.post(t.Context(), turnOf(prompt, calling)).Code)
		assert.Equal(t, want, calls)
	}
}

func TestStreamOptionsAreLeftOutForAModelThatRefusesThem(t *testing.T) {
	var asked []bool
	r := newRig(func(request *http.Request) (*http.Response, error) {
		body, _ := io.ReadAll(request.Body)
		if asked = append(asked, strings.Contains(string(body), "stream_options")); asked[len(asked)-1] {
			return answer(http.StatusBadRequest, `{"error": {"message": "Unknown parameter: 'stream_options'."}}`)
		}
		return answer(http.StatusOK, "{}")
	})
	for range 2 {
		assert.Equal(t, http.StatusOK, r.post(t.Context(), `{"stream_options": {"include_usage": true}}`).Code)
	}
	assert.Equal(t, []bool{true, false, false}, asked)
}
