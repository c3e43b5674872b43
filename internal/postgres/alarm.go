package postgres

import (
	"context"
	"log/slog"
	"time"
)

// Alarm turns notifications, which may be lost, into looks at the database, which lose nothing.
type Alarm chan struct{}

// NewAlarm returns an Alarm that is not ringing.
func NewAlarm() Alarm { return make(Alarm, 1) }

// Ring asks for a look, without blocking. It suits Listener.Handle.
func (a Alarm) Ring(string) {
	select {
	case a <- struct{}{}:
	default:
	}
}

// Loop calls look after each Ring and at every interval, until ctx ends. It logs
// the first of a row of failures as a failure to do what. A nil Alarm only polls.
func (a Alarm) Loop(ctx context.Context, interval time.Duration, what string, look func(context.Context) error) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for failing := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-a:
		case <-ticker.C:
		}
		err := look(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			slog.WarnContext(ctx, "could not "+what+"; trying again", "error", err)
		}
		failing = err != nil
	}
}

// Every is Loop with nothing to ring it.
func Every(ctx context.Context, interval time.Duration, what string, look func(context.Context) error) {
	Alarm(nil).Loop(ctx, interval, what, look)
}
