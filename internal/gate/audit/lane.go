package audit

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
)

const commitTimeout = 10 * time.Second

// lane commits one group at a time.
type lane struct {
	db    *postgres.DB
	rules ruleCopies
}

// commit answers every submission, and lets none fail because of another.
func (l *lane) commit(ctx context.Context, group []*submission) {
	if len(group) == 0 {
		return
	}
	bounded, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	err := l.insertFresh(bounded, group)
	if errors.Is(err, snapshot.ErrStale) {
		var fresh []*submission
		if fresh, err = l.turnAwayStale(bounded, group); err == nil {
			l.commit(ctx, fresh)
			return
		}
	}
	if len(group) > 1 && rejectsRow(err) {
		l.commit(ctx, group[:len(group)/2])
		l.commit(ctx, group[len(group)/2:])
		return
	}
	if err != nil {
		err = unwritten(err)
	}
	for _, s := range group {
		s.done <- err
	}
}

// The order and the limit choose the index, as in insertFreshSQL.
const currentVersionsSQL = `
SELECT id, version, (SELECT version FROM policy_state) FROM users WHERE id = ANY ($1::text[]) ORDER BY id LIMIT cardinality($1)`

// turnAwayStale answers the stale submissions, and returns the others. If it fails, it has answered none.
func (l *lane) turnAwayStale(ctx context.Context, group []*submission) (fresh []*submission, err error) {
	userIDs := make([]string, len(group))
	for i, s := range group {
		userIDs[i] = s.versions.UserID
	}
	rows, _ := l.db.Pool.Query(ctx, currentVersionsSQL, userIDs) // ForEachRow reports the error.
	var v snapshot.Versions
	current := map[snapshot.Versions]bool{}
	if _, err := pgx.ForEachRow(rows, []any{&v.UserID, &v.User, &v.Global}, func() error {
		current[v] = true
		return nil
	}); err != nil {
		return nil, err
	}
	// If none is stale, something else kept the rows out, and to try again could go on for ever.
	if !slices.ContainsFunc(group, func(s *submission) bool { return !current[s.versions] }) {
		clear(current)
	}
	for _, s := range group {
		if current[s.versions] {
			fresh = append(fresh, s)
		} else {
			s.done <- snapshot.ErrStale
		}
	}
	return fresh, nil
}
