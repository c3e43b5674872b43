package models

import (
	"strconv"
	"time"
)

// RunEventKind says which fields of a RunEvent are set.
type RunEventKind string

// The kinds of event.
const (
	EventStarted  RunEventKind = "STARTED"
	EventText     RunEventKind = "TEXT"
	EventThought  RunEventKind = "THOUGHT"
	EventToolCall RunEventKind = "TOOL_CALL"
	EventAsk      RunEventKind = "ASK"
	EventQuestion RunEventKind = "QUESTION"
	EventNotice   RunEventKind = "NOTICE"
	EventEnded    RunEventKind = "ENDED"
)

// RunEvent is one step of a run. Events are only ever added.
type RunEvent struct {
	RunID     string `gorm:"primaryKey"`
	Number    int64  `gorm:"primaryKey;autoIncrement:false"`
	Kind      RunEventKind
	Timestamp time.Time
	Text      *string
	ToolCall  *RunToolCall `gorm:"serializer:json"`
	RequestID *string
	Request   *PermissionRequest
	Question  *RunQuestion `gorm:"serializer:json"`
	Notice    *RunNotice   `gorm:"serializer:json"`
	Receipt   *RunReceipt  `gorm:"-"`
}

// Cursor resumes the run's events after this one.
func (e *RunEvent) Cursor() string { return strconv.FormatInt(e.Number, 10) }

// ToolCallStatus is how far a tool call has got.
type ToolCallStatus string

// The states of a tool call.
const (
	ToolCallPending   ToolCallStatus = "PENDING"
	ToolCallRunning   ToolCallStatus = "RUNNING"
	ToolCallCompleted ToolCallStatus = "COMPLETED"
	ToolCallFailed    ToolCallStatus = "FAILED"
)

// RunToolCall is the agent's own account of a call.
type RunToolCall struct {
	ID     string         `json:"id"`
	Title  string         `json:"title"`
	Status ToolCallStatus `json:"status"`
}

// RunQuestion is a question that an agent puts to its user.
type RunQuestion struct {
	ID               string              `json:"id"`
	Text             string              `json:"text"`
	Options          []RunQuestionOption `json:"options"`
	AnsweredOptionID string              `json:"answeredOptionId,omitempty"`
}

// RunQuestionOption is one answer to a RunQuestion.
type RunQuestionOption struct {
	ID    string `json:"id"`
	Label string `json:"label"`
}

// RunNoticeKind says which fields of a RunNotice are set.
type RunNoticeKind string

// The kinds of notice.
const (
	NoticeRefused       RunNoticeKind = "REFUSED"
	NoticeModelSilent   RunNoticeKind = "MODEL_SILENT"
	NoticeModelRetrying RunNoticeKind = "MODEL_RETRYING"
	NoticeToolsLeftOut  RunNoticeKind = "TOOLS_LEFT_OUT"
)

// RunNotice is something that the server, and not the agent, tells a run's user.
type RunNotice struct {
	Kind      RunNoticeKind `json:"kind"`
	Title     *string       `json:"title,omitempty"`
	Reason    *string       `json:"reason,omitempty"`
	Comment   *string       `json:"comment,omitempty"`
	RequestID *string       `json:"requestId,omitempty"`
	Status    *int          `json:"status,omitempty"`
	Seconds   *int          `json:"seconds,omitempty"`
}
