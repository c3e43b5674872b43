package run

import (
	"cmp"
	"context"
	"errors"
	"log/slog"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/redact"
	"github.com/gatehouse-agents/gatehouse/models"
)

// stop is a reason to end a run, in the words of its receipt.
type stop struct {
	status models.RunStatus
	cause  string
}

func (s *stop) Error() string { return s.cause }

var (
	errCancelled     = &stop{models.RunCancelled, "The user cancelled the run."}
	errTimedOut      = &stop{models.RunTimedOut, "The run reached its time limit. Ask for less at a time, or have --run-timeout raised."}
	errNeverStarted  = &stop{models.RunTimedOut, "No worker took the run within its time limit. Try again; if it recurs, the server needs more workers."}
	errWorkerLost    = &stop{models.RunInterrupted, "The run's worker crashed or lost the database. The run was not retried; check what it did, then start it again."}
	errWorkerStopped = &stop{models.RunInterrupted, "The run's worker was shut down. The run was not retried; check what it did, then start it again."}
	errTooMuch       = &stop{models.RunFailed, "The agent sent more than a run can hold: 16 MiB or 200,000 events."}
	errNotStored     = &stop{models.RunFailed, "The server could not store the run's events. Its log has the details."}
)

// withdrawn stops a run that has lost a right, for the reason that a new run would be refused.
func withdrawn(refusal string) *stop {
	return &stop{models.RunCancelled, "The run was stopped: " + refusal + "."}
}

// ending is all that the end of a run writes.
type ending struct {
	models.RunEnding
	events    []*models.RunEvent
	sessionID string
}

func endedBy(reason *stop) ending {
	return ending{RunEnding: models.RunEnding{Status: reason.status, Error: &reason.cause}}
}

// stopOf turns any error into words that are safe to show.
func stopOf(ctx context.Context, runID string, err error) *stop {
	if reason, ok := errors.AsType[*stop](err); ok {
		return reason
	}
	slog.WarnContext(ctx, "a run failed", "run", runID, "error", redact.Secrets(err.Error()))
	return &stop{models.RunFailed, redact.Secrets(agent.Explain(err))}
}

// end writes the receipt, if the run still has this status. It needs the user's run clock.
func (s *Service) end(tx *gorm.DB, runID string, from models.RunStatus, how ending) error {
	run, err := lockRun(tx, runID)
	if err != nil || run.Status != from {
		return err
	}

	if run.CancelRequested { // whatever the agent made of its cancelled asks
		how.Status, how.Error = errCancelled.status, &errCancelled.cause
	}
	receipt := &models.RunReceipt{
		RunID: run.ID, RunTerms: run.RunTerms, RunEnding: how.RunEnding, QueuedAt: run.CreatedAt, StartedAt: run.StartedAt, EndedAt: tx.NowFunc(),
	}
	receipt.FilesChangedComplete = receipt.FilesChangedComplete || run.StartedAt == nil
	if err := tx.Raw("UPDATE run_clocks SET receipts = receipts + 1 WHERE user_id = ? RETURNING receipts", run.UserID).Scan(&receipt.Number).Error; err != nil {
		return err
	}
	if err := cmp.Or(tx.Create(receipt).Error, closeEvents(tx, run.ID, how.events)); err != nil {
		return err
	}
	if err := tx.Exec("UPDATE runs SET status = ?, pages = NULL, output = ("+outputSQL+") WHERE id = ?", how.Status, run.ID, run.ID).Error; err != nil {
		return err
	}
	if how.sessionID != "" {
		if err := tx.Exec("UPDATE conversations SET session_id = ?, session_memory = ? WHERE id = ?", how.sessionID, run.MemoryPolicy.Enabled, run.ConversationID).Error; err != nil {
			return err
		}
	}
	err = cmp.Or(s.offerWaiting(tx, run.UserID), postgres.Notify(tx, channel, userTopic+run.UserID), cancelAsks(tx, run, "its run ended"))
	if err != nil || s.OnReceipt == nil {
		return err
	}
	return s.OnReceipt(tx, receipt)
}

func lockRun(tx *gorm.DB, id string) (*models.Run, error) {
	return postgres.ByID[models.Run](withoutTexts(tx).Clauses(clause.Locking{Strength: "NO KEY UPDATE"}), "run", id)
}

func cancelAsks(tx *gorm.DB, run *models.Run, why string) error {
	return approval.CancelAll(tx, models.Check{UserID: run.UserID, CallerID: run.CallerID, RunID: run.ID}, why)
}

// closeEvents adds the last events, the end of each ask that was still open, and ENDED.
func closeEvents(tx *gorm.DB, runID string, last []*models.RunEvent) error {
	if err := appendEvents(tx, runID, last...); err != nil {
		return err
	}
	var open []string
	err := tx.Raw("SELECT request_id FROM run_events WHERE run_id = ? AND kind = 'ASK' GROUP BY 1 HAVING count(*) = 1 ORDER BY 1", runID).Scan(&open).Error
	if err != nil {
		return err
	}
	var events []*models.RunEvent
	for _, id := range open {
		events = append(events, &models.RunEvent{Kind: models.EventAsk, RequestID: &id})
	}
	return appendEvents(tx, runID, append(events, &models.RunEvent{Kind: models.EventEnded})...)
}

// Cancel ends a queued run. Of one that has started it cancels the asks, and tells the worker, which writes the receipt.
func (s *Service) Cancel(ctx context.Context, p auth.Principal, id string) (_ *models.Run, err error) {
	defer fault.While("cancel a run", &err)
	if _, err := s.own(ctx, p, id); err != nil {
		return nil, err
	}
	err = s.locked(ctx, p.UserID, func(tx *gorm.DB) error {
		run, err := lockRun(tx, id)
		switch {
		case err != nil || run.Status.Ended():
			return err
		case run.Status == models.RunQueued:
			return s.end(tx, id, run.Status, endedBy(errCancelled))
		}
		return cmp.Or(
			tx.Model(run).UpdateColumn("cancel_requested", true).Error,
			cancelAsks(tx, run, "its run was cancelled"), postgres.Notify(tx, channel, stopTopic+id),
		)
	})
	if err != nil {
		return nil, err
	}
	return s.Get(ctx, p, id)
}
