package chat

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

const (
	endTurn  = "end_turn"
	maxCalls = 128
)

// reply gathers one answer of the model from its chunks.
type reply struct {
	show  func(agent.EventKind, string)
	shown bool

	// thinking came as parts of the content, and reasoning as reasoning_content. Each goes back as it came.
	text, thinking, reasoning strings.Builder
	details                   []object
	extra                     json.RawMessage
	calls                     []*call
	kept                      int

	finish  string
	refused bool
	usage   agent.Usage
}

func (r *reply) stopReason() string {
	if r.refused {
		return "refusal"
	}
	return cmp.Or(agent.StopReasons[r.finish], endTurn)
}

// take adds a chunk. A reply that was not streamed is one chunk.
func (r *reply) take(chunk gjson.Result) *failure {
	if usage := chunk.Get("usage"); usage.IsObject() { // Some send the count so far with every chunk.
		r.usage = agent.Usage{InputTokens: usage.Get("prompt_tokens").Int(), OutputTokens: usage.Get("completion_tokens").Int()}
	}
	if failed := errorIn(chunk); failed != nil {
		return failed
	}
	choice := chunk.Get("choices.0")
	r.finish = cmp.Or(choice.Get("finish_reason").Str, r.finish)
	delta, streamed := choice.Get("delta"), true
	if !delta.IsObject() {
		delta, streamed = choice.Get("message"), false
	}

	reasoning := delta.Get("reasoning_content").Str
	r.reasoning.WriteString(reasoning)
	r.say(agent.EventThought, cmp.Or(reasoning, delta.Get("reasoning").Str))
	r.takeContent(delta.Get("content"))
	r.takeRefusal(delta.Get("refusal").Str)
	for _, detail := range delta.Get("reasoning_details").Array() {
		r.kept += len(detail.Raw)
		r.takeDetail(detail, streamed)
	}
	if extra := delta.Get("extra_content"); extra.IsObject() {
		r.extra = json.RawMessage(extra.Raw)
	}
	for _, fragment := range delta.Get("tool_calls").Array() {
		r.kept += len(fragment.Get("function").Raw)
		r.takeCall(fragment, streamed)
	}
	if r.kept > maxReply || len(r.calls) > maxCalls {
		return &failure{what: tooLong}
	}
	return nil
}

func (r *reply) say(kind agent.EventKind, piece string) {
	if piece != "" {
		r.shown, r.kept = true, r.kept+len(piece)
		r.show(kind, piece)
	}
}

// takeContent takes text, or a list of parts. Mistral's thinking is a part that holds such a list.
func (r *reply) takeContent(content gjson.Result) {
	for _, part := range content.Array() {
		switch part.Get("type").Str {
		case "thinking":
			for _, thought := range part.Get("thinking").Array() {
				r.thinking.WriteString(textIn(thought))
				r.say(agent.EventThought, textIn(thought))
			}
		case "refusal":
			r.takeRefusal(part.Get("refusal").Str)
		default:
			r.text.WriteString(textIn(part))
			r.say(agent.EventText, textIn(part))
		}
	}
}

func textIn(part gjson.Result) string {
	if part.IsObject() {
		return part.Get("text").Str
	}
	return part.Str
}

func (r *reply) takeRefusal(piece string) {
	r.refused = r.refused || piece != ""
	r.say(agent.EventText, piece)
}

// takeDetail joins the pieces of one of OpenRouter's blocks, since its signature holds only for the whole text.
func (r *reply) takeDetail(piece gjson.Result, streamed bool) {
	fields, ok := piece.Value().(object)
	if !ok {
		return
	}
	kind := piece.Get("type").Str
	key, inPieces := map[string]string{"reasoning.text": "text", "reasoning.summary": "summary"}[kind]
	last := len(r.details) - 1
	if !streamed || !inPieces || last < 0 || r.details[last]["type"] != kind || !reflect.DeepEqual(r.details[last]["index"], fields["index"]) {
		r.details = append(r.details, fields)
		return
	}
	before, _ := r.details[last][key].(string)
	for name, value := range fields {
		if value != nil && value != "" {
			r.details[last][name] = value
		}
	}
	r.details[last][key] = before + piece.Get(key).Str
}

// message is the reply as the model gets it back.
func (r *reply) message() message {
	sent := message{Role: "assistant", ReasoningContent: r.reasoning.String(), ReasoningDetails: r.details, ExtraContent: r.extra}
	var parts []object
	if text := r.text.String(); strings.TrimSpace(text) != "" { // Some refuse blank text.
		sent.Content, parts = text, []object{{"type": "text", "text": text}}
	}
	if r.thinking.Len() > 0 {
		sent.Content = append([]object{{"type": "thinking", "thinking": []object{{"type": "text", "text": r.thinking.String()}}}}, parts...)
	}
	for _, call := range r.calls {
		id, arguments := call.id, string(call.arguments)
		if id == "" || slices.ContainsFunc(sent.ToolCalls, func(other toolCall) bool { return other.ID == id }) {
			id = rand.Text()[:9] // Mistral takes only nine letters and digits.
		}
		if !call.whole() { // Servers parse them, and would refuse the request. The result quotes them.
			arguments = "{}"
		}
		sent.ToolCalls = append(sent.ToolCalls, toolCall{id, "function", function{cmp.Or(call.name, "unnamed"), arguments}, call.extra})
	}
	return sent
}
