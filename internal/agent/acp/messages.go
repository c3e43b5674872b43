package acp

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"
)

// UpdateKind is the protocol's name for a kind of update.
type UpdateKind string

// The updates that a Client gets.
const (
	Text       UpdateKind = "agent_message_chunk"
	Thought    UpdateKind = "agent_thought_chunk"
	ToolStart  UpdateKind = "tool_call"
	ToolUpdate UpdateKind = "tool_call_update"
	userText   UpdateKind = "user_message_chunk"
)

// Update is a piece of text, or news of a tool call.
type Update struct {
	Kind UpdateKind
	Text string
	Call ToolCall
}

// ToolCall is what an agent says about a call. An update has only the fields that changed.
type ToolCall struct {
	ID                  string `json:"toolCallId"`
	Title, Kind, Status string
	RawInput            json.RawMessage
	Locations           []struct{ Path string }
	Content             []Content
}

// Content is a tool call's change to the file at Path, if its Type is "diff".
type Content struct{ Type, Path, OldText, NewText string }

// Paths lists the files that the call names outside its input.
func (c ToolCall) Paths() []string {
	var paths []string
	for _, location := range c.Locations {
		paths = append(paths, location.Path)
	}
	for _, content := range c.Content {
		if content.Type == "diff" {
			paths = append(paths, content.Path)
		}
	}
	return paths
}

// The kinds of option that an Ask can have.
const (
	AllowOnce  = "allow_once"
	RejectOnce = "reject_once"
)

// Ask is a permission request.
type Ask struct {
	Call    ToolCall `json:"toolCall"`
	Options []Option
}

// Option is an answer that the agent offers.
type Option struct {
	ID         string `json:"optionId"`
	Name, Kind string
}

// First returns the id of the first option of a kind, or "".
func (a Ask) First(kind string) string {
	for _, option := range a.Options {
		if option.Kind == kind {
			return option.ID
		}
	}
	return ""
}

type newSessionReply struct {
	SessionID     string
	ConfigOptions json.RawMessage
}

// has reports whether the agent says that the session starts with this setting.
func (r newSessionReply) has(option, value string) bool {
	return slices.ContainsFunc(gjson.ParseBytes(r.ConfigOptions).Array(), func(setting gjson.Result) bool {
		return setting.Get("id").Str == option && setting.Get("currentValue").Str == value
	})
}

func parseUpdate(params json.RawMessage) (Update, bool) {
	var head struct {
		Update struct {
			SessionUpdate UpdateKind
			Content       json.RawMessage
		}
	}
	if json.Unmarshal(params, &head) != nil {
		return Update{}, false
	}
	switch kind := head.Update.SessionUpdate; kind {
	case Text, Thought, userText:
		var content struct{ Text string }
		err := json.Unmarshal(head.Update.Content, &content)
		return Update{Kind: kind, Text: content.Text}, err == nil && content.Text != ""
	case ToolStart, ToolUpdate:
		var body struct{ Update ToolCall }
		err := json.Unmarshal(params, &body)
		return Update{Kind: kind, Call: body.Update}, err == nil
	default:
		return Update{}, false
	}
}
