package audit

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/gatehouse-agents/gatehouse/internal/postgres"
)

const (
	sealInterval = 2 * time.Second
	// chainLock is the advisory lock's key: "auditlnk" in ASCII. No writer of a row ever takes it.
	chainLock int64 = 0x61756469746c6e6b
)

// Chain seals audit entries and admin events into one hash chain, behind the writes.
type Chain struct{ db *postgres.DB }

// NewChain returns a Chain, which seals while Run runs.
func NewChain(db *postgres.DB) *Chain { return &Chain{db: db} }

// Run seals every few seconds, and once more when ctx ends.
func (c *Chain) Run(ctx context.Context) {
	postgres.Every(ctx, sealInterval, "seal the audit log", c.Seal)
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if err := c.Seal(last); err != nil {
		slog.WarnContext(last, "left the last audit rows for the next start to seal", "error", err)
	}
}

// Seal adds every row that was committed before the call to the chain.
func (c *Chain) Seal(ctx context.Context) error {
	for _, t := range tables {
		settled, err := t.settledID(ctx, c.db)
		for more := true; more && err == nil; {
			more, err = c.sealNext(ctx, t, settled)
		}
		if err != nil {
			return fmt.Errorf("seal %s: %w", t.name, err)
		}
	}
	return nil
}

func (c *Chain) sealNext(ctx context.Context, t table, settled int64) (more bool, err error) {
	err = c.locked(ctx, func(tx pgx.Tx) error {
		sealed, err := reach(ctx, tx, t.kind)
		if err != nil || sealed >= settled {
			return err
		}
		next, err := t.digest(ctx, tx, sealed, settled, linkRows)
		if err != nil || next.RowCount == 0 {
			return err
		}
		more = next.RowCount == linkRows
		return next.appendTo(ctx, tx)
	})
	return more, err
}

// locked makes replicas take turns, each seeing what the last one did.
func (c *Chain) locked(ctx context.Context, work func(pgx.Tx) error) error {
	return pgx.BeginTxFunc(ctx, c.db.Pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "SELECT pg_advisory_xact_lock($1)", chainLock); err != nil {
			return err
		}
		return work(tx)
	})
}

// Lag returns the age of the oldest audit entry that is not sealed, or 0.
func (c *Chain) Lag(ctx context.Context) (time.Duration, error) {
	var oldest *time.Time
	err := c.db.Pool.QueryRow(ctx, `SELECT (SELECT "timestamp" FROM audit_entries
		WHERE id > (SELECT coalesce(max(last_id), 0) FROM audit_links WHERE kind = $1) ORDER BY id LIMIT 1)`, entriesTable.kind).Scan(&oldest)
	if err != nil {
		return 0, fmt.Errorf("find the oldest unsealed audit entry: %w", err)
	}
	if oldest == nil {
		return 0, nil
	}
	return time.Since(*oldest), nil
}
