// Package audit writes and reads the record of decisions and of changed settings.
package audit

import (
	"context"
	"slices"
	"sync"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const (
	queueLength   = 1024
	minGroupCalls = 16
	maxGroupRows  = 1000
)

// Writer lets concurrent checks share commits. There is no timer: a group is
// made of what arrived while the last one was being written.
type Writer struct {
	db      *postgres.DB
	queue   chan *submission
	stopped chan struct{}
}

type submission struct {
	abandoned <-chan struct{}
	versions  snapshot.Versions
	entries   []*models.AuditEntry
	done      chan error
}

// NewWriter returns a Writer, which writes while Run runs.
func NewWriter(db *postgres.DB) *Writer {
	return &Writer{db: db, queue: make(chan *submission, queueLength), stopped: make(chan struct{})}
}

// Write makes entries durable, all or none, and sets their ids. If the versions
// that they were decided at are no longer the database's, it writes nothing and
// returns snapshot.ErrStale.
func (w *Writer) Write(ctx context.Context, versions snapshot.Versions, entries []*models.AuditEntry) error {
	maskAll(entries)
	s := &submission{abandoned: ctx.Done(), versions: versions, entries: entries, done: make(chan error, 1)}
	for queue := w.queue; ; queue = nil {
		select {
		case queue <- s:
		case err := <-s.done:
			return err
		case <-ctx.Done():
			return ctx.Err()
		case <-w.stopped:
			return fault.Unavailable.New("the server is stopping; try again")
		}
	}
}

// Run writes until ctx ends.
func (w *Writer) Run(ctx context.Context) {
	defer close(w.stopped)
	// A second connection helps only with a backlog. Otherwise it makes groups smaller, and each commit costs much the same.
	var helping sync.WaitGroup
	defer helping.Wait()
	backlog := make(chan []*submission)
	defer close(backlog)
	helping.Go(func() {
		helper := &lane{db: w.db}
		for group := range backlog {
			helper.commit(ctx, group)
		}
	})
	for own, released := (&lane{db: w.db}), 0; ; {
		select {
		case first := <-w.queue:
			// Half of the calls in flight commit while the other half are being answered, so neither side stands idle.
			group, full := w.gather(first, max(minGroupCalls, (released+1+len(w.queue))/2))
			released = len(group)
			if !full || !handOver(backlog, group) {
				own.commit(ctx, group)
			}
		case <-ctx.Done():
			return
		}
	}
}

func handOver(to chan<- []*submission, group []*submission) bool {
	select {
	case to <- group:
		return true
	default:
		return false
	}
}

func (w *Writer) gather(next *submission, maxCalls int) (group []*submission, full bool) {
	for rows := 0; ; {
		select {
		case <-next.abandoned:
		default:
			// Behind a database that hangs, each group in the queue would otherwise wait out all those before it.
			if time.Since(next.entries[0].Timestamp) > postgres.Timeout {
				next.done <- unwritten(context.DeadlineExceeded)
				break
			}
			group, rows = append(group, next), rows+len(next.entries)
		}
		if rows >= maxGroupRows || len(group) >= maxCalls {
			return group, rows >= maxGroupRows
		}
		select {
		case next = <-w.queue:
		default:
			return group, false
		}
	}
}

// Append writes entries as part of tx, and sets their ids.
func Append(tx *gorm.DB, entries ...*models.AuditEntry) error {
	maskAll(entries)
	return create(tx, entries...)
}

// AppendLater is Append for a request's further entry. It takes the masked arguments
// from an earlier one, since masking a megabyte again would hold up all other requests.
func AppendLater(tx *gorm.DB, entry *models.AuditEntry) error {
	if !slices.ContainsFunc(entry.Actions(), func(a policy.Action) bool { return a.Arguments != "" }) {
		return Append(tx, entry)
	}
	var earlier models.AuditEntry
	found := tx.Select("arguments", "also").Where("request_id <> '' AND request_id = ?", entry.RequestID).Where(isNoReport).
		Order(`request_id, "timestamp"`).Limit(1).Find(&earlier)
	if found.Error != nil {
		return unwritten(found.Error)
	}
	if found.RowsAffected == 0 { // Retention has removed it.
		return Append(tx, entry)
	}
	entry.Arguments, entry.Also = "", nil
	maskAll([]*models.AuditEntry{entry})
	entry.Arguments, entry.Also = earlier.Arguments, earlier.Also
	return create(tx, entry)
}

// create takes entries whose actions are masked.
func create(tx *gorm.DB, entries ...*models.AuditEntry) error {
	for _, entry := range entries {
		entry.Rule = masked(entry.Rule)
	}
	if err := tx.Omit(clause.Associations).Create(entries).Error; err != nil {
		return unwritten(err)
	}
	return nil
}

func unwritten(cause error) error {
	return fault.Unavailable.Wrap(cause, "the audit log cannot be written, so nothing was decided; try again")
}
