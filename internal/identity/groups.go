package identity

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/internal/project"
	"github.com/gatehouse-agents/gatehouse/models"
)

// claimDigest stands for what a token says of a user's groups, and when.
type claimDigest [sha256.Size]byte

func digestOf(who auth.Identity) claimDigest {
	when := who.IssuedAt
	if when.IsZero() {
		when = who.ExpiresAt
	}
	return sha256.Sum256(fmt.Appendf(nil, "%q %d %q", who.UserID, when.UnixMicro(), who.Groups))
}

// hasNews reports, from memory, whether who's token may change what is kept of user's groups.
func (s *Service) hasNews(who auth.Identity, user *models.User) bool {
	switch {
	case who.Groups == nil:
		return false
	case user.GroupsAt == nil, who.IssuedAt.After(*user.GroupsAt):
		return true
	case who.IssuedAt.IsZero(), who.IssuedAt.Equal(*user.GroupsAt) && !slices.Equal(who.Groups, user.Groups):
		return !s.weighed.Contains(digestOf(who))
	}
	return false
}

// keepGroups stores a token's groups, unless a newer token has spoken. Among tokens of one
// instant, and for those with no issue time, the one that is first seen last is the newer.
func (s *Service) keepGroups(ctx context.Context, who auth.Identity) error {
	err := change.Plain(ctx, s.db.DB, who.UserID, func(tx change.Tx) error {
		// Not the user's row, which leaving a project must lock in its own order.
		if err := tx.Exec("SELECT pg_advisory_xact_lock(hashtextextended('groups ' || ?, 0))", who.UserID).Error; err != nil {
			return err
		}
		user, err := postgres.ByID[models.User](tx.DB, "user", who.UserID)
		if err != nil {
			return err
		}
		issued := issueTime(who, user)
		if user.GroupsAt != nil && issued.Before(*user.GroupsAt) {
			return nil
		}
		if first, err := firstSight(tx, who, user.GroupsAt == nil || issued.After(*user.GroupsAt)); err != nil || !first {
			return err
		}
		return replaceGroups(tx, user, who.Groups, issued)
	})
	if err == nil {
		s.weighed.Add(digestOf(who), struct{}{})
	}
	return err
}

// issueTime takes a token that has none for new, in whole seconds as issuers count.
func issueTime(who auth.Identity, user *models.User) time.Time {
	if !who.IssuedAt.IsZero() {
		return who.IssuedAt
	}
	now := time.Now().Truncate(time.Second)
	if user.GroupsAt != nil && user.GroupsAt.After(now) {
		return *user.GroupsAt
	}
	return now
}

// firstSight notes a claim, so that it counts only once. A later instant makes the notes of dated claims needless.
func firstSight(tx change.Tx, who auth.Identity, later bool) (bool, error) {
	digest := digestOf(who)
	var keepUntil *time.Time
	if who.IssuedAt.IsZero() {
		keepUntil = new(time.Now().Add(time.Until(who.ExpiresAt))) // A duration ends long before Postgres's last year.
	}
	noted := tx.Exec("INSERT INTO group_claims (user_id, digest, expires_at) VALUES (?, ?, ?) ON CONFLICT DO NOTHING", who.UserID, digest[:], keepUntil)
	if noted.Error != nil || noted.RowsAffected == 0 {
		return false, noted.Error
	}
	return true, tx.Exec("DELETE FROM group_claims WHERE user_id = ? AND digest <> ? AND coalesce(expires_at < now(), ?)", who.UserID, digest[:], later).Error
}

func replaceGroups(tx change.Tx, user *models.User, groups []string, issued time.Time) error {
	if err := project.Regroup(tx, user, groups); err != nil {
		return err
	}
	before := user.Groups
	user.Groups, user.GroupsAt = groups, &issued
	if err := tx.Outdate(user.ID); err != nil {
		return err
	}
	stored := tx.Select("groups", "groups_at").Updates(user)
	if slices.Equal(before, groups) {
		return stored.Error
	}
	return tx.RecordAfter(stored, "user.groups", user.ID, map[string][]string{"groups": before}, map[string][]string{"groups": groups})
}
