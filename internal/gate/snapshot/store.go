// Package snapshot keeps in memory all that a check depends on: one part that
// everyone shares and one for each user, each with the version it was read at.
// A snapshot is never changed, and never trusted until its version has been
// compared with the database's.
package snapshot

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/expirable"
	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
)

// MaxAttempts bounds the tries of an operation whose snapshot keeps going stale.
const MaxAttempts = 8

// A user's part is dropped after userLifetime, or sooner if cachedUsers others were used since, and is read again on demand.
const (
	cachedUsers  = 10_000
	userLifetime = 15 * time.Minute
)

var (
	// ErrStale says that a version changed, so the operation must reload and start again.
	ErrStale = errors.New("the snapshot is stale")
	// ErrRestless is the answer after MaxAttempts.
	ErrRestless = fault.Unavailable.New("the policy is changing too quickly to give a consistent answer; try again")
	// ErrNoUser says that the user has no row.
	ErrNoUser = fault.NotFound.New("there is no such user; users appear when they first sign in")
)

// Versions identifies the state that a View was read from.
type Versions struct {
	UserID string
	User   int64
	Global int64
}

// Store holds the newest snapshots that this process has read.
type Store struct {
	db     *postgres.DB
	global *slot[Global]
	users  *expirable.LRU[string, *userSlot]
	// adding makes those who miss the same user share one slot, and so one load.
	adding sync.Mutex
}

type userSlot struct {
	*slot[User]
	// turn makes a user's transactions queue here, not on their row with a connection each.
	turn turnstile
}

// NewStore returns an empty Store, which loads on demand.
func NewStore(db *postgres.DB) *Store {
	return &Store{db: db, global: newSlot[Global](), users: expirable.NewLRU[string, *userSlot](cachedUsers, nil, userLifetime)}
}

// Cached returns what is in memory, which may be stale, and loads only what is missing.
func (s *Store) Cached(ctx context.Context, userID string) (View, error) {
	if slot, ok := s.users.Get(userID); ok {
		if view := (View{Global: s.global.peek(), User: slot.peek()}); view.Global != nil && view.User != nil {
			return view, nil
		}
	}
	return s.Current(ctx, userID)
}

const versionsQuery = `SELECT (SELECT version FROM policy_state), version FROM users WHERE id = $1`

// Current returns a view that holds every change acknowledged before the call.
func (s *Store) Current(ctx context.Context, userID string) (_ View, err error) {
	defer fault.While("load the policy", &err)
	asked := time.Now()
	var versions Versions
	err = s.db.Pool.QueryRow(ctx, versionsQuery, userID).Scan(&versions.Global, &versions.User)
	if errors.Is(err, sql.ErrNoRows) {
		return View{}, ErrNoUser
	}
	if err != nil {
		return View{}, err
	}
	global, err := s.globalAt(ctx, versions.Global, asked)
	if err != nil {
		return View{}, err
	}
	user, err := s.userSlot(userID).get(ctx, versions.User, asked, func() (*User, int64, error) {
		return consistently(ctx, s.db, func(tx *gorm.DB) (*User, error) { return LoadUser(tx, userID) })
	})
	return View{Global: global, User: user}, err
}

// CachedGlobal is Cached for the shared part alone.
func (s *Store) CachedGlobal(ctx context.Context) (*Global, error) {
	if global := s.global.peek(); global != nil {
		return global, nil
	}
	return s.CurrentGlobal(ctx)
}

// CurrentGlobal is Current for the shared part alone.
func (s *Store) CurrentGlobal(ctx context.Context) (_ *Global, err error) {
	defer fault.While("load the policy", &err)
	asked := time.Now()
	var version int64
	if err := s.db.Pool.QueryRow(ctx, "SELECT version FROM policy_state").Scan(&version); err != nil {
		return nil, err
	}
	return s.globalAt(ctx, version, asked)
}

func (s *Store) globalAt(ctx context.Context, version int64, asked time.Time) (*Global, error) {
	return s.global.get(ctx, version, asked, func() (*Global, int64, error) { return consistently(ctx, s.db, LoadGlobal) })
}

// Confirm returns the current view of p's user, if p's token still holds.
func (s *Store) Confirm(ctx context.Context, p auth.Principal) (View, error) {
	view, err := s.Current(ctx, p.UserID)
	if err != nil {
		return View{}, err
	}
	return view, view.Admit(p, time.Now())
}

// Locked runs work in a transaction that holds the user's row, with a view that
// is current, and whose user's part stays so until the transaction ends.
func (s *Store) Locked(ctx context.Context, userID string, work func(*gorm.DB, View) error) error {
	view, err := s.Cached(ctx, userID)
	if err != nil {
		return err
	}
	turn := s.userSlot(userID).turn
	if err := turn.enter(ctx); err != nil {
		return err
	}
	defer turn.leave()
	for range MaxAttempts {
		err = s.db.WithContext(ctx).Transaction(func(tx *gorm.DB) error { return lockAndRun(tx, view, work) })
		if !errors.Is(err, ErrStale) {
			return err
		}
		if view, err = s.Current(ctx, userID); err != nil {
			return err
		}
	}
	return ErrRestless
}

func lockAndRun(tx *gorm.DB, view View, work func(*gorm.DB, View) error) error {
	now := Versions{UserID: view.User.ID}
	if err := tx.Raw(versionsQuery+" FOR NO KEY UPDATE", now.UserID).Row().Scan(&now.Global, &now.User); err != nil {
		return err
	}
	if now != view.Versions() {
		return ErrStale
	}
	return work(tx, view)
}

func (s *Store) userSlot(userID string) *userSlot {
	s.adding.Lock()
	defer s.adding.Unlock()
	slot, ok := s.users.Get(userID)
	if !ok {
		slot = &userSlot{slot: newSlot[User](), turn: newTurnstile()}
		s.users.Add(userID, slot)
	}
	return slot
}

// consistently reads a snapshot and its version from one state of the database.
func consistently[T interface{ version() int64 }](ctx context.Context, db *postgres.DB, load func(*gorm.DB) (T, error)) (T, int64, error) {
	var loaded T
	err := db.WithContext(ctx).Transaction(func(tx *gorm.DB) (err error) {
		loaded, err = load(tx)
		return err
	}, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return loaded, 0, err
	}
	return loaded, loaded.version(), nil
}
