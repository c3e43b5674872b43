package models

import (
	"slices"
	"time"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// RequestStatus leaves RequestPending exactly once.
type RequestStatus string

// The states of a request.
const (
	RequestPending   RequestStatus = "PENDING"
	RequestApproved  RequestStatus = "APPROVED"
	RequestDenied    RequestStatus = "DENIED"
	RequestExpired   RequestStatus = "EXPIRED"
	RequestCancelled RequestStatus = "CANCELLED"
)

// Explanation is what the chain made of a request when it was asked.
type Explanation struct {
	Trace []policy.Step `json:"trace"`
	Parts []policy.Part `json:"parts"`
	// AskedBy and Asking are as in policy.Decision.
	AskedBy []string `json:"askedBy,omitempty"`
	Asking  []int    `json:"asking,omitempty"`
}

// PermissionRequest is a question to a person.
type PermissionRequest struct {
	ID string
	Check
	Surroundings
	Caller         *Caller
	IdempotencyKey string
	Description    string
	Diff           string
	Reason         string
	Warning        string
	Explanation    Explanation `gorm:"serializer:json"`
	Status         RequestStatus
	// Revisions order all changes of all requests.
	CreatedRevision int64
	Revision        int64
	CreatedAt       time.Time
	ExpiresAt       time.Time
	Ending
}

// Ending is how a request ended. It is empty while the request is pending.
type Ending struct {
	EndedAt          *time.Time
	AnsweredByUserID string
	Comment          string
	EndStage         policy.Stage
	EndReason        string
	EndRule          *ACLRule `gorm:"serializer:json"`
	EndAuditID       int64
}

// Overdue reports whether the request can now only expire.
func (r *PermissionRequest) Overdue(now time.Time) bool {
	return r.Status == RequestPending && !now.Before(r.ExpiresAt)
}

// AsAsked returns the request as it was before it ended.
func (r *PermissionRequest) AsAsked() *PermissionRequest {
	asked := *r
	asked.Status, asked.Revision, asked.Ending = RequestPending, r.CreatedRevision, Ending{}
	return &asked
}

// Parts returns the commands and files that the resource consists of.
func (r *PermissionRequest) Parts() []policy.Part { return r.Explanation.Parts }

// SuggestedPrefixes returns what is worth remembering of the parts that asked: the
// narrowest prefix of each, then the next narrowest of each, and so on.
func (r *PermissionRequest) SuggestedPrefixes() (prefixes []policy.Prefix) {
	for rank, more := 0, true; more; rank++ {
		more = false
		for _, part := range r.Explanation.Parts {
			if rank >= len(part.Suggestions) {
				continue
			}
			more = true
			if prefix := part.Suggestions[rank]; !slices.Contains(prefixes, prefix) {
				prefixes = append(prefixes, prefix)
			}
		}
	}
	return prefixes
}

// Decision returns the outcome, or nil while there is none.
func (r *PermissionRequest) Decision() *Decision {
	if r.Status == RequestPending {
		return nil
	}
	return r.Standing()
}

// Standing returns what the request permits now, which is nothing unless it was approved.
func (r *PermissionRequest) Standing() *Decision {
	decision := &Decision{
		Result: policy.Denied, DecidedBy: r.EndStage, Reason: r.EndReason, Rule: r.EndRule, Request: r, AuditID: r.EndAuditID,
	}
	switch r.Status {
	case RequestPending:
		decision.Result, decision.DecidedBy, decision.Reason = policy.AskUser, policy.StageUser, r.Reason
		decision.Explain = func() Explanation { return r.Explanation }
		return decision
	case RequestApproved:
		decision.Result = policy.Allowed
	case RequestDenied, RequestExpired, RequestCancelled:
	}
	decision.Explain = func() Explanation {
		steps := slices.Clone(r.Explanation.Trace)
		for i := range steps {
			steps[i].Decisive = false
		}
		steps = append(steps, policy.Step{Stage: r.EndStage, Part: r.Resource, Result: decision.Result, Reason: r.EndReason, Decisive: true})
		return Explanation{Trace: steps, Parts: r.Explanation.Parts}
	}
	return decision
}
