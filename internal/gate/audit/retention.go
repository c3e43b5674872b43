package audit

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

// RemoveBefore removes the sealed audit entries that are older than cutoff, oldest
// first and a few links at a time. Each transaction adds a link that says what it removed.
func (c *Chain) RemoveBefore(ctx context.Context, cutoff time.Time) error {
	for first := true; ; first = false {
		var removed int64
		err := c.locked(ctx, func(tx pgx.Tx) (err error) {
			if removed, err = removeNext(ctx, tx, cutoff); err != nil || removed == 0 || !first {
				return err
			}
			return recordRemoval(ctx, tx, cutoff)
		})
		if err != nil {
			return fmt.Errorf("remove old audit entries: %w", err)
		}
		if removed == 0 {
			return nil
		}
	}
}

func removeNext(ctx context.Context, tx pgx.Tx, cutoff time.Time) (int64, error) {
	const linksPerTransaction = 200
	from, err := reach(ctx, tx, removalKind)
	if err != nil {
		return 0, err
	}
	oldest, err := readLinks(ctx, tx, "WHERE kind = $1 AND last_id > $2 ORDER BY last_id LIMIT $3", entriesTable.kind, from, linksPerTransaction)
	if err != nil {
		return 0, err
	}
	removal := link{Kind: removalKind, LastID: from, Digest: []byte{}, Marks: []byte{}}
	for _, sealed := range oldest {
		if !sealed.Newest.Before(cutoff) || removal.RowCount >= linkRows {
			break
		}
		found, err := entriesTable.digest(ctx, tx, removal.LastID, sealed.LastID, linkRows+1)
		if err != nil {
			return 0, err
		}
		// Removing rows that were tampered with would remove the evidence.
		if !bytes.Equal(found.Digest, sealed.Digest) {
			if removal.RowCount > 0 {
				break
			}
			return 0, fmt.Errorf("the audit entries up to %d differ from their seal, so they are kept; run `gatehouse audit verify`", sealed.LastID)
		}
		removal.include(sealed)
	}
	if removal.RowCount == 0 {
		return 0, nil
	}
	if _, err := tx.Exec(ctx, "DELETE FROM audit_entries WHERE id > $1 AND id <= $2", from, removal.LastID); err != nil {
		return 0, err
	}
	_, err = tx.Exec(ctx, "UPDATE audit_links SET marks = '' WHERE kind = $1 AND last_id > $2 AND last_id <= $3", entriesTable.kind, from, removal.LastID)
	if err != nil {
		return 0, err
	}
	return removal.RowCount, removal.appendTo(ctx, tx)
}

// include makes l stand for the rows of next as well.
func (l *link) include(next link) {
	l.LastID, l.RowCount = next.LastID, l.RowCount+next.RowCount
	if next.Newest.After(l.Newest) {
		l.Newest = next.Newest
	}
}

// recordRemoval leaves an admin event, which retention never removes.
func recordRemoval(ctx context.Context, tx pgx.Tx, cutoff time.Time) error {
	after, err := json.Marshal(map[string]any{"removedBefore": cutoff.UTC().Truncate(time.Second)})
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `INSERT INTO admin_events ("timestamp", actor_user_id, action, target, after)
		VALUES (now(), '(server)', 'audit.retention', 'auditEntries', $1)`, string(after))
	return err
}
