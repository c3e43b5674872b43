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

	// The clock is read first, so whatever the list lacks has a later revision.
	since, err := Revision(s.db.WithContext(ctx))
	if err != nil {
		return err
	}
	sub := subscription{since: since, shown: map[string]int64{}}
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
	if err := eachOpen(visibleTo(s.db.WithContext(ctx), p), deliver); err != nil {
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

// eachOpen reads a few requests at a time, so that a subscriber never holds a whole inbox.
func eachOpen(visible *gorm.DB, use func([]*models.PermissionRequest) error) error {
	const perRead = 10
	var open []*models.PermissionRequest
	return visible.Where(IsOpen).FindInBatches(&open, perRead, func(*gorm.DB, int) error { return use(open) }).Error
}

// subscription makes one subscriber see each state of a request once.
type subscription struct {
	since int64
	shown map[string]int64 // the revision of each that was seen open, until it closes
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
