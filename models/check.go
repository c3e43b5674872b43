package models

import (
	"net/netip"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// PermissionInput is one tool call, as a client sends it and the gate takes it.
type PermissionInput struct {
	policy.Action
	Also []policy.Action `json:"also,omitempty"`
	Surroundings
	CallerID       string `json:"callerId,omitempty"`
	ProjectID      string `json:"projectId,omitempty"`
	ConversationID string `json:"conversationId,omitempty"`
	// CallID is the agent's own id of the tool call.
	CallID string `json:"callId,omitempty"`
	// LocalServers says that an MCP tool is one of the agent's own servers, and no tool server's.
	LocalServers bool `json:"localServers,omitempty"`
	// RunID is set by the server, never by a client.
	RunID          string `json:"-"`
	IdempotencyKey string `json:"idempotencyKey,omitempty"`
	TimeoutSeconds *int   `json:"timeoutSeconds,omitempty"`
	// MaxTimeoutSeconds is how long the client can wait.
	MaxTimeoutSeconds *int `json:"maxTimeoutSeconds,omitempty"`
	// Description and Diff are shown to the person, and never decide anything.
	Description string `json:"description,omitempty"`
	Diff        string `json:"diff,omitempty"`
}

// Actions returns the input's own action, then the further ones.
func (in *PermissionInput) Actions() []policy.Action {
	return append([]policy.Action{in.Action}, in.Also...)
}

// Check is what a caller wants to do, and for whom. A request and an audit entry each hold one.
type Check struct {
	policy.Action
	// Also is nil for a check of one action.
	Also           []policy.Action `gorm:"serializer:json"`
	CallerID       string
	UserID         string
	ProjectID      string
	ConversationID string
	RunID          string
}

// Actions returns the check's own action, then the further ones.
func (c *Check) Actions() []policy.Action { return append([]policy.Action{c.Action}, c.Also...) }

// Policy returns the check as the chain takes it, but for its caller and its time.
func (c *Check) Policy(around Surroundings) policy.Request {
	r := policy.Request{
		Type: c.Type, Resource: c.Resource, Access: c.Access, Tool: c.Tool, Cwd: c.Cwd, Arguments: c.Arguments, Also: c.Also,
		ProjectID: c.ProjectID, ConversationID: c.ConversationID, Machine: around.Machine,
	}
	if known := around.Confinement; known != nil {
		r.PathUnseen, r.Resolved, r.Private, r.Approved = known.PathUnseen, known.Resolved, known.Private, known.Approved
	}
	return r
}

// Surroundings is what else a decision goes by. A request keeps it, to be decided again. An audit entry does not.
type Surroundings struct {
	Machine *policy.Machine `json:"machine,omitempty" gorm:"serializer:json"`
	// Confinement is set by the server, never by a client.
	Confinement *Confinement `json:"-" gorm:"serializer:json"`
}

// Confinement is what the server adds to the actions of a hosted run, and of its own tools.
type Confinement struct {
	Roots []policy.Root `json:"roots"`
	// Mounts are the sandbox's own folders.
	Mounts []policy.Root `json:"mounts,omitempty"`
	// These describe a connection, as in policy.Request.
	PathUnseen bool       `json:"pathUnseen,omitempty"`
	Resolved   netip.Addr `json:"resolved,omitzero"`
	Private    bool       `json:"private,omitempty"`
	// Settled, if set, is why the action is allowed unless something denies it.
	Settled string `json:"settled,omitempty"`
	// Answered adds that a person has allowed it, so that no callback has them asked again.
	Answered bool `json:"answered,omitempty"`
	// Approved is as in policy.Request.
	Approved []string `json:"approved,omitempty"`
}
