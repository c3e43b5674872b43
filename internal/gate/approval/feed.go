package approval

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/models"
)

const (
	// RequestsChannel is notified of every change of a request.
	RequestsChannel = "gatehouse_requests"
	// pollInterval bounds the delay after a lost notification.
	pollInterval = time.Second
	// maxBacklog bounds the changes that one reader may leave unread.
	maxBacklog = 2000
)

// topic names the changes that a reader wants: one request's, those that one
// user may answer, or with neither set, all.
type topic struct{ requestID, userID string }

// feed reads each change once for the whole process, and hands it only to those
// whom it concerns, so that idle subscribers cost a change nothing.
type feed struct {
	db   *postgres.DB
	wake postgres.Alarm
	// revision is the last one delivered. Only look touches it.
	revision int64

	mu      sync.Mutex
	readers map[topic]map[*reader]struct{}
}

type reader struct {
	topic   topic
	arrived postgres.Alarm
	// backlog and overrun are guarded by the feed's mutex.
	backlog []*models.PermissionRequest
	overrun bool
}

func newFeed(ctx context.Context, db *postgres.DB) (*feed, error) {
	revision, err := Revision(db.WithContext(ctx))
	return &feed{db: db, wake: postgres.NewAlarm(), revision: revision, readers: map[topic]map[*reader]struct{}{}}, err
}

func (f *feed) join(t topic) *reader {
	r := &reader{topic: t, arrived: postgres.NewAlarm()}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.readers[t] == nil {
		f.readers[t] = map[*reader]struct{}{}
	}
	f.readers[t][r] = struct{}{}
	return r
}

func (f *feed) leave(r *reader) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.readers[r.topic], r)
	if len(f.readers[r.topic]) == 0 {
		delete(f.readers, r.topic)
	}
}

// take empties r's backlog. Once r has missed a change, it reports overrun for good.
func (f *feed) take(r *reader) (changes []*models.PermissionRequest, overrun bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	changes, r.backlog = r.backlog, nil
	return changes, r.overrun
}

func (f *feed) look(ctx context.Context) error {
	db := f.db.WithContext(ctx)
	var changed []*models.PermissionRequest
	if err := ChangedAfter(toShow(db), f.revision).Order("revision, id").Find(&changed).Error; err != nil {
		return err
	}
	concerned := map[string][]string{} // by project and groups, which most changes share
	for _, request := range changed {
		key := fmt.Sprintf("%q %q", request.ProjectID, request.Groups())
		others, known := concerned[key]
		if !known {
			var err error
			if others, err = othersConcerned(db, request); err != nil {
				return err
			}
			concerned[key] = others
		}
		topics := []topic{{}, {requestID: request.ID}, {userID: request.UserID}}
		for _, id := range others {
			if id != request.UserID {
				topics = append(topics, topic{userID: id})
			}
		}
		f.deliver(request, topics)
	}
	if len(changed) > 0 {
		f.revision = changed[len(changed)-1].Revision
	}
	return nil
}

func (f *feed) deliver(request *models.PermissionRequest, topics []topic) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, t := range topics {
		for r := range f.readers[t] {
			if r.overrun = r.overrun || len(r.backlog) >= maxBacklog; r.overrun {
				r.backlog = nil
			} else {
				r.backlog = append(r.backlog, request)
			}
			r.arrived.Ring("")
		}
	}
}
