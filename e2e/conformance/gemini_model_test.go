package conformance

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

// geminiModel serves a script as the Gemini API's generateContent and streamGenerateContent.
func geminiModel(script scripted.Script) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil || !strings.HasSuffix(r.URL.Path, "enerateContent") {
			http.NotFound(w, r)
			return
		}
		reply, parts := script(geminiRequest(body)), []Vars{}
		if reply.Text != "" {
			parts = append(parts, Vars{"text": reply.Text})
		}
		for _, call := range reply.Calls {
			parts = append(parts, Vars{"functionCall": Vars{"name": call.Name, "args": call.Arguments}})
		}
		response, _ := json.Marshal(Vars{"candidates": []Vars{{"content": Vars{"role": "model", "parts": parts}, "finishReason": "STOP"}}})
		kind, format := "application/json", "%s"
		if r.URL.Query().Get("alt") == "sse" {
			kind, format = "text/event-stream", "data: %s\n\n"
		}
		w.Header().Set("Content-Type", kind)
		_, _ = fmt.Fprintf(w, format, response)
	})
}

// geminiRequest makes a message of each part.
func geminiRequest(body []byte) scripted.Request {
	request := scripted.Request{Body: string(body)}
	for _, name := range gjson.GetBytes(body, "tools.#.functionDeclarations.#.name|@flatten").Array() {
		request.Tools = append(request.Tools, name.Str)
	}
	for _, content := range gjson.GetBytes(body, "contents").Array() {
		for _, part := range content.Get("parts").Array() {
			message := scripted.Message{Role: content.Get("role").Str, Text: part.Get("text").Str}
			for _, result := range part.Get("functionResponse.response").Map() {
				message = scripted.Message{Role: "tool", Text: message.Text + result.String()}
			}
			request.Messages = append(request.Messages, message)
		}
	}
	return request
}
