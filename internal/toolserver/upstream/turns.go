package upstream

import (
	"context"
	"sync"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// turns bounds the calls under way. A user first queues behind their own, so that no one takes all.
type turns struct {
	limits Limits
	all    chan struct{}

	mu    sync.Mutex
	users map[string]*userTurns
}

type userTurns struct {
	taken   chan struct{}
	holders int // with those who wait
}

func newTurns(limits Limits) *turns {
	return &turns{limits: limits, all: make(chan struct{}, limits.Calls), users: map[string]*userTurns{}}
}

func (t *turns) take(ctx context.Context, userID string) (release func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, t.limits.Reach)
	defer cancel()
	own := t.count(userID, 1)
	select {
	case own <- struct{}{}:
	case <-ctx.Done():
		t.count(userID, -1)
		return nil, fault.Busy("this user already has %d calls under way there; try again when one has ended", t.limits.CallsPerUser)
	}
	leave := func() { <-own; t.count(userID, -1) }
	select {
	case t.all <- struct{}{}:
		return func() { <-t.all; leave() }, nil
	case <-ctx.Done():
		leave()
		return nil, fault.Busy("it already has %d calls under way; try again later", t.limits.Calls)
	}
}

func (t *turns) count(userID string, change int) chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	user := t.users[userID]
	if user == nil {
		user = &userTurns{taken: make(chan struct{}, t.limits.CallsPerUser)}
		t.users[userID] = user
	}
	if user.holders += change; user.holders == 0 {
		delete(t.users, userID)
	}
	return user.taken
}
