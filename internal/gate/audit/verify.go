package audit

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

// maxProblems keeps the report of a ruined log readable.
const maxProblems = 100

// Head names a link, and so vouches for every row that was sealed up to it. The zero value is the empty chain's.
type Head struct {
	Number int64
	Hash   [32]byte
}

func (h Head) String() string { return fmt.Sprintf("%d:%x", h.Number, h.Hash) }

// ParseHead reads what Head.String wrote.
func ParseHead(text string) (Head, error) {
	digits, letters, _ := strings.Cut(strings.TrimSpace(text), ":")
	number, numberErr := strconv.ParseUint(digits, 10, 63)
	hash, hashErr := hex.DecodeString(letters)
	if numberErr != nil || hashErr != nil || len(hash) != len(Head{}.Hash) {
		return Head{}, errors.New("a head is a number, a colon and 64 hexadecimal digits, as `gatehouse audit verify` prints it")
	}
	return Head{int64(number), [32]byte(hash)}, nil
}

// Report is what Verify found.
type Report struct {
	Head Head
	// Entries and Events count the sealed rows that were checked.
	Entries, Events int64
	// Removed counts the entries that retention removed, of which the newest was from RemovedUntil.
	Removed      int64
	RemovedUntil time.Time
	// Problems lists the first of ProblemCount problems.
	Problems     []string
	ProblemCount int
}

func (r *Report) problem(format string, args ...any) {
	if r.ProblemCount++; r.ProblemCount <= maxProblems {
		r.Problems = append(r.Problems, fmt.Sprintf(format, args...))
	}
}

// Verify compares every sealed row with the chain, and the chain with a head that was kept elsewhere.
func (c *Chain) Verify(ctx context.Context, kept Head) (*Report, error) {
	v := &verifier{kept: kept, reached: map[string]int64{entriesTable.kind: beforeAll, eventsTable.kind: beforeAll}}
	// One state of the database, so that sealing and retention can go on meanwhile.
	err := pgx.BeginTxFunc(ctx, c.db.Pool, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error {
		v.tx = tx
		return v.run(ctx)
	})
	if err != nil {
		return nil, fmt.Errorf("verify the audit log: %w", err)
	}
	return &v.Report, nil
}

type verifier struct {
	Report
	tx        pgx.Tx
	kept      Head
	previous  []byte
	reached   map[string]int64 // by kind
	removedID int64
}

func (v *verifier) run(ctx context.Context) (err error) {
	const linksPerRead = 200
	if v.removedID, err = reach(ctx, v.tx, removalKind); err != nil {
		return err
	}
	for {
		links, err := readLinks(ctx, v.tx, "WHERE number > $1 ORDER BY number LIMIT $2", v.Head.Number, linksPerRead)
		if err != nil {
			return err
		}
		if len(links) == 0 {
			break
		}
		for _, next := range links {
			v.follow(next)
			if err := v.checkRows(ctx, next); err != nil {
				return err
			}
		}
	}
	if v.kept.Number > v.Head.Number {
		v.problem("the chain ends at link %d, before the kept head: it was cut short, or restored from an older backup", v.Head.Number)
	}
	// A removal that is not a link of the chain must not excuse missing rows.
	if v.removedID != beforeAll && v.removedID != v.reached[removalKind] {
		v.problem("a removal of the audit entries up to %d is not part of the chain", v.removedID)
	}
	return v.findStrays(ctx)
}

func (v *verifier) follow(next link) {
	switch {
	case next.Number != v.Head.Number+1:
		v.problem("the chain lacks links %d to %d", v.Head.Number+1, next.Number-1)
	case !bytes.Equal(next.Hash, next.hashAfter(v.previous)):
		v.problem("link %d of the chain was edited, or the one before it", next.Number)
	}
	v.previous, v.Head = next.Hash, Head{Number: next.Number}
	copy(v.Head.Hash[:], next.Hash)
	if next.Number == v.kept.Number && v.Head != v.kept {
		v.problem("link %d is not the kept head: the chain was rewritten, or restored from an older backup", next.Number)
	}
}

func (v *verifier) checkRows(ctx context.Context, sealed link) error {
	after := v.reached[sealed.Kind]
	v.reached[sealed.Kind] = sealed.LastID
	t, count := entriesTable, &v.Entries
	switch {
	case sealed.Kind == removalKind:
		return nil
	case sealed.Kind == eventsTable.kind:
		t, count = eventsTable, &v.Events
	case sealed.LastID <= v.removedID:
		// Counted from the seals, which a kept head vouches for, and not from what the removal says of itself.
		if v.Removed += sealed.RowCount; sealed.Newest.After(v.RemovedUntil) {
			v.RemovedUntil = sealed.Newest
		}
		return nil
	}
	*count += sealed.RowCount
	found, err := t.digest(ctx, v.tx, after, sealed.LastID, 2*linkRows)
	if err == nil && !bytes.Equal(found.Digest, sealed.Digest) {
		v.nameDifferences(t, sealed, found)
	}
	return err
}

func (v *verifier) nameDifferences(t table, sealed, found link) {
	was, is, before := sealed.marks(), found.marks(), v.ProblemCount
	either := maps.Clone(was)
	maps.Copy(either, is)
	for _, id := range slices.Sorted(maps.Keys(either)) {
		switch {
		case is[id] == "":
			v.problem("%s %d is missing", t.noun, id)
		case was[id] == "":
			v.problem("%s %d was inserted", t.noun, id)
		case was[id] != is[id]:
			v.problem("%s %d was edited", t.noun, id)
		}
	}
	if v.ProblemCount == before {
		v.problem("an %s up to %d differs from link %d", t.noun, sealed.LastID, sealed.Number)
	}
}

// findStrays finds rows where no link looks: among those removed, and past the last id that was drawn.
func (v *verifier) findStrays(ctx context.Context) error {
	for _, t := range tables {
		floor := int64(beforeAll)
		if t == entriesTable {
			floor = v.removedID
		}
		rows, _ := v.tx.Query(ctx, fmt.Sprintf( // CollectRows reports the error.
			"(SELECT id FROM %[1]s WHERE id <= $1 ORDER BY id LIMIT $2) UNION ALL (SELECT id FROM %[1]s WHERE id > (%[2]s) ORDER BY id LIMIT $2)",
			t.name, t.lastDrawnSQL()), floor, maxProblems)
		ids, err := pgx.CollectRows(rows, pgx.RowTo[int64])
		if err != nil {
			return err
		}
		for _, id := range ids {
			v.problem("%s %d was inserted", t.noun, id)
		}
	}
	return nil
}
