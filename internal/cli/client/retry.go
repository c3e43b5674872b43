package client

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

const (
	firstPause   = 100 * time.Millisecond
	longestPause = 2 * time.Second
)

// Passing reports whether err may go away by itself, as when the server or its database restarts.
func Passing(err error) bool {
	code := fault.CodeOf(err)
	return code == fault.Unavailable || code == fault.Internal
}

// Retry calls try until it ends in anything but a passing failure, or ctx ends. It returns try's last error.
func Retry(ctx context.Context, try func() error) error {
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		if err := try(); !Passing(err) || !Pause(ctx, pause/2+rand.N(pause/2)) { //nolint:gosec // It only spreads clients out.
			return err
		}
	}
}

// Pause waits, and reports whether ctx still lasts.
func Pause(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
	return ctx.Err() == nil
}

// DoWithin is Do with a time limit.
func (c *Client) DoWithin(ctx context.Context, limit time.Duration, query string, vars Vars, out any) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return c.Do(ctx, query, vars, out)
}
