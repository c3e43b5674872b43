package audit

import (
	"context"
	"fmt"
	"time"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/page"
)

const (
	settleTimeout = 5 * time.Second
	settlePoll    = 10 * time.Millisecond
)

// A transaction that draws an id holds this lock on the sequence until its end is visible to others.
const writersSQL = `
SELECT array_agg(virtualtransaction) FROM pg_locks
WHERE relation = $2::text::regclass AND mode = 'RowExclusiveLock'
  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
  AND ($1::text[] IS NULL OR virtualtransaction = ANY ($1))`

// Feed returns what p may see, oldest first. Ids commit out of order, so it
// stops at one below which no entry can still appear, and its cursor skips none.
func (l *Log) Feed(ctx context.Context, p auth.Principal, filter *Filter, request page.Request) (*entryPage, error) {
	query, err := l.matching(ctx, p, filter)
	if err != nil {
		return nil, err
	}
	settled, err := entriesTable.settledID(ctx, l.db)
	if err != nil {
		return nil, fmt.Errorf("find the end of the audit feed: %w", err)
	}
	entries, err := search(ctx, l.maxSearch, func(ctx context.Context) (*entryPage, error) {
		return l.read(ctx, page.InOrderWritten, query.Where("id <= ?", settled), request)
	})
	if err == nil && !entries.PageInfo.HasNextPage {
		// The next call need not search again what the filter has turned down.
		entries.PageInfo.EndCursor, err = page.Cursor(page.Moment{ID: settled})
	}
	return entries, err
}

func (t table) sequence() string { return t.name + "_id_seq" }

func (t table) lastDrawnSQL() string {
	return "SELECT CASE WHEN is_called THEN last_value ELSE 0 END FROM " + t.sequence()
}

// settledID returns the last id drawn, once every transaction that may hold a lower one has ended. It holds up none of them.
func (t table) settledID(ctx context.Context, db *postgres.DB) (id int64, err error) {
	if err := db.Pool.QueryRow(ctx, t.lastDrawnSQL()).Scan(&id); err != nil {
		return 0, err
	}
	var writers []string
	for timeout := time.After(settleTimeout); ; {
		if err := db.Pool.QueryRow(ctx, writersSQL, writers, t.sequence()).Scan(&writers); err != nil || len(writers) == 0 {
			return id, err
		}
		select {
		case <-time.After(settlePoll):
		case <-timeout:
			return 0, fault.Unavailable.New("an earlier audit entry is still being written; try again")
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
}
