package toolserver

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/toolserver/upstream"
	"github.com/gatehouse-agents/gatehouse/models"
)

// link is what this process keeps of one server.
type link struct {
	serverID string
	loading  singleflight.Group

	mu sync.Mutex
	// client is for the URL and the token of clientOf.
	client   *upstream.Client
	clientOf *models.ToolServer
	catalog  *catalog
	// readAt is when the last known reading began, by this process's clock.
	readAt time.Time
	// failure says why that reading failed, if it did.
	failure *string
	reading *reading
}

func (s *Service) linkTo(server *models.ToolServer) *link {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.links[server.ID] == nil {
		s.links[server.ID] = &link{
			serverID: server.ID, readAt: server.ReadAt, failure: server.LastError,
			client: upstream.New(server.URL, server.BearerToken, upstream.DefaultLimits), clientOf: server,
		}
	}
	return s.links[server.ID]
}

func (l *link) clientFor(server *models.ToolServer) *upstream.Client {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !sameEndpoint(server, l.clientOf) {
		l.client.Close()
		l.client, l.clientOf = upstream.New(server.URL, server.BearerToken, upstream.DefaultLimits), server
		l.readAt, l.failure = server.ReadAt, server.LastError
	}
	return l.client
}

func sameEndpoint(a, b *models.ToolServer) bool {
	return a.URL == b.URL && a.BearerToken == b.BearerToken
}

// Run ends idle sessions and those of deleted servers, and all of them when ctx ends.
func (s *Service) Run(ctx context.Context) {
	postgres.Every(ctx, time.Minute, "end idle sessions with tool servers", func(ctx context.Context) error {
		var ids []string
		err := s.db.WithContext(ctx).Model(&models.ToolServer{}).Pluck("id", &ids).Error
		if err == nil {
			s.keepLinks(ids)
		}
		return err
	})
	s.keepLinks(nil)
}

func (s *Service) keepLinks(ids []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.links, func(id string, l *link) bool {
		l.mu.Lock()
		defer l.mu.Unlock()
		if slices.Contains(ids, id) {
			l.client.Tidy()
			return false
		}
		l.client.Close()
		return true
	})
}
