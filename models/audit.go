package models

import (
	"net/netip"
	"time"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// Action is something that a caller wants to do, and where.
type Action struct {
	CallerID       string
	UserID         string
	PermissionType policy.Type
	Resource       string
	Access         policy.Access
	Tool           string
	Cwd            string
	ProjectID      string
	ConversationID string
	RunID          string
}

// Confinement is what the server adds to the actions of a hosted run, and of its own tools.
type Confinement struct {
	Roots []policy.Root `json:"roots"`
	// These describe a connection, as in policy.Request.
	PathUnseen bool       `json:"pathUnseen,omitempty"`
	Resolved   netip.Addr `json:"resolved,omitzero"`
	Private    bool       `json:"private,omitempty"`
	// Settled, if set, is why the action is allowed unless something denies it.
	Settled string `json:"settled,omitempty"`
	// Answered adds that a person has allowed it, so that no callback has them asked again.
	Answered bool `json:"answered,omitempty"`
}

// Decision is the answer to an Action.
type Decision struct {
	Result    policy.Result
	DecidedBy policy.Stage
	Reason    string
	Rule      *ACLRule
	Request   *PermissionRequest
	// AuditID is 0 when nothing was written.
	AuditID int64
	// Explain builds the trace, which most checks never ask for.
	Explain func() []policy.Step
}

// Trace tells what each stage said about each part.
func (d *Decision) Trace() []policy.Step { return d.Explain() }

// Entry returns the audit entry that records d.
func (d *Decision) Entry(action Action, at time.Time) *AuditEntry {
	entry := &AuditEntry{Timestamp: at, Action: action, Result: d.Result, DecidedBy: d.DecidedBy, Reason: d.Reason, Rule: d.Rule}
	if d.Request != nil {
		entry.RequestID, entry.AnsweredByUserID = d.Request.ID, d.Request.AnsweredByUserID
	}
	return entry
}

// AuditEntry records one check, or the end of one request.
type AuditEntry struct {
	ID        int64
	Timestamp time.Time
	Action
	Caller           *Caller
	Result           policy.Result
	DecidedBy        policy.Stage
	Reason           string
	Rule             *ACLRule `gorm:"serializer:json"`
	AnsweredByUserID string
	RequestID        string
}

// AdminEvent records one change of a setting. Before and After are JSON.
type AdminEvent struct {
	ID          int64
	Timestamp   time.Time
	ActorUserID string
	Action      string
	Target      string
	Before      *string
	After       *string
}
