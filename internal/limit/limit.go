// Package limit keeps one caller or user from taking the server from the others.
// It counts in memory, so each replica has limits of its own.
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

// holder is a caller, or a user with their own token.
type holder struct{ userID, callerID string }

func holderOf(p auth.Principal) holder { return holder{p.UserID, p.CallerID} }

// Slots bounds how many of something each holder has open.
type Slots struct {
	max     int
	refusal error

	mu    sync.Mutex
	taken map[holder]int
	total int
}

// NewSlots returns Slots whose refusal is the message, with most in place of its %d.
func NewSlots(most int, message string) *Slots {
	return &Slots{max: most, refusal: fault.Busy(message, most), taken: map[holder]int{}}
}

// Take holds a slot until release is called.
func (s *Slots) Take(p auth.Principal) (release func(), err error) {
	who := holderOf(p)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.taken[who] >= s.max {
		return nil, s.refusal
	}
	s.taken[who]++
	s.total++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.total--
		if s.taken[who]--; s.taken[who] == 0 {
			delete(s.taken, who)
		}
	}, nil
}

// Total counts everyone's slots.
func (s *Slots) Total() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.total
}

const (
	// A call weighs as much as its checks, and at least callWeight. So one holder has 128 calls
	// or two full batches in progress, which is all that another's check can find ahead of it.
	callWeight = 16
	maxActive  = 2048
	maxQueued  = 16 * maxActive
	// maxWait ends a queue that does not move.
	maxWait = 15 * time.Second
)

var errFlooding = fault.Busy("this caller has too many checks in progress; wait for their answers before sending more")

// Checks makes each holder's excess wait in a queue of its own, and bounds its rate. The zero value has no rate limit.
type Checks struct {
	// PerSecond is also the size of a burst.
	PerSecond int

	shares sync.Map // holder -> *share
}

type share struct {
	active *semaphore.Weighted
	// load is the weight of the calls in progress and in the queue.
	load atomic.Int64

	mu sync.Mutex
	// paidUntil is when the checks so far would have ended, had they come at the steady rate.
	paidUntil time.Time
}

// Turn is the right to run some checks.
type Turn struct {
	share  *share
	weight int64
}

// Enter waits for p's turn to run count checks. The turn must be ended.
func (c *Checks) Enter(ctx context.Context, p auth.Principal, count int) (Turn, error) {
	found, ok := c.shares.Load(holderOf(p))
	if !ok {
		found, _ = c.shares.LoadOrStore(holderOf(p), &share{active: semaphore.NewWeighted(maxActive)})
	}
	turn := Turn{found.(*share), min(max(int64(count), callWeight), maxActive)}
	if c.PerSecond > 0 && !turn.share.pay(count, c.PerSecond) {
		return Turn{}, fault.Busy("a caller can make %d checks a second; slow down", c.PerSecond)
	}
	if turn.share.load.Add(turn.weight) <= maxQueued && turn.wait(ctx) {
		return turn, nil
	}
	turn.share.load.Add(-turn.weight)
	if ctx.Err() != nil {
		return Turn{}, ctx.Err()
	}
	return Turn{}, errFlooding
}

func (t Turn) wait(ctx context.Context) bool {
	if t.share.active.TryAcquire(t.weight) {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, maxWait)
	defer cancel()
	return t.share.active.Acquire(ctx, t.weight) == nil
}

// End lets the holder's next call in.
func (t Turn) End() {
	t.share.active.Release(t.weight)
	t.share.load.Add(-t.weight)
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
