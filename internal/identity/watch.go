package identity

import (
	"context"
	"sync"
	"time"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/models"
)

const (
	usersChannel = "gatehouse_users"
	watchPoll    = 2 * time.Second
)

type watchList struct {
	wake    postgres.Alarm
	entries sync.Map // *context.CancelCauseFunc -> user id
}

// Watch returns a context that ends, with a fault as its cause, when p's token
// expires or p's user is disabled. The ctx given must end, or the watch leaks.
func (s *Service) Watch(ctx context.Context, p auth.Principal) context.Context {
	ctx, end := context.WithCancelCause(ctx)
	s.watched.entries.Store(&end, p.UserID)
	context.AfterFunc(ctx, func() { s.watched.entries.Delete(&end) })
	if !p.ExpiresAt.IsZero() {
		expiry := time.AfterFunc(time.Until(p.ExpiresAt), func() { end(fault.ErrTokenExpired) })
		context.AfterFunc(ctx, func() { expiry.Stop() })
	}
	return ctx
}

// Run ends the watches of disabled users, until ctx ends.
func (s *Service) Run(ctx context.Context) {
	s.watched.wake.Loop(ctx, watchPoll, "look for disabled users", func(ctx context.Context) error {
		var ids []string
		if err := s.db.WithContext(ctx).Model(&models.User{}).Where("disabled").Pluck("id", &ids).Error; err != nil || len(ids) == 0 {
			return err
		}
		disabled := make(map[string]bool, len(ids))
		for _, id := range ids {
			disabled[id] = true
		}
		for end, userID := range s.watched.entries.Range {
			if disabled[userID.(string)] {
				(*end.(*context.CancelCauseFunc))(snapshot.ErrDisabled)
			}
		}
		return nil
	})
}
