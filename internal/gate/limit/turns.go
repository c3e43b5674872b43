package limit

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// MaxText bounds the bytes of text that one call gives the server to decide. A body's
// limit does not, since a variable or an AuthZEN default repeats a text for a few bytes.
const MaxText = 4 << 20

const (
	// A call weighs as much as its checks or its text, and at least callWeight. So one holder has 128 calls,
	// two full batches or one longest command line in progress, which is all that another's check can find ahead of it.
	callWeight     = 16
	bytesPerWeight = 64
	maxActive      = 2048
	maxQueued      = 16 * maxActive

	// A lookup has a connection to itself, so a holder has four in progress.
	lookupWeight     = maxActive / 4
	maxQueuedLookups = 4096 * lookupWeight

	maxWait = 15 * time.Second
)

var (
	errFlooding = fault.Busy("this token has too many calls in progress; wait for their answers before sending more")
	errStuck    = fault.Unavailable.New("this token's earlier calls are still in progress; try again")
)

// Checks makes each holder's excess wait in a queue of its own, and bounds its rate. The zero value has no rate limit.
type Checks struct {
	// PerSecond is also the size of a burst.
	PerSecond int

	shares shares
}

// Enter waits for p's turn to run count checks, which hold size bytes of text. The turn must be ended.
func (c *Checks) Enter(ctx context.Context, p auth.Principal, count, size int) (Turn, error) {
	// The queue does not weigh text: a refused call would only be sent and read again.
	load := min(max(int64(count), callWeight), maxActive)
	own, total := c.shares.join(p, load, c.PerSecond)
	if c.PerSecond > 0 && !own.pay(count) {
		own.load.Add(-load)
		return Turn{}, fault.Busy("a caller can make %d checks a second; slow down", c.PerSecond)
	}
	weight := min(max(load, int64(size/bytesPerWeight)), maxActive)
	return Turn{own, load, weight}.begin(ctx, total <= maxQueued)
}

// Lookups paces the lookup of a token that starts every call but a check, so that
// a flood of such calls waits in its own queue and not in the connection pool's.
type Lookups struct{ shares shares }

// Enter waits for p's turn, which must be ended.
func (l *Lookups) Enter(ctx context.Context, p auth.Principal) (Turn, error) {
	own, total := l.shares.join(p, lookupWeight, 0)
	return Turn{own, lookupWeight, lookupWeight}.begin(ctx, total <= maxQueuedLookups)
}

// Turn is the right to go ahead.
type Turn struct {
	share        *share
	load, weight int64
}

// End lets the holder's next call in.
func (t Turn) End() {
	t.share.active.Release(t.weight)
	t.share.load.Add(-t.load)
}

// Compute runs work, which must wait for nothing, so that one holder keeps at most half of the cores busy.
// Size alone would not do: a short line can expand to thousands of words. It may be called after End.
func (t Turn) Compute(work func()) {
	t.share.computing <- struct{}{}
	defer func() { <-t.share.computing }()
	work()
}

// Ask runs one of the holder's asks at a time. A user's asks take turns, and
// another of their callers then finds at most one of this holder's ahead of it.
func (t Turn) Ask(ctx context.Context, ask func() error) error {
	if err := acquire(ctx, t.share.asking, 1); err != nil {
		return err
	}
	defer t.share.asking.Release(1)
	return ask()
}

func (t Turn) begin(ctx context.Context, queueHasRoom bool) (Turn, error) {
	err := errFlooding
	if queueHasRoom {
		if err = acquire(ctx, t.share.active, t.weight); err == nil {
			return t, nil
		}
	}
	t.share.load.Add(-t.load)
	return Turn{}, err
}

func acquire(ctx context.Context, from *semaphore.Weighted, weight int64) error {
	if from.TryAcquire(weight) {
		return nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, maxWait, errStuck)
	defer cancel()
	if from.Acquire(ctx, weight) != nil {
		return context.Cause(ctx)
	}
	return nil
}
