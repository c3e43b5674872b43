package approval

import (
	"context"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/models"
)

// Subscribe sends every open request that p may answer, then each new one and
// each change. It returns when ctx ends, or with the reason that it cannot go on.
func (s *Service) Subscribe(ctx context.Context, p auth.Principal, send func(*models.PermissionRequest)) (err error) {
	defer fault.While("follow requests", &err)
	if err := p.RequireWriter(); err != nil {
		return err
	}
	wanted := topic{userID: p.UserID}
	if p.IsAdmin() {
		wanted = topic{}
	}
	reader := s.feed.join(wanted)
	defer s.feed.leave(reader)

	sub := &subscription{service: s, who: p, send: send, shown: map[string]int64{}}
	err = sub.sendOpen(ctx)
	// The work is done elsewhere, so that a quiet subscriber waits on a small stack.
	for err == nil {
		select {
		case <-ctx.Done():
			return nil
		case <-reader.arrived:
			err = sub.sendChanges(ctx, reader)
		}
	}
	return err
}

// eachOpen reads a few requests at a time, so that a subscriber never holds a whole inbox.
func eachOpen(visible *gorm.DB, use func([]*models.PermissionRequest) error) error {
	const perRead = 10
	var open []*models.PermissionRequest
	return visible.Where(IsOpen).FindInBatches(&open, perRead, func(*gorm.DB, int) error { return use(open) }).Error
}

// subscription makes one subscriber see each state of a request once.
type subscription struct {
	service *Service
	who     auth.Principal
	send    func(*models.PermissionRequest)
	since   int64
	shown   map[string]int64 // the revision of each that was seen open, until it closes
}

func (s *subscription) sendOpen(ctx context.Context) (err error) {
	// The clock is read first, so whatever the list lacks has a later revision.
	if s.since, err = Revision(s.service.db.WithContext(ctx)); err != nil {
		return err
	}
	return eachOpen(visibleTo(s.service.db.WithContext(ctx), s.who), func(open []*models.PermissionRequest) error { return s.deliver(ctx, open) })
}

func (s *subscription) sendChanges(ctx context.Context, from *reader) error {
	changes, overrun := s.service.feed.take(from)
	if overrun {
		return fault.LimitExceeded.New("this subscriber fell more than %d events behind; subscribe again", maxBacklog)
	}
	return s.deliver(ctx, changes)
}

func (s *subscription) deliver(ctx context.Context, changes []*models.PermissionRequest) error {
	for _, changed := range changes {
		for _, event := range s.events(changed) {
			if err := s.service.mayRead(ctx, s.who, event); err == nil {
				s.send(event)
			} else if fault.CodeOf(err) != fault.Forbidden {
				return err
			}
		}
	}
	return nil
}

func (s *subscription) events(changed *models.PermissionRequest) []*models.PermissionRequest {
	last, shown := s.shown[changed.ID]
	switch {
	case shown && changed.Revision <= last:
		return nil
	case changed.Open():
		s.shown[changed.ID] = changed.Revision
	case shown:
		delete(s.shown, changed.ID)
	case changed.Revision <= s.since:
		return nil
	case !changed.NeedsGroup(): // It came and went between two looks. One that needs a group can change again once closed.
		return []*models.PermissionRequest{changed.AsAsked(), changed}
	}
	return []*models.PermissionRequest{changed}
}
