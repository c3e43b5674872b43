package models

import (
	"cmp"
	"time"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// Decision is the answer to a Check.
type Decision struct {
	Result    policy.Result
	DecidedBy policy.Stage
	Reason    string
	Rule      *ACLRule
	Request   *PermissionRequest
	// AnsweredByUserID gave the remembered answer that the decision rests on.
	AnsweredByUserID string
	// AuditID is 0 when nothing was written.
	AuditID int64
	// Explain builds the trace and the parts, which most checks never ask for.
	Explain func() Explanation
}

// Trace tells what each stage said about each part.
func (d *Decision) Trace() []policy.Step { return d.Explain().Trace }

// Parts returns each command and effect, with its own answer.
func (d *Decision) Parts() []policy.Part { return d.Explain().Parts }

// Entry returns the audit entry that records d.
func (d *Decision) Entry(check Check, at time.Time) *AuditEntry {
	entry := &AuditEntry{
		Timestamp: at, Check: check, Result: d.Result, DecidedBy: d.DecidedBy, Reason: d.Reason, Rule: d.Rule, AnsweredByUserID: d.AnsweredByUserID,
	}
	if d.Request != nil {
		entry.RequestID, entry.AnsweredByUserID = d.Request.ID, cmp.Or(d.Request.AnsweredByUserID, d.AnsweredByUserID)
	}
	return entry
}

// AuditEntry records one check, an answer to a request or its end, or a caller's report that a call ran.
type AuditEntry struct {
	ID        int64
	Timestamp time.Time
	Check
	Caller           *Caller
	Result           policy.Result
	DecidedBy        policy.Stage
	Reason           string
	Rule             *ACLRule `gorm:"serializer:json"`
	AnsweredByUserID string
	RequestID        string
	CallID           string
	Ran
	// Report is the entry that says how this check's call ended. Only the log's lists fill it in.
	Report *AuditEntry `gorm:"-"`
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
