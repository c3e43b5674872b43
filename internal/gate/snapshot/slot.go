package snapshot

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
)

// turnstile is a mutex whose waiters can give up.
type turnstile chan struct{}

func newTurnstile() turnstile { return make(turnstile, 1) }

func (t turnstile) enter(ctx context.Context) error {
	select {
	case t <- struct{}{}:
		return nil
	case <-time.After(postgres.Timeout):
		return fault.Unavailable.New("the database is too slow to answer; try again")
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t turnstile) leave() { <-t }

// slot holds one snapshot, and lets one load run at a time.
type slot[T any] struct {
	held    atomic.Pointer[held[T]]
	loading turnstile
}

type held[T any] struct {
	value   *T
	version int64
	started time.Time
}

func newSlot[T any]() *slot[T] { return &slot[T]{loading: newTurnstile()} }

func (s *slot[T]) peek() *T {
	if held := s.held.Load(); held != nil {
		return held.value
	}
	return nil
}

// get returns a snapshot no older than the version that the database had when asked.
func (s *slot[T]) get(ctx context.Context, version int64, asked time.Time, load func() (*T, int64, error)) (*T, error) {
	// Not "at least that version": a restored database counts from a lower one.
	fresh := func(h *held[T]) bool { return h != nil && (h.version == version || h.started.After(asked)) }
	if held := s.held.Load(); fresh(held) {
		return held.value, nil
	}
	if err := s.loading.enter(ctx); err != nil {
		return nil, err
	}
	defer s.loading.leave()
	if held := s.held.Load(); fresh(held) {
		return held.value, nil
	}
	loaded := &held[T]{started: time.Now()}
	var err error
	if loaded.value, loaded.version, err = load(); err != nil {
		return nil, err
	}
	s.held.Store(loaded)
	return loaded.value, nil
}
