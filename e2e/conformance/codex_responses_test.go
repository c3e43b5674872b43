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

// responsesAPI serves a script as OpenAI's Responses API. A tool in a namespace is NAMESPACE.TOOL,
// and one that takes free text has it as its argument "input".
func responsesAPI(script scripted.Script) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil || !strings.HasSuffix(r.URL.Path, "/responses") {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		send := func(event map[string]any) {
			data, _ := json.Marshal(event)
			_, _ = fmt.Fprintf(w, "data: %s\n\n", data)
		}
		for _, item := range responsesItems(script(responsesRequest(string(body)))) {
			send(map[string]any{"type": "response.output_item.done", "item": item})
		}
		send(map[string]any{"type": "response.completed", "response": map[string]any{"id": rand.Text()}})
	})
}

func responsesRequest(body string) scripted.Request {
	request := scripted.Request{Body: body, Stream: true}
	tools := gjson.Get(body, "tools").Array()
	for _, item := range gjson.Get(body, "input").Array() {
		switch item.Get("type").Str {
		case "additional_tools":
			tools = append(tools, item.Get("tools").Array()...)
		case "message":
			request.Messages = append(request.Messages, scripted.Message{Role: item.Get("role").Str, Text: responsesText(item.Get("content"))})
		case "agent_message": // a subagent's task
			if item.Get("recipient").Str != "/root" {
				request.Messages = append(request.Messages, scripted.Message{Role: "user", Text: item.Raw})
			}
		case "function_call_output", "custom_tool_call_output":
			request.Messages = append(request.Messages, scripted.Message{Role: "tool", Text: responsesText(item.Get("output"))})
		}
	}
	for _, tool := range tools {
		request.Tools = append(request.Tools, cmp.Or(tool.Get("name").Str, tool.Get("type").Str))
	}
	return request
}

func responsesText(content gjson.Result) string {
	text := content.Str
	for _, part := range content.Get("#.text").Array() {
		text += part.Str + "\n"
	}
	return text
}

func responsesItems(reply scripted.Reply) (items []map[string]any) {
	if reply.Text != "" {
		items = append(items, map[string]any{"type": "message", "role": "assistant", "content": []any{map[string]any{"type": "output_text", "text": reply.Text}}})
	}
	for _, call := range reply.Calls {
		item := map[string]any{"type": "function_call", "call_id": rand.Text(), "name": call.Name}
		if namespace, name, ok := strings.Cut(call.Name, "."); ok {
			item["namespace"], item["name"] = namespace, name
		}
		if input, isFreeText := call.Arguments["input"]; isFreeText {
			item["type"], item["input"] = "custom_tool_call", input
		} else {
			arguments, _ := json.Marshal(call.Arguments)
			item["arguments"] = string(arguments)
		}
		items = append(items, item)
	}
	return items
}
