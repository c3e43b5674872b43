package gate

import (
	"cmp"
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/gate/audit"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/models"
)

// maxReport bounds the bytes of resources in a report. No check holds more.
const maxReport = 1 << 20

// Report records that a tool call ran. It has a check's limits, and no decision ever reads it.
func (g *Gate) Report(ctx context.Context, p auth.Principal, in models.ToolCallReportInput) (_ *models.ToolCallReport, err error) {
	defer fault.While("record a report", &err)
	if !p.IsCaller() {
		if err := p.RequireWriter(); err != nil {
			return nil, err
		}
	}
	if err := validateReport(in); err != nil {
		return nil, err
	}
	turn, err := g.enter(ctx, p, Input{Action: in.Actions[0], Also: in.Actions[1:]})
	if err != nil {
		return nil, err
	}
	defer turn.End()
	turn.Compute(func() {
		for i := 0; i < len(in.Actions) && err == nil; i++ {
			err = about("actions", i, snapshot.Refusal(in.Actions[i].CheckArguments()))
		}
	})
	if err != nil {
		return nil, err
	}
	var entry *models.AuditEntry
	err = turn.Ask(ctx, func() error {
		// The user's row makes reports take turns, on every replica.
		return g.Snapshots.Locked(ctx, p.UserID, func(tx *gorm.DB, view snapshot.View) error {
			now := time.Now()
			if err := view.Admit(p, now); err != nil {
				return err
			}
			caller, err := callerOf(p, view, in.CallerID)
			if err != nil {
				return err
			}
			if entry = reportEntry(in, caller, now); in.LocalServers {
				asLocal(&entry.Check, view.Global)
			}
			entry, err = audit.Record(tx, entry)
			return err
		})
	})
	if err != nil {
		return nil, g.explainRefusal(ctx, p, err)
	}
	return &models.ToolCallReport{AuditID: entry.ID, Ran: entry.Ran}, nil
}

func reportEntry(in models.ToolCallReportInput, caller *models.Caller, now time.Time) *models.AuditEntry {
	entry := &models.AuditEntry{Timestamp: now, CallID: in.CallID, Ran: models.Ran{Outcome: &in.Outcome}, Check: models.Check{
		Action: in.Actions[0], Also: slices.Clone(in.Actions[1:]),
		CallerID: caller.ID, UserID: caller.OwnerUserID, ProjectID: caller.ProjectID, ConversationID: in.ConversationID,
	}}
	if in.IdempotencyKey != "" {
		entry.ReportKey = &in.IdempotencyKey
	}
	return entry
}

func validateReport(in models.ToolCallReportInput) error {
	if len(in.Actions) == 0 {
		return fault.InvalidInput.New("actions is empty; say what the call did, as in its check")
	}
	err := cmp.Or(
		input.Batch("actions", len(in.Actions)),
		input.Text("callerId", in.CallerID, input.MaxName),
		input.Text("conversationId", in.ConversationID, input.MaxName),
		input.Text("callId", in.CallID, input.MaxName),
		input.Text("idempotencyKey", in.IdempotencyKey, input.MaxName),
	)
	size := 0
	for i, a := range in.Actions {
		size, err = size+len(a.Resource), cmp.Or(err, about("actions", i, validateAction(a)))
	}
	if size > maxReport {
		return fault.LimitExceeded.New("the resources in actions have %d bytes; the limit is %d", size, maxReport)
	}
	return err
}
