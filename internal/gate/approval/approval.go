// Package approval puts to a person what the chain could not settle, and
// remembers their answers. A request is a row, so it outlives the process, and
// nothing is held while it waits.
package approval

import (
	"cmp"
	"context"
	"sync"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/gate/limit"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/page"
	"github.com/gatehouse-agents/gatehouse/models"
)

// MaxTimeout is the longest that a person can be given, and that a client can wait.
const MaxTimeout = 24 * time.Hour

// maxWaits bounds the calls that one caller or user has waiting, since each holds a connection.
const maxWaits = 500

// Service reads, answers and follows requests.
type Service struct {
	db        *postgres.DB
	snapshots *snapshot.Store
	feed      *feed
	longTexts *longTexts
	waits     *limit.Slots
}

// New returns a Service. Expiry, waiting and subscriptions need Run.
func New(ctx context.Context, db *postgres.DB, listener *postgres.Listener, snapshots *snapshot.Store) (_ *Service, err error) {
	defer fault.While("start to follow requests", &err)
	feed, err := newFeed(ctx, db)
	if err != nil {
		return nil, err
	}
	listener.Handle(RequestsChannel, feed.wake.Ring)
	waits := limit.NewSlots(maxWaits, "a caller or a user can wait for %d answers at once; end some of those calls, or leave waitSeconds out")
	return &Service{db: db, snapshots: snapshots, feed: feed, longTexts: newLongTexts(), waits: waits}, nil
}

// Run expires requests, follows the rules and delivers changes, until ctx ends.
func (s *Service) Run(ctx context.Context) {
	var sweeping sync.WaitGroup
	sweeping.Go(func() { postgres.Every(ctx, pollInterval, "expire requests", s.expireOverdue) })
	sweeping.Go(func() { s.followRules(ctx) })
	s.feed.wake.Loop(ctx, pollInterval, "read changed requests", s.feed.look)
	sweeping.Wait()
}

// CheckTimeout admits no timeoutSeconds, or one within MaxTimeout.
func CheckTimeout(seconds *int) error {
	if seconds == nil {
		return nil
	}
	return input.Seconds("timeoutSeconds", *seconds, time.Second, MaxTimeout)
}

// CheckWait admits a waitSeconds within MaxTimeout.
func CheckWait(seconds int) error { return input.Seconds("waitSeconds", seconds, 0, MaxTimeout) }

// Request returns a request that p may see, as soon as it has ended or waitSeconds have passed.
func (s *Service) Request(ctx context.Context, p auth.Principal, id string, waitSeconds int) (_ *models.PermissionRequest, err error) {
	defer fault.While("read a request", &err)
	if err := cmp.Or(p.RequireAnyone(), CheckWait(waitSeconds)); err != nil {
		return nil, err
	}
	if waitSeconds > 0 {
		release, err := s.waits.Take(p)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	until := time.Now().Add(time.Duration(waitSeconds) * time.Second)
	// Listening starts before reading, so that no change falls between the two.
	changes := s.feed.join(topic{requestID: id})
	defer s.feed.leave(changes)
	for {
		request, err := s.load(ctx, id)
		if err != nil {
			return nil, err
		}
		if err := s.mayRead(ctx, p, request); err != nil {
			return nil, err
		}
		if request.Status != models.RequestPending || !time.Now().Before(until) {
			return request, nil
		}
		select {
		case <-changes.arrived:
		case <-time.After(min(time.Until(until), time.Until(request.ExpiresAt))):
		case <-ctx.Done():
			return request, nil
		}
	}
}

// Requests lists those that p may see, newest first.
func (s *Service) Requests(ctx context.Context, p auth.Principal, status *models.RequestStatus, request page.Request) (*page.Of[models.PermissionRequest], error) {
	return s.List(ctx, p, status, false, request)
}

// List is Requests that can keep to those which take an answer.
func (s *Service) List(ctx context.Context, p auth.Principal, status *models.RequestStatus, onlyOpen bool, request page.Request) (_ *page.Of[models.PermissionRequest], err error) {
	defer fault.While("list requests", &err)
	if err := p.RequireAnyone(); err != nil {
		return nil, err
	}
	if err := s.expireOverdue(ctx); err != nil {
		return nil, err
	}
	query := visibleTo(s.db.WithContext(ctx), p)
	if status != nil {
		query = query.Where("status = ?", *status)
	}
	if onlyOpen {
		query = query.Where(IsOpen)
	}
	return page.Down(query, request, "id", func(r *models.PermissionRequest) string { return r.ID })
}

// load never returns a request as pending once its time is up.
func (s *Service) load(ctx context.Context, id string) (*models.PermissionRequest, error) {
	request, err := find(s.db.WithContext(ctx), id)
	if err != nil || !request.Overdue(time.Now()) {
		return request, err
	}
	return request, s.db.WithContext(ctx).Transaction(func(tx *gorm.DB) error { return Expire(tx, request) })
}

func find(db *gorm.DB, id string) (*models.PermissionRequest, error) {
	return postgres.ByID[models.PermissionRequest](withCaller(db), "request", id)
}

// toShow reads requests that are only handed out. Without their arguments, they must not be decided or audited.
func toShow(db *gorm.DB) *gorm.DB { return withCaller(db).Omit("diff", "arguments") }

// withCaller reads requests with their caller, and without their diff.
func withCaller(db *gorm.DB) *gorm.DB {
	return db.Omit("diff").Preload("Caller", func(callers *gorm.DB) *gorm.DB { return callers.Joins("Owner") })
}
