package models

import "github.com/gatehouse-agents/gatehouse/policy"

// ToolCallReportInput is a caller's word that a tool call ran.
type ToolCallReportInput struct {
	CallerID       string          `json:"callerId,omitempty"`
	ConversationID string          `json:"conversationId,omitempty"`
	CallID         string          `json:"callId,omitempty"`
	IdempotencyKey string          `json:"idempotencyKey,omitempty"`
	Actions        []policy.Action `json:"actions"`
	Outcome        ToolCallOutcome `json:"outcome"`
	// LocalServers is as in PermissionInput.
	LocalServers bool `json:"localServers,omitempty"`
}

// ToolCallOutcome is how a tool call ended.
type ToolCallOutcome string

// The outcomes. OutcomeUnknown is for an agent that says only that the call ran.
const (
	OutcomeSucceeded ToolCallOutcome = "SUCCEEDED"
	OutcomeFailed    ToolCallOutcome = "FAILED"
	OutcomeUnknown   ToolCallOutcome = "UNKNOWN"
)

// ToolCallFlag is why a call should not have run.
type ToolCallFlag string

// The flags.
const (
	FlagUnchecked  ToolCallFlag = "UNCHECKED"
	FlagDenied     ToolCallFlag = "DENIED"
	FlagUnanswered ToolCallFlag = "UNANSWERED"
	FlagChanged    ToolCallFlag = "CHANGED"
)

// Ran is what an audit entry holds if it is a report. It is empty in any other.
type Ran struct {
	Outcome *ToolCallOutcome
	Flag    *ToolCallFlag
	// CheckID is the entry with the last word on the call.
	CheckID   *int64
	ReportKey *string
}

// ToolCallReport is what a caller learns of its report.
type ToolCallReport struct {
	AuditID int64
	Ran
}
