package change

import (
	"errors"
	"fmt"
	"time"

	"github.com/gatehouse-agents/gatehouse/models"
)

const eventsPerStatement = 2000

// Event is what Record takes.
type Event struct {
	Action, Target string
	Before, After  any
}

// RecordAll is Record for thousands of events, in order. It knows no idempotency key.
func (tx Tx) RecordAll(events []Event) error {
	rows, now := make([]models.AdminEvent, len(events)), time.Now()
	for i, event := range events {
		before, beforeErr := maskedJSON(event.Before)
		after, afterErr := maskedJSON(event.After)
		if err := errors.Join(beforeErr, afterErr); err != nil {
			return fmt.Errorf("record the admin event %s: %w", event.Action, err)
		}
		rows[i] = models.AdminEvent{Timestamp: now, ActorUserID: tx.ActorUserID, Action: event.Action, Target: event.Target, Before: before, After: after}
	}
	if err := tx.CreateInBatches(rows, eventsPerStatement).Error; err != nil {
		return fmt.Errorf("record the admin events: %w", err)
	}
	return nil
}
