package run

import (
	"context"
	"strconv"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/models"
)

const readBatch = 100

// SubscribeEvents sends a run's events after the cursor, and returns after the last.
func (s *Service) SubscribeEvents(ctx context.Context, p auth.Principal, runID, after string, send func(*models.RunEvent)) (err error) {
	defer fault.While("follow a run's events", &err)
	run, err := s.own(ctx, p, runID)
	if err != nil {
		return err
	}
	last, err := parseCursor(after, run.Events)
	if hasAll := run.Status.Ended() && last == run.Events; err != nil || hasAll {
		return err
	}
	db := s.db.WithContext(ctx)
	return follow(ctx, s, p, runTopic+runID, func() (events []*models.RunEvent, err error) {
		err = db.Preload("Request.Caller.Owner").Order("number").Limit(readBatch).Find(&events, "run_id = ? AND number > ?", runID, last).Error
		if n := len(events); err == nil && n > 0 && events[n-1].Kind == models.EventEnded {
			err = db.Take(&events[n-1].Receipt, "run_id = ?", runID).Error
		}
		return events, err
	}, func(event *models.RunEvent) bool {
		send(event)
		last = event.Number
		return event.Kind != models.EventEnded
	})
}

// SubscribeReceipts sends p's receipts after the cursor, or with none, those still to come.
func (s *Service) SubscribeReceipts(ctx context.Context, p auth.Principal, after *string, send func(*models.RunReceipt)) (err error) {
	defer fault.While("follow receipts", &err)
	if err := p.RequireWriter(); err != nil {
		return err
	}
	var last int64
	db := s.db.WithContext(ctx)
	err = db.Raw("SELECT receipts FROM run_clocks WHERE user_id = ?", p.UserID).Scan(&last).Error
	if err == nil && after != nil {
		last, err = parseCursor(*after, last)
	}
	if err != nil {
		return err
	}
	return follow(ctx, s, p, userTopic+p.UserID, func() (receipts []*models.RunReceipt, err error) {
		err = db.Order("number").Limit(readBatch).Find(&receipts, "user_id = ? AND number > ?", p.UserID, last).Error
		return receipts, err
	}, func(receipt *models.RunReceipt) bool {
		send(receipt)
		last = receipt.Number
		return true
	})
}

// follow reads whenever there may be news, and sends each row while p's token holds and send returns true.
func follow[T any](ctx context.Context, s *Service, p auth.Principal, topic string, read func() ([]T, error), send func(T) bool) error {
	news, leave := s.hub.join(topic)
	defer leave()
	for news.Ring(""); waitFor(news, ctx.Done()); {
		rows, err := read()
		if err != nil {
			return err
		}
		for _, row := range rows {
			if _, err := s.needs.Gate.Snapshots.Confirm(ctx, p); err != nil || !send(row) {
				return err
			}
		}
		if len(rows) == readBatch {
			news.Ring("")
		}
	}
	return nil
}

func parseCursor(cursor string, latest int64) (int64, error) {
	if cursor == "" {
		return 0, nil
	}
	number, err := strconv.ParseInt(cursor, 10, 64)
	if err != nil || number < 0 || number > latest {
		return 0, fault.InvalidInput.New(`after is not a cursor of this subscription; pass the last one that you received, or "" for the start`)
	}
	return number, nil
}
