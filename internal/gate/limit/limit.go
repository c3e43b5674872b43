// Package limit keeps one caller or user from taking the server from the others.
// It counts in memory, so each replica has limits of its own.
package limit

import (
	"sync"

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
