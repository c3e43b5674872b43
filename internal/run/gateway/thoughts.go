package gateway

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
)

const (
	thoughtField    = "reasoning_content"
	maxThoughtBytes = 4 << 20
)

// thoughts gives a thinking model its reasoning back, if it refuses to go on without, as DeepSeek's and Kimi's do.
// Agents know to do that by the provider's host, which the relay hides, or by a name, which the operator may have changed.
type thoughts struct {
	demanded atomic.Bool

	mu     sync.Mutex
	byCall map[string]string
	bytes  int
}

type delta struct {
	Thought string     `json:"reasoning_content"`
	Calls   []toolCall `json:"tool_calls"`
}

type toolCall struct{ ID string }

func demandsThoughts(failure *Failure) bool {
	said := strings.ToLower(failure.body) // Other providers name the field to refuse it.
	return failure.Status == http.StatusBadRequest && strings.Contains(said, thoughtField) &&
		(strings.Contains(said, "passed back") || strings.Contains(said, "missing"))
}

// gather keeps a reply's thought under the ids of the tool calls that follow it.
func (t *thoughts) gather(thought *strings.Builder, piece delta) {
	if thought.Len() < maxThoughtBytes {
		thought.WriteString(piece.Thought)
	}
	for _, call := range piece.Calls {
		if call.ID != "" && thought.Len() > 0 {
			t.keep(call.ID, thought.String())
		}
	}
}

func (t *thoughts) keep(callID, thought string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byCall[callID] == thought {
		return
	}
	if t.bytes += len(thought); t.byCall == nil || t.bytes > maxThoughtBytes {
		t.byCall, t.bytes = map[string]string{}, len(thought)
	}
	t.byCall[callID] = thought
}

// addTo fills in each of the model's messages that has no thought, and reports whether there was one.
// A space stands for a thought that is lost, such as an earlier run's.
func (t *thoughts) addTo(fields map[string]json.RawMessage) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return editMessages(fields, func(messages []message) (changed bool) {
		for _, m := range messages {
			if m.text("role") != "assistant" || m.text(thoughtField) != "" {
				continue
			}
			var calls []toolCall
			var thought string
			if json.Unmarshal(m["tool_calls"], &calls) == nil && len(calls) > 0 {
				thought = t.byCall[calls[0].ID]
			}
			m[thoughtField], changed = encode(cmp.Or(thought, " ")), true
		}
		return changed
	})
}
