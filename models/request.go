package models

import (
	"cmp"
	"slices"
	"time"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// RequestStatus leaves RequestPending exactly once, unless the agent takes up again a request that a group can still answer.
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
	// Required and Approved are as in policy.Decision. A request keeps what it requires in its Quorum.
	Required []policy.Requirement `json:"-"`
	Approved []string             `json:"approved,omitempty"`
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
	Quorum
	Ending
}

// Ending is how a request ended. It is empty while the request is pending.
type Ending struct {
	EndedAt          *time.Time
	EndedRevision    int64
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

// Open reports whether the request takes an answer: it is pending, or waits for a group though its agent gave up.
func (r *PermissionRequest) Open() bool {
	return r.Status == RequestPending || r.AnswerableUntil != nil
}

// ApprovalsNeeded is how many more people must approve.
func (r *PermissionRequest) ApprovalsNeeded() int {
	if !r.Open() {
		return 0
	}
	return max(r.Lacks(), 1)
}

// ApprovedByUserIDs returns those whose own approval counts.
func (r *PermissionRequest) ApprovedByUserIDs() []string {
	if !r.NeedsGroup() && r.Status == RequestApproved && r.EndStage == policy.StageUser {
		return []string{r.AnsweredByUserID}
	}
	return r.Voters()
}

// WaitingFor says whose answer an open request needs.
func (r *PermissionRequest) WaitingFor() *string {
	switch {
	case !r.Open():
		return nil
	case r.NeedsGroup():
		return new(r.Lacking())
	case r.Caller == nil || r.Caller.Owner == nil:
		return &r.UserID
	}
	return new(cmp.Or(r.Caller.Owner.Name, r.UserID))
}

// ConsolePath is where the console shows the request.
func (r *PermissionRequest) ConsolePath() string { return "/inbox?request=" + r.ID }

// AsAsked returns the request as it was before it ended.
func (r *PermissionRequest) AsAsked() *PermissionRequest {
	asked := *r
	asked.Status, asked.Revision, asked.Ending = RequestPending, r.CreatedRevision, Ending{}
	asked.Votes, asked.LateResult, asked.RepeatUntil = nil, policy.NoOpinion, nil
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
		return Explanation{Trace: steps, Parts: r.Explanation.Parts, Approved: slices.Concat(r.Explanation.Approved, r.Keys())}
	}
	return decision
}
