package authzen

import (
	"cmp"
	"strings"

	"github.com/segmentio/encoding/json"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate"
	"github.com/gatehouse-agents/gatehouse/policy"
)

type entity struct {
	Type string `json:"type"`
	ID   string `json:"id"`
}

type question struct {
	Subject  *entity `json:"subject"`
	Resource *entity `json:"resource"`
	Action   *struct {
		Name string `json:"name"`
	} `json:"action"`
	Context *circumstances `json:"context"`
}

type circumstances struct {
	Tool           string `json:"tool"`
	Cwd            string `json:"cwd"`
	ProjectID      string `json:"projectId"`
	ConversationID string `json:"conversationId"`
	IdempotencyKey string `json:"idempotencyKey"`
	TimeoutSeconds *int   `json:"timeoutSeconds"`
	Description    string `json:"description"`
	// Arguments stays as it was sent, so that the gate sees a duplicate key.
	Arguments json.RawMessage `json:"arguments"`
}

// batch keeps its evaluations undecoded, so that each can fail alone.
type batch struct {
	Evaluations []json.RawMessage `json:"evaluations"`
	Options     struct {
		Semantic string `json:"evaluations_semantic"`
	} `json:"options"`
}

// decode matches keys exactly. The standard library would take "ID" for "id", and so judge another resource than the sender's.
func decode[T any](text []byte) (T, error) {
	var value *T
	if _, err := json.Parse(text, &value, json.DontMatchCaseInsensitiveStructFields); err != nil || value == nil {
		return *new(T), fault.InvalidInput.New("send a JSON object in which subject, action, resource, context and options are objects, " +
			"evaluations is a list of objects, timeoutSeconds is a whole number, and the other fields are text")
	}
	return *value, nil
}

var accessOf = map[string]policy.Access{"read": policy.Read, "write": policy.Write}

func (q question) input(defaults question) (gate.Input, error) {
	subject, resource, action := cmp.Or(q.Subject, defaults.Subject), cmp.Or(q.Resource, defaults.Resource), cmp.Or(q.Action, defaults.Action)
	switch {
	case subject == nil || subject.Type != "caller" || subject.ID == "":
		return gate.Input{}, fault.InvalidInput.New(`each evaluation needs a subject {"type": "caller", "id": ...}`)
	case resource == nil || resource.Type == "" || resource.ID == "":
		return gate.Input{}, fault.InvalidInput.New(`each evaluation needs a resource, such as {"type": "FILE_ACCESS", "id": "/srv/notes.md"}`)
	case action == nil || action.Name == "":
		return gate.Input{}, fault.InvalidInput.New(`each evaluation needs an action, such as {"name": "read"}`)
	}
	c := cmp.Or(q.Context, defaults.Context, &circumstances{})
	do := policy.Action{Type: policy.Type(resource.Type), Resource: resource.ID, Access: accessOf[strings.ToLower(action.Name)], Tool: c.Tool, Cwd: c.Cwd}
	// For other types the key is free, as AuthZEN has it.
	if do.Type == policy.Function && string(c.Arguments) != "null" {
		do.Arguments = string(c.Arguments)
	}
	return gate.Input{
		Action:   do,
		CallerID: subject.ID, ProjectID: c.ProjectID, ConversationID: c.ConversationID,
		IdempotencyKey: c.IdempotencyKey, TimeoutSeconds: c.TimeoutSeconds, Description: c.Description,
	}, nil
}

// item is one evaluation of a batch, or why it cannot be read.
type item struct {
	input gate.Input
	err   error
}

func (b batch) items(defaults question) []item {
	items := make([]item, len(b.Evaluations))
	for i, text := range b.Evaluations {
		q, err := decode[question](text)
		if items[i].err = err; err == nil {
			items[i].input, items[i].err = q.input(defaults)
		}
	}
	return items
}
