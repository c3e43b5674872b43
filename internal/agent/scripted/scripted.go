// Package scripted is an OpenAI-compatible model that follows a script. It has
// no intelligence: it lets tests, the doctor and the demo run real agents.
package scripted

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// Name is the model's id. Every reply reports the same token counts.
const (
	Name         = "scripted"
	InputTokens  = 10
	OutputTokens = 3

	maxBody      = 32 << 20
	requestsKept = 200
)

// Reply is what the model says next.
type Reply struct {
	Text, Thought string
	Calls         []ToolCall
	// Finish replaces the finish reason, as with "length".
	Finish string
	// Status, if set, fails the request with Text as the error, and ErrorCode as its code.
	Status    int
	ErrorCode string
	Header    http.Header
}

// ToolCall is a call for the agent to make.
type ToolCall struct {
	Name      string
	Arguments map[string]any
	// Raw, if set, is sent in place of Arguments, whether it is JSON or not.
	Raw string
}

// Say is a reply of text, which ends the agent's turn.
func Say(text string) Reply { return Reply{Text: text} }

// Call is a reply of one tool call.
func Call(name string, arguments map[string]any) Reply {
	return Reply{Calls: []ToolCall{{Name: name, Arguments: arguments}}}
}

// Script chooses a reply. It may block, and is called concurrently.
type Script func(Request) Reply

// Steps gives the replies in order, and then says "Done." A request without
// tools, such as an agent's request for a title, does not use up a tool call.
func Steps(replies ...Reply) Script {
	var mu sync.Mutex
	return func(request Request) Reply {
		mu.Lock()
		defer mu.Unlock()
		if lacksTools := len(replies) > 0 && len(replies[0].Calls) > 0 && len(request.Tools) == 0; lacksTools || len(replies) == 0 {
			return Say("Done.")
		}
		reply := replies[0]
		replies = replies[1:]
		return reply
	}
}

// Model serves /chat/completions and /models under any prefix.
type Model struct {
	mu       sync.Mutex
	script   Script
	requests []Request
	count    int
}

// New returns a Model that follows the script.
func New(script Script) *Model { return &Model{script: script} }

// Play replaces the script and forgets the requests so far.
func (m *Model) Play(script Script) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script, m.requests = script, nil
}

// Requests returns the latest 200 requests, oldest first.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// Transcript joins the bodies of Requests: everything that reached the model.
func (m *Model) Transcript() string {
	var all strings.Builder
	for _, request := range m.Requests() {
		all.WriteString(request.Body + "\n")
	}
	return all.String()
}

type object = map[string]any

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case strings.HasSuffix(r.URL.Path, "/models"):
		writeJSON(w, http.StatusOK, object{"object": "list", "data": []object{{"id": Name, "object": "model"}}})
		return
	case !strings.HasSuffix(r.URL.Path, "/chat/completions"):
		writeError(w, http.StatusNotFound, "no such route")
		return
	}
	body, readErr := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	request, err := parseRequest(body)
	if readErr != nil || err != nil {
		writeError(w, http.StatusBadRequest, "the body is not a chat request")
		return
	}
	request.Authorization, request.Done = r.Header.Get("Authorization"), r.Context().Done()

	m.mu.Lock()
	m.requests = append(m.requests[max(0, len(m.requests)-requestsKept+1):], request)
	m.count++
	script, id := m.script, m.count
	m.mu.Unlock()

	reply := script(request)
	maps.Copy(w.Header(), reply.Header)
	if reply.Status != 0 {
		writeJSON(w, reply.Status, object{"error": object{"message": reply.Text, "code": reply.ErrorCode}})
		return
	}
	reply.write(w, request, fmt.Sprintf("scripted-%d", id))
}

func (r Reply) write(w http.ResponseWriter, request Request, id string) {
	message, finish := object{"role": "assistant"}, "stop"
	if r.Thought != "" {
		message["reasoning_content"] = r.Thought
	}
	var calls []object
	for i, call := range r.Calls {
		arguments := []byte("{}")
		if call.Arguments != nil {
			arguments, _ = json.Marshal(call.Arguments)
		}
		calls = append(calls, object{"index": i, "id": fmt.Sprintf("%s-%d", id, i), "type": "function",
			"function": object{"name": call.Name, "arguments": cmp.Or(call.Raw, string(arguments))}})
		message["tool_calls"], finish = calls, "tool_calls"
	}
	finish = cmp.Or(r.Finish, finish)
	usage := object{"prompt_tokens": InputTokens, "completion_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens}
	envelope := func(kind string, choice, usage object) object {
		choice["index"] = 0
		return object{"id": id, "object": kind, "created": 0, "model": request.Model, "choices": []object{choice}, "usage": usage}
	}
	if !request.Stream {
		message["content"] = r.Text
		writeJSON(w, http.StatusOK, envelope("chat.completion", object{"message": message, "finish_reason": finish}, usage))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(choice, usage object) {
		data, _ := json.Marshal(envelope("chat.completion.chunk", choice, usage))
		_, _ = fmt.Fprintf(w, "data: %s\n\n", data)
		_ = http.NewResponseController(w).Flush()
	}
	send(object{"delta": message}, nil)
	for word := range strings.SplitAfterSeq(r.Text, " ") {
		if word != "" {
			send(object{"delta": object{"content": word}}, nil)
		}
	}
	send(object{"delta": object{}, "finish_reason": finish}, usage)
	_, _ = io.WriteString(w, "data: [DONE]\n\n")
}

func writeError(w http.ResponseWriter, status int, message string) {
	writeJSON(w, status, object{"error": object{"message": message}})
}

func writeJSON(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
