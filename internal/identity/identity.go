// Package identity knows who is behind a token, and manages users and their callers.
package identity

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/limit"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/models"
)

// callerTokenPrefix tells a caller's token from a JWT, and lets masks and secret scanners find it.
const callerTokenPrefix = "gatehouse_"

// cachedIdentities bounds the callers, and the users, that are known without a query.
const cachedIdentities = 100_000

// Service authenticates, and manages users and callers.
type Service struct {
	db        *postgres.DB
	snapshots *snapshot.Store
	jwt       *auth.JWT
	watched   watchList
	lookups   limit.Lookups
	// callers only says where to look: the snapshot decides whether a token holds.
	callers *lru.Cache[string, auth.Principal] // by token hash
	shown   *lru.Cache[string, shownAs]        // by user id
	// weighed holds the claims of groups that only the database could judge, so that it is asked once.
	weighed *lru.Cache[claimDigest, struct{}]
}

type shownAs struct {
	name, email string
	role        auth.Role
}

// New returns a Service. Watch needs Run.
func New(db *postgres.DB, listener *postgres.Listener, snapshots *snapshot.Store, jwt *auth.JWT) *Service {
	s := &Service{db: db, snapshots: snapshots, jwt: jwt, watched: watchList{wake: postgres.NewAlarm()}}
	s.callers, _ = lru.New[string, auth.Principal](cachedIdentities) // Only a size below one fails.
	s.shown, _ = lru.New[string, shownAs](cachedIdentities)
	s.weighed, _ = lru.New[claimDigest, struct{}](cachedIdentities)
	listener.Handle(usersChannel, s.watched.wake.Ring)
	return s
}

// Authenticate returns who holds token, as the database stands now. It makes a user on first sight.
func (s *Service) Authenticate(ctx context.Context, token string) (auth.Principal, error) {
	who, err := s.identify(ctx, token)
	if err != nil {
		return auth.Principal{}, err
	}
	return s.confirm(ctx, who)
}

// AuthenticateForCheck is Authenticate with no round trip for a token that the
// snapshot admits. Only a check may use the result, since it admits the
// principal again and commits only if its snapshot was current.
func (s *Service) AuthenticateForCheck(ctx context.Context, token string) (auth.Principal, error) {
	who, err := s.identify(ctx, token)
	if err != nil {
		return auth.Principal{}, err
	}
	if view, err := s.snapshots.Cached(ctx, who.UserID); err == nil && view.Admit(who.Principal, time.Now()) == nil && !s.hasNews(who, &view.User.User) {
		return who.Principal, nil
	}
	return s.confirm(ctx, who)
}

func (s *Service) identify(ctx context.Context, token string) (_ auth.Identity, err error) {
	defer fault.While("look up a token", &err)
	if token == "" {
		return auth.Identity{}, auth.Principal{}.RequireAnyone()
	}
	if !strings.HasPrefix(token, callerTokenPrefix) {
		return s.jwt.Verify(token)
	}
	hash := hashToken(token)
	if known, ok := s.callers.Get(string(hash)); ok {
		return auth.Identity{Principal: known}, nil
	}
	var caller models.Caller
	if err := s.db.WithContext(ctx).Limit(1).Find(&caller, "token_hash = ?", hash).Error; err != nil {
		return auth.Identity{}, err
	}
	if caller.ID == "" {
		return auth.Identity{}, snapshot.ErrTokenUnknown
	}
	p := auth.Principal{UserID: caller.OwnerUserID, CallerID: caller.ID, TokenHash: string(hash)}
	if caller.ExpiresAt != nil {
		p.ExpiresAt = *caller.ExpiresAt
	}
	s.callers.Add(p.TokenHash, p)
	return auth.Identity{Principal: p}, nil
}

func (s *Service) confirm(ctx context.Context, who auth.Identity) (_ auth.Principal, err error) {
	defer fault.While("confirm a token", &err)
	turn, err := s.lookups.Enter(ctx, who.Principal)
	if err != nil {
		return auth.Principal{}, err
	}
	defer turn.End()
	if last, _ := s.shown.Get(who.UserID); !who.IsCaller() && last != (shownAs{who.Name, who.Email, who.Role}) {
		if err := s.recordSight(ctx, who); err != nil {
			return auth.Principal{}, err
		}
	}
	view, err := s.snapshots.Confirm(ctx, who.Principal)
	if errors.Is(err, snapshot.ErrNoUser) { // The database went back to before the user's first sight.
		if who.IsCaller() {
			err = snapshot.ErrTokenUnknown
		} else if err = s.recordSight(ctx, who); err == nil {
			view, err = s.snapshots.Confirm(ctx, who.Principal)
		}
	}
	if errors.Is(err, snapshot.ErrTokenUnknown) {
		s.callers.Remove(who.TokenHash)
	}
	if err == nil && s.hasNews(who, &view.User.User) {
		err = s.keepGroups(ctx, who)
	}
	if err != nil {
		return auth.Principal{}, err
	}
	return who.Principal, nil
}

// recordSight makes the user, or updates what is shown of them. No check depends on that, so it raises no version.
func (s *Service) recordSight(ctx context.Context, who auth.Identity) error {
	err := s.db.WithContext(ctx).Exec(`
		INSERT INTO users (id, name, email, role) VALUES (?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET role = excluded.role,
			name = coalesce(nullif(excluded.name, ''), users.name), email = coalesce(nullif(excluded.email, ''), users.email)`,
		who.UserID, who.Name, who.Email, who.Role).Error
	if err == nil {
		s.shown.Add(who.UserID, shownAs{who.Name, who.Email, who.Role})
	}
	return err
}

func newCallerToken() (token string, hash []byte) {
	token = callerTokenPrefix + rand.Text() + rand.Text()
	return token, hashToken(token)
}

// hashToken needs no salt or stretching: the token is random, not chosen.
func hashToken(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
