package audit

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/jackc/pgx/v5"
)

// What is hashed here is a stored format. Columns that were added later come last, and those
// at the end of a row that are NULL do not count, so that earlier rows keep their hashes.

// table is a log that the chain covers. Its first two columns are the id and the time.
type table struct {
	kind, name, noun, columns string
	// original is how many columns it had at first.
	original int
}

var (
	entriesTable = table{"entries", "audit_entries", "audit entry", `id, "timestamp", user_id, caller_id, permission_type, resource, access,
		tool, cwd, project_id, conversation_id, run_id, result, decided_by, reason, rule, answered_by_user_id, request_id,
		also, call_id, outcome, flag, check_id, report_key, arguments`, 18}
	eventsTable = table{"events", "admin_events", "admin event", `id, "timestamp", actor_user_id, action, target, before, after`, 7}
	tables      = []table{entriesTable, eventsTable}
)

const (
	// removalKind says that retention removed the audit entries up to LastID.
	removalKind = "removal"
	// beforeAll is where a table's first link starts, so that no id lies outside the chain.
	beforeAll = math.MinInt64
	// linkRows bounds the rows of one link, and so the work of one transaction.
	linkRows = 5000
	markSize = 4
	// linkFormat counts the sets of columns that have been sealed. The database takes no link with an earlier one.
	linkFormat = 3
)

type link struct {
	Number           int64
	Kind             string
	LastID, RowCount int64
	Newest, MadeAt   time.Time
	Digest, Hash     []byte
	Marks            []byte
}

func (l *link) hashAfter(previous []byte) []byte {
	sum := sha256.Sum256(fmt.Appendf(nil, "gatehouse audit link 1\n%x\n%d\n%s\n%d\n%d\n%d\n%d\n%x\n",
		previous, l.Number, l.Kind, l.LastID, l.RowCount, l.Newest.UnixMicro(), l.MadeAt.UnixMicro(), l.Digest))
	return sum[:]
}

func readLinks(ctx context.Context, tx pgx.Tx, clauses string, args ...any) ([]link, error) {
	rows, _ := tx.Query(ctx, // CollectRows reports the error.
		"SELECT number, kind, last_id, row_count, newest, made_at, digest, hash, marks FROM audit_links "+clauses, args...)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[link])
}

// reach returns the last id that links of this kind cover.
func reach(ctx context.Context, tx pgx.Tx, kind string) (id int64, err error) {
	err = tx.QueryRow(ctx, "SELECT coalesce(max(last_id), $2) FROM audit_links WHERE kind = $1", kind, int64(beforeAll)).Scan(&id)
	return id, err
}

// appendTo makes l the chain's head. tx holds the chain's lock.
func (l *link) appendTo(ctx context.Context, tx pgx.Tx) error {
	var previous []byte
	err := tx.QueryRow(ctx, "SELECT number, hash FROM audit_links ORDER BY number DESC LIMIT 1").Scan(&l.Number, &previous)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return err
	}
	l.Number, l.MadeAt = l.Number+1, time.Now().Truncate(time.Microsecond)
	_, err = tx.Exec(ctx, "INSERT INTO audit_links VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
		l.Number, l.Kind, l.LastID, l.RowCount, l.Newest, l.MadeAt, l.Digest, l.hashAfter(previous), l.Marks, linkFormat)
	return err
}

// digest hashes the first rows with ids in (after, last], in Postgres's binary form, which no setting changes.
func (t table) digest(ctx context.Context, tx pgx.Tx, after, last int64, limit int) (link, error) {
	rows, _ := tx.Query(ctx, "SELECT "+t.columns+" FROM "+t.name+" WHERE id > $1 AND id <= $2 ORDER BY id LIMIT $3",
		pgx.QueryResultFormats{pgx.BinaryFormatCode}, after, last, limit) // rows.Err reports the error.
	defer rows.Close()
	found, all := link{Kind: t.kind}, sha256.New()
	newest := int64(math.MinInt64)
	var encoded []byte
	for rows.Next() {
		values := rows.RawValues()
		if len(values[0]) != 8 || len(values[1]) != 8 {
			return link{}, fmt.Errorf("%s has a row with no id or no time", t.name)
		}
		for len(values) > t.original && values[len(values)-1] == nil {
			values = values[:len(values)-1]
		}
		encoded = encoded[:0]
		for _, value := range values {
			size := uint32(len(value))
			if value == nil {
				size = math.MaxUint32
			}
			encoded = append(binary.BigEndian.AppendUint32(encoded, size), value...)
		}
		sum, id := sha256.Sum256(encoded), int64(binary.BigEndian.Uint64(values[0]))
		all.Write(sum[:])
		found.Marks = append(binary.AppendVarint(found.Marks, id-found.LastID), sum[:markSize]...)
		found.LastID, found.RowCount = id, found.RowCount+1
		newest = max(newest, int64(binary.BigEndian.Uint64(values[1])))
	}
	if err := rows.Err(); err != nil {
		return link{}, err
	}
	found.Digest, found.Newest = all.Sum(nil), timeOf(newest)
	return found, nil
}

// timeOf reads Postgres's binary form of a time, the microseconds since 2000.
func timeOf(microseconds int64) time.Time {
	return time.UnixMicro(time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC).UnixMicro() + microseconds).UTC()
}

// marks returns the start of each row's hash, by id.
func (l *link) marks() map[int64]string {
	marks := map[int64]string{}
	for id, rest := int64(0), l.Marks; ; {
		step, size := binary.Varint(rest)
		if size <= 0 || len(rest) < size+markSize {
			return marks
		}
		id += step
		marks[id], rest = string(rest[size:size+markSize]), rest[size+markSize:]
	}
}
