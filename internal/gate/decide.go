package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const (
	maxCwd = 4096
	// MaxDiff bounds the diff shown with a request, in bytes.
	MaxDiff = 256 << 10
)

var errOwnerDisabled = fault.Conflict.New("this caller's owner is disabled, so it can make no check")

// Input is something that an agent wants to do.
type Input struct {
	CallerID       string
	PermissionType policy.Type
	Resource       string
	Access         policy.Access
	Tool           string
	ProjectID      string
	Cwd            string
	IdempotencyKey string
	TimeoutSeconds *int
	ConversationID string
	// Description and Diff are shown to the person, and never decide anything.
	Description string
	Diff        string

	// RunID and Confinement are set by the server for a hosted run, never by a client.
	RunID       string
	Confinement *models.Confinement
}

// validate leaves the resource's length and form to the chain.
func (in *Input) validate() error {
	return cmp.Or(
		input.Text("callerId", in.CallerID, input.MaxName),
		input.Text("resource", in.Resource, len(in.Resource)),
		input.Text("tool", in.Tool, input.MaxName),
		input.Text("projectId", in.ProjectID, input.MaxName),
		input.Text("cwd", in.Cwd, maxCwd),
		input.Text("idempotencyKey", in.IdempotencyKey, input.MaxName),
		input.Text("conversationId", in.ConversationID, input.MaxName),
		input.Text("description", in.Description, input.MaxNote),
		input.Text("diff", in.Diff, MaxDiff),
		approval.CheckTimeout(in.TimeoutSeconds),
	)
}

// item is one input on its way to an answer.
type item struct {
	in       *Input
	caller   *models.Caller
	action   models.Action
	subject  *snapshot.Case
	decision *models.Decision
	ruleIDs  []string
	entry    *models.AuditEntry
}

func (it *item) key() approval.Key {
	return approval.Key{CallerID: it.caller.ID, Name: it.in.IdempotencyKey}
}

type batch []*item

func (b batch) until(last func(*models.Decision) bool) batch {
	if i := slices.IndexFunc(b, func(it *item) bool { return last(it.decision) }); i >= 0 {
		return b[:i+1]
	}
	return b
}

func (b batch) asks() bool {
	return slices.ContainsFunc(b, func(it *item) bool { return it.decision.Result == policy.AskUser })
}

func (b batch) keys() (keys []approval.Key) {
	for _, it := range b {
		if it.in.IdempotencyKey != "" {
			keys = append(keys, it.key())
		}
	}
	return keys
}

func (b batch) entries() []*models.AuditEntry {
	entries := make([]*models.AuditEntry, len(b))
	for i, it := range b {
		it.entry = it.decision.Entry(it.action, it.subject.Request.Now)
		entries[i] = it.entry
	}
	return entries
}

func decide(p auth.Principal, view snapshot.View, inputs []Input) (batch, error) {
	now := time.Now()
	if err := view.Admit(p, now); err != nil {
		return nil, err
	}
	items := make(batch, len(inputs))
	for i := range inputs {
		var err error
		if items[i], err = decideOne(p, view, &inputs[i], now); err != nil {
			if refusal, ok := errors.AsType[*fault.Error](err); ok && len(inputs) > 1 {
				err = refusal.Code.New("input[%d]: %s", i, refusal.Message)
			}
			return nil, err
		}
	}
	return items, nil
}

func decideOne(p auth.Principal, view snapshot.View, in *Input, now time.Time) (*item, error) {
	if err := in.validate(); err != nil {
		return nil, err
	}
	caller, err := callerOf(p, view, in.CallerID)
	if err != nil {
		return nil, err
	}
	if caller.ProjectID != "" && in.ProjectID != "" && in.ProjectID != caller.ProjectID {
		return nil, fault.Forbidden.New("this caller is bound to project %q, and cannot act in another", caller.ProjectID)
	}
	it := &item{in: in, caller: caller, action: models.Action{
		CallerID: caller.ID, UserID: caller.OwnerUserID, PermissionType: in.PermissionType, Resource: in.Resource, Access: in.Access,
		Tool: in.Tool, Cwd: in.Cwd, ProjectID: cmp.Or(caller.ProjectID, in.ProjectID), ConversationID: in.ConversationID, RunID: in.RunID,
	}}
	if it.subject, err = view.Case(it.action, in.Confinement, now); err != nil {
		return nil, err
	}
	it.decision, it.ruleIDs, err = it.subject.Decide()
	return it, err
}

func callerOf(p auth.Principal, view snapshot.View, named string) (*models.Caller, error) {
	id := cmp.Or(named, p.CallerID)
	switch {
	case id == "":
		return nil, fault.InvalidInput.New("with a user's token, name one of your callers in callerId")
	case p.IsCaller() && id != p.CallerID:
		return nil, fault.Forbidden.New("a caller's token checks only for itself; leave callerId out")
	case view.User.Callers[id] == nil:
		return nil, unknownCallerError(id)
	case view.User.Callers[id].Hosted() && !p.IsCaller():
		// It is a curator whatever its owner may make, and only a run confines it.
		return nil, fault.Forbidden.New("caller %q is hosted, and acts only in a run; register a caller for an agent that runs elsewhere", id)
	}
	return view.User.Callers[id], nil
}

// unknownCallerError is a caller that the snapshot lacks. Only the database knows why.
type unknownCallerError string

func (e unknownCallerError) Error() string { return fmt.Sprintf("unknown caller %q", string(e)) }

func (g *Gate) explainRefusal(ctx context.Context, p auth.Principal, err error) error {
	id, ok := errors.AsType[unknownCallerError](err)
	if !ok {
		return err
	}
	caller, err := postgres.ByID[models.Caller](g.DB.WithContext(ctx), "caller", string(id))
	switch {
	case err != nil:
		return err
	case caller.OwnerUserID != p.UserID && (!p.IsAdmin() || caller.RevokedAt == nil):
		return fault.Forbidden.New("caller %q is another user's; name one of your own", caller.ID)
	}
	return fault.NotFound.New("caller %q is revoked; register a new one", caller.ID)
}
