package toolserver

import (
	"context"
	"encoding/json"
	"log/slog"
	"reflect"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/public"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
)

// Recent is how old a reading may be for a call.
const Recent = 3 * time.Second

// reading is one that is under way, which all who want it share.
type reading struct {
	began time.Time
	done  chan struct{}
	// err says why it could not be stored. A server that is down is none.
	err error
}

// refresh waits until the tools were read no more than maxAge ago. It gives up on a slow server, whose reading goes on.
func (s *Service) refresh(ctx context.Context, l *link, maxAge time.Duration) (waited bool) {
	asked := time.Now()
	for {
		r := s.readingFor(l, asked, maxAge)
		if r == nil {
			return waited
		}
		waited = true
		select {
		case <-r.done:
			if r.err != nil {
				return true
			}
		case <-time.After(s.patience - max(time.Since(asked), time.Since(r.began))):
			return true
		case <-ctx.Done():
			return true
		}
	}
}

// vouch fails unless a recent reading has succeeded. A call would otherwise reach a tool that may have changed unseen.
func (s *Service) vouch(ctx context.Context, l *link) error {
	maxAge := Recent
	if l.lastFailure() != nil {
		maxAge = 0 // The server may be back.
	}
	if r := s.readingFor(l, time.Now(), maxAge); r != nil {
		select {
		case <-r.done:
			if r.err != nil {
				return r.err
			}
		case <-ctx.Done():
			return public.EndOf(ctx)
		}
	}
	if failure := l.lastFailure(); failure != nil {
		return fault.Unavailable.New("its tools could not be read: %s", *failure)
	}
	return nil
}

func (l *link) lastFailure() *string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.failure
}

// readingFor returns nil if no reading is needed.
func (s *Service) readingFor(l *link, asked time.Time, maxAge time.Duration) *reading {
	l.mu.Lock()
	defer l.mu.Unlock()
	if asked.Sub(l.readAt) <= maxAge {
		return nil
	}
	if l.reading == nil {
		r := &reading{began: time.Now(), done: make(chan struct{})}
		l.reading = r
		go func() {
			err := s.read(context.Background(), l, maxAge)
			if err != nil && fault.CodeOf(err) != fault.NotFound {
				slog.Warn("could not store a tool server's tools", "id", l.serverID, "error", err)
			}
			l.mu.Lock()
			defer l.mu.Unlock()
			l.reading, r.err = nil, err
			close(r.done)
		}()
	}
	return l.reading
}

// read lists a server's tools and stores what came of it, unless some replica has within maxAge. A server that is down is no error.
func (s *Service) read(ctx context.Context, l *link, maxAge time.Duration) error {
	db, began := s.db.WithContext(ctx), time.Now()
	// Replicas compare their readings by the database's clock.
	var now time.Time
	if err := db.Raw("SELECT now()").Row().Scan(&now); err != nil {
		return err
	}
	server, err := byID(db, l.serverID)
	if err != nil {
		_, _ = s.snapshots.CurrentGlobal(ctx) // or this process would go on offering a server that another has deleted
		return err
	}
	client := l.clientFor(server)
	if age := max(0, now.Sub(server.ReadAt)); age < maxAge {
		began = began.Add(-age)
	} else {
		listed, failure := client.Tools(ctx)
		if server.ReadAt, server.LastError = now, nil; failure != nil {
			server.LastError = new(fault.MessageOr(failure, "the reading failed"))
		}
		if err := s.store(ctx, server, listed); err != nil {
			return err
		}
	}
	// The snapshot must hold what was found before anyone is told that it is fresh.
	if _, err := s.snapshots.CurrentGlobal(ctx); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.client == client && (began.After(l.readAt) || l.readAt.After(time.Now())) {
		l.readAt, l.failure = began, server.LastError
	}
	return nil
}

// store outdates everyone's snapshot only if the tools have changed.
func (s *Service) store(ctx context.Context, server *models.ToolServer, listed []json.RawMessage) error {
	// A later reading outranks this one, and so does a new address.
	record := func(db *gorm.DB, revisions int) *gorm.DB {
		return db.Exec(`UPDATE tool_servers SET read_at = @at, last_error = @error, revision = revision + @revisions
			WHERE id = @id AND url = @url AND bearer_token = @token AND (read_at <= @at OR read_at > now())`, map[string]any{
			"id": server.ID, "url": server.URL, "token": server.BearerToken, "at": server.ReadAt, "error": server.LastError, "revisions": revisions,
		})
	}
	db := s.db.WithContext(ctx)
	if server.LastError != nil {
		return record(db, 0).Error
	}
	stored, err := toolsOf(db, server.ID)
	if err != nil {
		return err
	}
	if slices.EqualFunc(stored, merge(server.ID, stored, listed), func(a, b *models.ToolServerTool) bool { return reflect.DeepEqual(a, b) }) {
		return record(db, 0).Error
	}
	return change.Global(ctx, s.db.DB, "", func(tx change.Tx) error {
		if recorded := record(tx.DB, 1); recorded.Error != nil || recorded.RowsAffected == 0 {
			return recorded.Error
		}
		stored, err := toolsOf(tx.DB, server.ID) // An admin may have accepted one since.
		if err != nil {
			return err
		}
		if err := tx.Delete(&models.ToolServerTool{}, "server_id = ?", server.ID).Error; err != nil {
			return err
		}
		return insert(tx.DB, merge(server.ID, stored, listed)).Error
	})
}

func insert(tx *gorm.DB, tools []*models.ToolServerTool) *gorm.DB {
	return tx.CreateInBatches(tools, 100)
}
