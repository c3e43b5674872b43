// Package agent says what an agent's package implements, a Driver, a Hook or both,
// and runs one turn of a driver. It has no database and decides nothing: a Host
// is asked about every action.
//
// The caller serves plain HTTP on Spec.Socket, the agent's only way out:
//
//	/v1/...            the model, with Spec.Token as the bearer token
//	/mcp               the built-in tools, with the same token
//	POST /hook/AGENT   Registry.ServeHook
//	CONNECT, and requests for an absolute URI: the proxy
package agent

import (
	"context"
	"net/http"
	"slices"

	"github.com/gatehouse-agents/gatehouse/internal/agent/sandbox"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Agent is a Driver, a Hook or both. Package supported lists them.
type Agent interface {
	// ID names it in the API and on the command line, and Name to people.
	ID() string
	Name() string
}

// Find returns the agent with an id, or nil.
func Find[T Agent](agents []T, id string) (none T) {
	if i := slices.IndexFunc(agents, func(a T) bool { return a.ID() == id }); i >= 0 {
		return agents[i]
	}
	return none
}

// ToolServer is the name under which agents know the built-in tools.
const ToolServer = "gatehouse"

// MainCallHeader marks a call of the model as the turn's own, which one without tools is not otherwise taken for.
const MainCallHeader = "Gatehouse-Main-Call"

// Root is a folder that the agent may use.
type Root = sandbox.Root

// Spec is one run. Two runs must never share a StateDir, or a Home unless Shared, at the same time.
type Spec struct {
	Agent string
	// Home is the profile's folder.
	Home string
	// StateDir is the server's folder for this conversation, made if need be. Delete it with the conversation.
	StateDir string
	// Shared runs a private copy of Home, kept in StateDir, with memory off.
	Shared bool
	// WithoutEnv leaves .env out of that copy, as when an admin runs a personal profile.
	WithoutEnv bool
	Memory     bool

	Prompt string
	// PromptWithoutTools takes its place if the model turns out to take no tools.
	PromptWithoutTools string
	Roots              []Root
	// Tools names the built-in tools at /mcp. With none, the agent is not told of the server.
	Tools []string
	// SessionID is the previous Outcome's. History is what chat continues from,
	// and what another agent is told if it has lost that session.
	SessionID string
	History   []Message
	// Instructions are chat's system message.
	Instructions string

	Socket, Token string
}

// Message is an earlier turn's text. Role is "user" or "assistant".
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Host is the run's owner. None of its functions is called after Run returns.
// Their text is valid UTF-8 without NUL, and never holds the run's token whole.
type Host struct {
	// Event is called in order, and holds the agent back while it runs.
	Event func(Event)
	// Permit may wait for a person until its context ends, and may be called
	// concurrently. An error, or a nil Permit, denies.
	Permit func(context.Context, Request) (Verdict, error)
	// Question returns the id of the option that the user chose. An error, "", or a nil Question declines.
	Question func(context.Context, Question) (string, error)
	// Refused hears of each refusal over ACP, whose reply has no room for the reason. It may be called concurrently.
	Refused func(RefusedCall)
}

// RefusedCall is a call of the agent's that may not go ahead, and why.
type RefusedCall struct {
	CallID, Title, Reason string
	// Checked is false if Permit was never asked.
	Checked bool
}

// EventKind says which fields of an Event are set.
type EventKind string

// The kinds of event.
const (
	EventText     EventKind = "text"
	EventThought  EventKind = "thought"
	EventToolCall EventKind = "tool_call"
	// EventToolsLeftOut says in its Text which tools the model had to do without.
	EventToolsLeftOut EventKind = "tools_left_out"
)

// Event is something that the agent said or did.
type Event struct {
	Kind EventKind
	// Text is the next piece of the reply or the thought.
	Text string
	Tool ToolCall
}

// ToolCall is the agent's account of a call. An update has the ID and what changed.
type ToolCall struct {
	ID, Title string
	// Status is ACP's: pending, in_progress, completed or failed.
	Status string
}

// Request is an action that waits for permission. It may go ahead only if all of its checks are allowed.
type Request struct {
	Checks []policy.Action
	Title  string
	// Diff shows an edit to the person who is asked (cut to 64 KiB).
	Diff string
}

// Verdict answers a Request. A hook passes the Reason on to the model.
type Verdict struct {
	Allowed bool
	Reason  string
}

// Question is the agent's own question to its user.
type Question struct {
	Text    string
	Options []Option
}

// Option is one answer to a Question.
type Option struct{ ID, Label string }

// Outcome is filled as far as the run got, also when Run returns an error.
type Outcome struct {
	SessionID string
	// StopReason is ACP's: end_turn, max_tokens, max_turn_requests, refusal or cancelled.
	StopReason string
	// Usage is as the agent reported it, and zero if it reported none.
	Usage Usage
}

// StopReasons are ACP's words for the finish_reason of a reply that did not end by itself. The second is Mistral's.
var StopReasons = map[string]string{"length": "max_tokens", "model_length": "max_tokens", "content_filter": "refusal"}

// MayPass reports whether a call of the model that failed with this status could succeed later.
func MayPass(status int) bool {
	return status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
}

// Usage counts a run's tokens.
type Usage struct{ InputTokens, OutputTokens int64 }
