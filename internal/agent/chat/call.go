package chat

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"
)

// call is a tool call, or a fragment of one. Providers leave out any of its parts, and some repeat them.
type call struct {
	index, id, name string
	arguments       []byte
	// extra holds Gemini's thought signature.
	extra json.RawMessage
}

func (r *reply) takeCall(sent gjson.Result, streamed bool) {
	arguments := sent.Get("function.arguments").String() // An object, which some send in place of a string, keeps its bytes.
	next := &call{index: sent.Get("index").String(), id: sent.Get("id").String(), name: sent.Get("function.name").Str, arguments: []byte(arguments)}
	if extra := sent.Get("extra_content"); extra.IsObject() {
		next.extra = json.RawMessage(extra.Raw)
	}
	open := r.continued(next)
	if open == nil || !streamed {
		r.calls = append(r.calls, next)
		return
	}
	if next.name != open.name {
		open.name += next.name
	}
	open.id, open.arguments = cmp.Or(open.id, next.id), append(open.arguments, next.arguments...)
	if next.extra != nil {
		open.extra = next.extra
	}
}

// continued returns the call that a fragment belongs to, or nil if it starts one.
func (r *reply) continued(next *call) *call {
	var latest *call
	for _, open := range slices.Backward(r.calls) {
		if next.index != "" && open.index != "" && next.index != open.index {
			continue
		}
		if next.id != "" && next.id == open.id {
			return open
		}
		latest = cmp.Or(latest, open)
	}
	if latest == nil || next.name == "" || latest.name == "" {
		return latest
	}
	// Gemini and Ollama send whole calls one after another, with no index or all with index 0.
	otherID := next.id != "" && latest.id != ""
	otherName := next.name != latest.name && (next.index == "" || len(latest.arguments) > 0)
	if otherID || otherName || bytes.HasPrefix(next.arguments, []byte("{")) && latest.whole() {
		return nil
	}
	return latest
}

// whole reports whether the arguments are one JSON object.
func (c *call) whole() bool {
	return bytes.HasPrefix(bytes.TrimSpace(c.arguments), []byte("{")) && json.Valid(c.arguments)
}
