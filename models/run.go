package models

import (
	"slices"
	"strconv"
	"time"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// RunStatus goes from RunQueued, perhaps through RunRunning, to exactly one of the others.
type RunStatus string

// The states of a run.
const (
	RunQueued      RunStatus = "QUEUED"
	RunRunning     RunStatus = "RUNNING"
	RunCompleted   RunStatus = "COMPLETED"
	RunFailed      RunStatus = "FAILED"
	RunCancelled   RunStatus = "CANCELLED"
	RunTimedOut    RunStatus = "TIMED_OUT"
	RunInterrupted RunStatus = "INTERRUPTED"
)

// Ended reports whether the run has its receipt.
func (s RunStatus) Ended() bool { return s != RunQueued && s != RunRunning }

// Conversation is one user's runs of one profile, each of which knows the earlier ones.
type Conversation struct {
	ID        string
	UserID    string
	AgentID   string
	ProfileID string
	ProjectID string
	Title     string
	// SessionID is the agent's own name for the conversation.
	SessionID string
	LastRunID string
	UpdatedAt time.Time `gorm:"autoUpdateTime:false"`
}

// MemoryPolicy says whether a run has long-term memory, and what decided that.
type MemoryPolicy struct {
	Enabled bool   `json:"enabled"`
	Source  string `json:"source"`
}

// ContextRef is something that the user attached to a prompt.
type ContextRef struct {
	Kind  ContextKind `json:"kind"`
	Ref   string      `json:"ref"`
	Title *string     `json:"title"`
}

// Page is the text of an attached page or selection.
type Page struct {
	ContextRef
	Content string `json:"content"`
}

// RunTerms is what a run was given. Its receipt keeps a copy.
type RunTerms struct {
	UserID         string
	ConversationID string
	CallerID       string
	ProjectID      string
	AgentID        string
	Profile        ProfileRef    `gorm:"serializer:json"`
	MemoryPolicy   MemoryPolicy  `gorm:"serializer:json"`
	ContextRefs    []ContextRef  `gorm:"serializer:json"`
	Roots          []policy.Root `gorm:"serializer:json"`
	// Skills and Sandboxed are set by the worker that starts the run.
	Skills    []string `gorm:"serializer:json"`
	Sandboxed bool
}

// AllowedRoots returns the paths of the roots.
func (t RunTerms) AllowedRoots() []string { return t.rootPaths(policy.Read, policy.Write) }

// WritableRoots returns the paths of the roots that are not read-only.
func (t RunTerms) WritableRoots() []string { return t.rootPaths(policy.Write) }

func (t RunTerms) rootPaths(accesses ...policy.Access) (paths []string) {
	for _, root := range t.Roots {
		if slices.Contains(accesses, root.Access) {
			paths = append(paths, root.Path)
		}
	}
	return paths
}

// Run is one prompt, and what an agent made of it.
type Run struct {
	ID string
	RunTerms
	// UserRole is that of the token that started the run.
	UserRole auth.Role
	// Home names what no two runs may use at once.
	Home   string
	Prompt string
	// Pages are dropped, and Output is set, when the run ends.
	Pages           []Page `gorm:"serializer:json"`
	Output          string
	Status          RunStatus
	CancelRequested bool
	// Events is the number of the latest event.
	Events    int64
	CreatedAt time.Time
	StartBy   time.Time
	StartedAt *time.Time
	Receipt   *RunReceipt
}

// Cursor resumes the run's events after the latest.
func (r *Run) Cursor() string { return strconv.FormatInt(r.Events, 10) }

// User is who started the run.
func (r *Run) User() auth.Principal { return auth.Principal{UserID: r.UserID, Role: r.UserRole} }

// Caller is who the agent acts as.
func (r *Run) Caller() auth.Principal { return auth.Principal{UserID: r.UserID, CallerID: r.CallerID} }

// RunEnding is how a run ended.
type RunEnding struct {
	Status               RunStatus
	Error                *string
	StopReason           *string
	FilesChanged         []string `gorm:"serializer:json"`
	FilesChangedComplete bool
	InputTokens          *int
	OutputTokens         *int
}

// RunReceipt is written once, in the transaction that ends its run.
type RunReceipt struct {
	RunID string `gorm:"primaryKey"`
	// Number counts the user's receipts.
	Number int64
	RunTerms
	RunEnding
	QueuedAt  time.Time
	StartedAt *time.Time
	EndedAt   time.Time
}

// Cursor resumes the user's receipts after this one.
func (r *RunReceipt) Cursor() string { return strconv.FormatInt(r.Number, 10) }
