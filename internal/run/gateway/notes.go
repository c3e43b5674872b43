package gateway

import (
	"encoding/json"
	"slices"
	"sync"
)

const maxNotes = 20

// notes are what the server has to tell the model. The agent never learns of them, so each goes into every call.
// They join a message that is there, since some providers refuse a user's or a system's message after a tool's.
type notes struct {
	mu   sync.Mutex
	held []*note
}

type note struct {
	text string
	// callID names the result that it belongs in, and index is where that was last. A note that stays put keeps the provider's cache good.
	callID string
	index  int
}

// Tell adds a paragraph to the result of a tool call, in the run's later calls of the model.
// If the model knows the call by another id, it joins the latest result or prompt.
func (m *Relay) Tell(callID, paragraph string) {
	m.notes.mu.Lock()
	defer m.notes.mu.Unlock()
	m.notes.held = append(m.notes.held[max(0, len(m.notes.held)-maxNotes+1):], &note{text: paragraph, callID: callID, index: -1})
}

func (n *notes) addTo(fields map[string]json.RawMessage) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if len(n.held) == 0 {
		return
	}
	editMessages(fields, func(messages []message) (changed bool) {
		for _, note := range n.held {
			if place := note.placeIn(messages); place != nil {
				place.append(note.text)
				changed = true
			}
		}
		return changed
	})
}

func (n *note) placeIn(messages []message) message {
	takesNotes := func(m message) bool { return m.text("role") == "tool" || m.text("role") == "user" }
	isResult := func(m message) bool { return m.text("tool_call_id") == n.callID && takesNotes(m) }
	if n.index >= 0 && n.index < len(messages) && isResult(messages[n.index]) { // Some providers use an id again.
		return messages[n.index]
	}
	for _, fits := range []func(message) bool{isResult, takesNotes} {
		for i, m := range slices.Backward(messages) {
			if !fits(m) {
				continue
			}
			if n.index < 0 || isResult(m) { // A subagent's call must not take it from its place.
				n.index, n.callID = i, m.text("tool_call_id")
			}
			return m
		}
	}
	return nil
}
