package gateway

import "encoding/json"

// message keeps every field as the agent sent it.
type message map[string]json.RawMessage

// editMessages lets edit change a request's messages, and reports whether it did. Those that cannot be read are the provider's to refuse.
func editMessages(fields map[string]json.RawMessage, edit func([]message) (changed bool)) bool {
	var messages []message
	if json.Unmarshal(fields["messages"], &messages) != nil || !edit(messages) {
		return false
	}
	fields["messages"] = encode(messages)
	return true
}

func encode(value any) json.RawMessage {
	encoded, _ := json.Marshal(value) // It is made of text, and of JSON that was just read.
	return encoded
}

// text is "" for a field that is missing or no string.
func (m message) text(field string) (text string) {
	_ = json.Unmarshal(m[field], &text)
	return text
}

// append adds a paragraph to content that is text or a list of parts.
func (m message) append(paragraph string) {
	var parts []json.RawMessage
	if json.Unmarshal(m["content"], &parts) == nil && parts != nil {
		m["content"] = encode(append(parts, encode(object{"type": "text", "text": "\n\n" + paragraph})))
	} else {
		m["content"] = encode(m.text("content") + "\n\n" + paragraph)
	}
}
