package limit

import (
	"maps"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/gatehouse-agents/gatehouse/auth"
)

// keptShares is how many shares are kept before the idle ones are dropped.
const keptShares = 4096

type shares struct {
	mu       sync.Mutex
	byHolder map[holder]*share
	// sweepAt is twice the shares that outlived the last sweep, so that sweeps stay rare.
	sweepAt int
}

type share struct {
	active *semaphore.Weighted
	// computing has a place for each core that the holder may keep busy.
	computing chan struct{}
	// asking is held by the one call that may wait for its user's row.
	asking *semaphore.Weighted
	// load counts the checks of the calls in progress and in the queue.
	load atomic.Int64
	rate *rate.Limiter
}

// join adds to the load of p's share, which is kept until that is taken off again.
func (s *shares) join(p auth.Principal, load int64, perSecond int) (own *share, total int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if own = s.byHolder[holderOf(p)]; own == nil {
		s.makeRoom()
		own = &share{
			active: semaphore.NewWeighted(maxActive), asking: semaphore.NewWeighted(1),
			computing: make(chan struct{}, max(runtime.GOMAXPROCS(0)/2, 1)), rate: rate.NewLimiter(rate.Limit(perSecond), perSecond),
		}
		s.byHolder[holderOf(p)] = own
	}
	return own, own.load.Add(load)
}

func (s *shares) makeRoom() {
	if s.byHolder == nil {
		s.byHolder = map[holder]*share{}
	}
	if len(s.byHolder) >= max(s.sweepAt, keptShares) {
		maps.DeleteFunc(s.byHolder, func(_ holder, own *share) bool { return own.idle() })
		s.sweepAt = 2 * len(s.byHolder)
	}
}

// idle reports whether a new share would be the same.
func (s *share) idle() bool { return s.load.Load() == 0 && s.rate.Tokens() >= float64(s.rate.Burst()) }

// pay lets a batch run into debt, since one larger than the burst could otherwise never pass.
func (s *share) pay(count int) bool {
	if !s.rate.Allow() {
		return false
	}
	for owed := count - 1; owed > 0; owed -= s.rate.Burst() {
		s.rate.ReserveN(time.Now(), min(owed, s.rate.Burst()))
	}
	return true
}
