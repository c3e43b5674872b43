package limit

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

const (
	// A call weighs as much as its checks, and at least callWeight. So one holder has 128 calls
	// or two full batches in progress, which is all that another's check can find ahead of it.
	callWeight = 16
	maxActive  = 2048
	maxQueued  = 16 * maxActive

	// A lookup has a connection to itself, so a holder has four in progress.
	lookupWeight     = maxActive / 4
	maxQueuedLookups = 4096 * lookupWeight

	maxWait = 15 * time.Second
)

var (
	errFlooding = fault.Busy("this token has too many calls in progress; wait for their answers before sending more")
	errStuck    = fault.Unavailable.New("this token's earlier calls are still waiting for the database; try again")
)

// Checks makes each holder's excess wait in a queue of its own, and bounds its rate. The zero value has no rate limit.
type Checks struct {
	// PerSecond is also the size of a burst.
	PerSecond int

	shares shares
}

// Enter waits for p's turn to run count checks. The turn must be ended.
func (c *Checks) Enter(ctx context.Context, p auth.Principal, count int) (Turn, error) {
	own := c.shares.of(p)
	if c.PerSecond > 0 && !own.pay(count, c.PerSecond) {
		return Turn{}, fault.Busy("a caller can make %d checks a second; slow down", c.PerSecond)
	}
	return own.enter(ctx, min(max(int64(count), callWeight), maxActive), maxQueued)
}

// Lookups paces the lookup of a token that starts every call but a check, so that
// a flood of such calls waits in its own queue and not in the connection pool's.
type Lookups struct{ shares shares }

// Enter waits for p's turn, which must be ended.
func (l *Lookups) Enter(ctx context.Context, p auth.Principal) (Turn, error) {
	return l.shares.of(p).enter(ctx, lookupWeight, maxQueuedLookups)
}

type shares struct{ byHolder sync.Map }

func (s *shares) of(p auth.Principal) *share {
	found, ok := s.byHolder.Load(holderOf(p))
	if !ok {
		found, _ = s.byHolder.LoadOrStore(holderOf(p), &share{active: semaphore.NewWeighted(maxActive)})
	}
	return found.(*share)
}

type share struct {
	active *semaphore.Weighted
	// load is the weight of the calls in progress and in the queue.
	load atomic.Int64

	mu sync.Mutex
	// paidUntil is when the checks so far would have ended, had they come at the steady rate.
	paidUntil time.Time
}

// Turn is the right to go ahead.
type Turn struct {
	share  *share
	weight int64
}

// End lets the holder's next call in.
func (t Turn) End() {
	t.share.active.Release(t.weight)
	t.share.load.Add(-t.weight)
}

func (s *share) enter(ctx context.Context, weight, maxLoad int64) (Turn, error) {
	err := errFlooding
	if s.load.Add(weight) <= maxLoad {
		if err = s.wait(ctx, weight); err == nil {
			return Turn{s, weight}, nil
		}
	}
	s.load.Add(-weight)
	return Turn{}, err
}

func (s *share) wait(ctx context.Context, weight int64) error {
	if s.active.TryAcquire(weight) {
		return nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, maxWait, errStuck)
	defer cancel()
	if s.active.Acquire(ctx, weight) != nil {
		return context.Cause(ctx)
	}
	return nil
}

// pay lets a batch run into debt, since one larger than the burst could otherwise never pass.
func (s *share) pay(count, perSecond int) bool {
	now, each := time.Now(), time.Second/time.Duration(perSecond)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.paidUntil.Before(now) {
		s.paidUntil = now
	}
	if s.paidUntil.Sub(now)+each > time.Second {
		return false
	}
	s.paidUntil = s.paidUntil.Add(time.Duration(count) * each)
	return true
}
