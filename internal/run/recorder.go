package run

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/models"
)

const (
	maxEventBytes = 16 << 20
	maxEvents     = 200_000
	maxTextEvent  = 32 << 10
	// flushPause lets pieces of text gather into one row. The first is stored at once.
	flushPause = 30 * time.Millisecond
)

// appendEvents numbers events under the run's row lock, so that they commit in order.
func appendEvents(tx *gorm.DB, runID string, events ...*models.RunEvent) error {
	if len(events) == 0 {
		return nil
	}
	var last int64
	err := tx.Raw("UPDATE runs SET events = events + ? WHERE id = ? AND status IN ('QUEUED', 'RUNNING') RETURNING events", len(events), runID).Row().Scan(&last)
	if errors.Is(err, sql.ErrNoRows) {
		return errWorkerLost
	}
	if err != nil {
		return err
	}
	for i, event := range events {
		event.RunID, event.Number, event.Timestamp = runID, last-int64(len(events)-1-i), tx.NowFunc()
	}
	if err := tx.Omit(clause.Associations).CreateInBatches(events, 1000).Error; err != nil {
		return err
	}
	return postgres.Notify(tx, channel, runTopic+runID)
}

// recorder stores a run's events in batches, and never holds the agent up.
type recorder struct {
	wake    postgres.Alarm
	closing chan struct{}
	storing sync.WaitGroup
	halt    context.CancelCauseFunc
	// calls holds what was last said of each tool call. Only observe touches it.
	calls map[string]models.RunToolCall

	mu      sync.Mutex
	waiting []*models.RunEvent
	// text gathers the pieces of one TEXT or THOUGHT event, which follows waiting.
	text         strings.Builder
	textKind     models.RunEventKind
	bytes, count int
	paragraphs   paragraphs
	asks         map[string]bool
}

func newRecorder(ctx context.Context, db *postgres.DB, runID string, halt context.CancelCauseFunc) *recorder {
	r := &recorder{wake: postgres.NewAlarm(), closing: make(chan struct{}), halt: halt, calls: map[string]models.RunToolCall{}, asks: map[string]bool{}}
	r.storing.Go(func() {
		for waitFor(r.wake, r.closing) {
			if err := r.store(ctx, db, runID); err != nil {
				slog.WarnContext(ctx, "could not store a run's events", "run", runID, "error", err)
				halt(errNotStored)
			}
			waitFor(time.After(flushPause), r.closing)
		}
	})
	return r
}

func waitFor[T any](signal <-chan T, closing <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	case <-closing:
		return false
	}
}

func (r *recorder) store(ctx context.Context, db *postgres.DB, runID string) error {
	events := r.take()
	if len(events) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, lease)
	defer cancel()
	return db.WithContext(ctx).Transaction(func(tx *gorm.DB) error { return appendEvents(tx, runID, events...) })
}

// close returns the events that are not stored yet.
func (r *recorder) close() []*models.RunEvent {
	close(r.closing)
	r.storing.Wait()
	return r.take()
}

func (r *recorder) take() (events []*models.RunEvent) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.sealText()
	events, r.waiting = r.waiting, nil
	return events
}

func (r *recorder) sealText() {
	if r.text.Len() > 0 {
		r.waiting = append(r.waiting, &models.RunEvent{Kind: r.textKind, Text: new(r.text.String())})
		r.text.Reset()
		r.count++
	}
}

// admit counts bytes, and reports false once the run has sent too much.
func (r *recorder) admit(bytes int) bool {
	if r.bytes += bytes; r.bytes > maxEventBytes || r.count > maxEvents {
		r.halt(errTooMuch)
		return false
	}
	r.wake.Ring("")
	return true
}

func (r *recorder) add(event *models.RunEvent) {
	bytes := 0
	if call := event.ToolCall; call != nil {
		bytes = len(call.ID) + len(call.Title)
	}
	if question := event.Question; question != nil {
		bytes = len(question.Text)
		for _, option := range question.Options {
			bytes += len(option.ID) + len(option.Label)
		}
	}
	if event.Notice != nil {
		bytes = 2 * len(*event.Text) // Its fields say the same again.
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if event.Kind == models.EventAsk {
		r.asks[*event.RequestID] = true
	}
	if event.Question != nil || event.Notice != nil && event.Notice.Kind == models.NoticeModelRetrying {
		r.paragraphs.interrupt()
	}
	if r.admit(bytes) {
		r.sealText()
		r.waiting = append(r.waiting, event)
		r.count++
	}
}

// showed reports whether the run has an ASK event for a request.
func (r *recorder) showed(requestID string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.asks[requestID]
}

func (r *recorder) addText(kind models.RunEventKind, piece string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if kind == models.EventText {
		piece = r.paragraphs.next(piece)
	}
	if r.admit(len(piece)) {
		if kind != r.textKind || r.text.Len() >= maxTextEvent {
			r.sealText()
		}
		r.textKind = kind
		r.text.WriteString(piece)
	}
}

var toolCallStatuses = map[string]models.ToolCallStatus{
	"pending": models.ToolCallPending, "in_progress": models.ToolCallRunning, "completed": models.ToolCallCompleted, "failed": models.ToolCallFailed,
}

func hasEnded(call models.RunToolCall) bool {
	return call.Status == models.ToolCallCompleted || call.Status == models.ToolCallFailed
}

// observe takes the agent's events, which come one at a time.
func (r *recorder) observe(event agent.Event) {
	switch event.Kind {
	case agent.EventText:
		r.addText(models.EventText, event.Text)
	case agent.EventThought:
		r.addText(models.EventThought, event.Text)
	case agent.EventToolsLeftOut:
		r.notice(models.RunNotice{Kind: models.NoticeToolsLeftOut, Reason: &event.Text})
	case agent.EventToolCall:
		known := r.calls[event.Tool.ID]
		call := models.RunToolCall{
			ID: cmp.Or(event.Tool.ID, "unnamed"), Title: cmp.Or(event.Tool.Title, known.Title),
			Status: cmp.Or(toolCallStatuses[event.Tool.Status], known.Status, models.ToolCallPending),
		}
		// Late news of a call may come in the middle of a word. Some models give every call one id.
		if known.ID == "" || hasEnded(known) && !hasEnded(call) {
			r.mu.Lock()
			r.paragraphs.interrupt()
			r.mu.Unlock()
		}
		if call != known {
			r.calls[event.Tool.ID] = call
			r.add(&models.RunEvent{Kind: models.EventToolCall, ToolCall: &call})
		}
	}
}
