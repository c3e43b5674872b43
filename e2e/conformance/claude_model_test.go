package conformance

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

// claudeModel serves a script as the streaming Messages API.
func claudeModel(script scripted.Script) http.Handler {
	type object = map[string]any
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil || !strings.HasSuffix(r.URL.Path, "/messages") {
			http.NotFound(w, r)
			return
		}
		request := claudeRequest(string(body))
		reply := script(request)
		w.Header().Set("Content-Type", "text/event-stream")
		send := func(kind string, event object) {
			event["type"] = kind
			data, _ := json.Marshal(event) // It holds only what JSON can.
			_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, data)
		}
		sendBlock := func(index int, start, delta object) {
			send("content_block_start", object{"index": index, "content_block": start})
			send("content_block_delta", object{"index": index, "delta": delta})
			send("content_block_stop", object{"index": index})
		}
		usage, stop := object{"input_tokens": scripted.InputTokens, "output_tokens": scripted.OutputTokens}, "tool_use"
		send("message_start", object{"message": object{
			"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": request.Model, "content": []any{}, "usage": usage,
		}})
		for i, call := range reply.Calls {
			input, _ := json.Marshal(call.Arguments) // They are the test's own.
			sendBlock(i, object{"type": "tool_use", "id": "toolu_" + rand.Text(), "name": call.Name, "input": object{}},
				object{"type": "input_json_delta", "partial_json": string(input)})
		}
		if len(reply.Calls) == 0 {
			stop = "end_turn"
			sendBlock(0, object{"type": "text", "text": ""}, object{"type": "text_delta", "text": reply.Text})
		}
		send("message_delta", object{"delta": object{"stop_reason": stop}, "usage": usage})
		send("message_stop", object{})
	})
}

// claudeRequest makes a message of each block, since a tool's result is a block in a message of the user's.
func claudeRequest(body string) scripted.Request {
	request := scripted.Request{Model: gjson.Get(body, "model").Str, Stream: true, Body: body}
	for _, name := range gjson.Get(body, "tools.#.name").Array() {
		request.Tools = append(request.Tools, name.Str)
	}
	for _, message := range gjson.Get(body, "messages").Array() {
		for _, block := range message.Get("content").Array() {
			one := scripted.Message{Role: message.Get("role").Str, Text: cmp.Or(block.Str, block.Get("text").Str)}
			for _, part := range block.Get("content").Array() {
				one.Role, one.Text = "tool", one.Text+cmp.Or(part.Str, part.Get("text").Str)
			}
			request.Messages = append(request.Messages, one)
		}
	}
	return request
}
