package chat

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

const (
	// bytesPerToken is low on purpose, to leave room for the reply.
	bytesPerToken = 2
	// leastResult is kept of every result, so that the model knows what became of its call.
	leastResult = 300
)

type message struct {
	Role       string     `json:"role"`
	Content    any        `json:"content"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
	// Each of these is sent only to a provider that uses it, since others refuse fields that they do not know.
	ReasoningContent string          `json:"reasoning_content,omitempty"` // DeepSeek
	ReasoningDetails []object        `json:"reasoning_details,omitempty"` // OpenRouter
	ExtraContent     json.RawMessage `json:"extra_content,omitempty"`     // Gemini
}

type toolCall struct {
	ID           string          `json:"id"`
	Type         string          `json:"type"`
	Function     function        `json:"function"`
	ExtraContent json.RawMessage `json:"extra_content,omitempty"`
}

type function struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// round is a reply that called tools, and a result for each call.
type round struct {
	reply   message
	results []string
}

// transcript is what the model is sent.
type transcript struct {
	spec   agent.Spec
	config agent.Config
	tools  []definition
	rounds []round
}

// window is the model's context window, in bytes.
func (t *transcript) window() int { return t.config.ContextWindow * bytesPerToken }

func (t *transcript) request() object {
	request := object{"model": t.config.Model, "messages": t.messages(), "stream": true, "stream_options": object{"include_usage": true}}
	if len(t.tools) > 0 {
		request["tools"] = t.tools
	}
	return request
}

// dropTools leaves out the fewest that a refusal may be about, since one app's schema must not cost the model all
// of its tools. It reports whether any were left to drop. A model that has called one takes them.
func (t *transcript) dropTools(refusal *failure) bool {
	if len(t.tools) == 0 || len(t.rounds) > 0 {
		return false
	}
	ofAnApp := func(tool definition) bool { return strings.Contains(tool.Function.Name, "__") }
	named := func(tool definition) bool { return ofAnApp(tool) && strings.Contains(refusal.said, tool.Function.Name) }
	for _, suspect := range []func(definition) bool{named, ofAnApp} {
		if slices.ContainsFunc(t.tools, suspect) {
			t.tools = slices.DeleteFunc(t.tools, suspect)
			return true
		}
	}
	t.tools, t.spec.Prompt = nil, cmp.Or(t.spec.PromptWithoutTools, t.spec.Prompt)
	return true
}

// messages fit the window. Earlier turns give way to this turn's results, down to a third of the room.
func (t *transcript) messages() (messages []message) {
	room, results := t.window()-len(t.spec.Instructions)-len(t.spec.Prompt), 0
	for _, tool := range t.tools {
		room -= size(tool)
	}
	for _, round := range t.rounds {
		room -= size(round.reply)
		for _, result := range round.results {
			results += len(result)
		}
	}
	if t.spec.Instructions != "" {
		messages = append(messages, message{Role: "system", Content: t.spec.Instructions})
	}
	for _, earlier := range agent.Latest(t.spec.History, max(room-results, room/3)) {
		messages, room = append(messages, message{Role: earlier.Role, Content: earlier.Content}), room-len(earlier.Content)
	}
	return append(append(messages, message{Role: "user", Content: t.spec.Prompt}), fit(t.rounds, room)...)
}

// fit gives the room to the latest round first. Its results share it, and what a short one leaves goes to the longer.
func fit(rounds []round, room int) (messages []message) {
	for _, round := range slices.Backward(rounds) {
		var lengths []int
		for _, result := range round.results {
			lengths = append(lengths, len(result))
		}
		slices.Sort(lengths)
		limit := leastResult
		for i, length := range lengths {
			limit = max(limit, min(length, room/(len(lengths)-i)))
			room -= min(length, limit)
		}
		sent := []message{round.reply}
		for i, result := range round.results {
			sent = append(sent, message{Role: "tool", ToolCallID: round.reply.ToolCalls[i].ID, Content: clip(result, limit)})
		}
		messages = append(sent, messages...)
	}
	return messages
}

// clip says where it cut, since a tool may take that as an offset.
func clip(text string, limit int) string {
	const mark = "\n(All after the first %d characters is left out, since it does not fit the context window.)"
	if len(text) <= max(limit, leastResult) {
		return text
	}
	kept := strings.ToValidUTF8(text[:max(limit, leastResult)-len(fmt.Sprintf(mark, len(text)))], "")
	return kept + fmt.Sprintf(mark, utf8.RuneCountInString(kept))
}

func size(value any) int {
	encoded, _ := json.Marshal(value) // All of it came from JSON.
	return len(encoded)
}
