package approval

import (
	"context"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/models"
)

// Subscribe sends every pending request that p may answer, then each new one and
// each change of status. It returns when ctx ends, or with the reason that it cannot go on.
func (s *Service) Subscribe(ctx context.Context, p auth.Principal, send func(*models.PermissionRequest)) (err error) {
	defer fault.While("follow requests", &err)
	if err := p.RequireWriter(); err != nil {
		return err
	}
	concerns := topic{userID: p.UserID}
	if p.IsAdmin() {
		concerns = topic{}
	}
	reader := s.feed.join(concerns)
	defer s.feed.leave(reader)

	// The clock is read first, so whatever the list lacks has a later revision.
	since, err := Revision(s.db.WithContext(ctx))
	if err != nil {
		return err
	}
	sub := subscription{since: since, shown: map[string]bool{}}
	deliver := func(changes []*models.PermissionRequest) error {
		for _, changed := range changes {
			for _, event := range sub.events(changed) {
				if err := s.mayRead(ctx, p, event); err == nil {
					send(event)
				} else if fault.CodeOf(err) != fault.Forbidden {
					return err
				}
			}
		}
		return nil
	}
	if err := s.eachPending(ctx, p, deliver); err != nil {
		return err
	}
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-reader.arrived:
		}
		changes, overrun := s.feed.take(reader)
		if overrun {
			return fault.LimitExceeded.New("this subscriber fell more than %d events behind; subscribe again", maxBacklog)
		}
		if err := deliver(changes); err != nil {
			return err
		}
	}
}

// eachPending reads a few requests at a time, so that a subscriber never holds a whole inbox.
func (s *Service) eachPending(ctx context.Context, p auth.Principal, use func([]*models.PermissionRequest) error) error {
	const perRead = 10
	var pending []*models.PermissionRequest
	return visibleTo(s.db.WithContext(ctx), p).Where(isPending).
		FindInBatches(&pending, perRead, func(*gorm.DB, int) error { return use(pending) }).Error
}

// subscription makes one subscriber see each request once as pending and once as ended.
type subscription struct {
	since int64
	shown map[string]bool // those seen as pending, until they end
}

func (s *subscription) events(changed *models.PermissionRequest) []*models.PermissionRequest {
	shown := s.shown[changed.ID]
	switch {
	case changed.Status == models.RequestPending && shown:
		return nil
	case changed.Status == models.RequestPending:
		s.shown[changed.ID] = true
	case shown:
		delete(s.shown, changed.ID)
	case changed.Revision <= s.since:
		return nil
	default: // It came and went between two looks.
		return []*models.PermissionRequest{changed.AsAsked(), changed}
	}
	return []*models.PermissionRequest{changed}
}
