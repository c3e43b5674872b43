package audit

import (
	"context"
	"hash/crc32"
	"strings"
	"time"
	"unicode"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
)

// An index on the text or the caller would slow every check, so the sealer sketches the rows as it reads them.
// The sizes, the terms and their hash are a stored format.
const (
	blockIDs = 8192
	// Callers have the second half to themselves, since thousands of them would crowd the text out.
	halfBits   = 32000
	sketchBits = 2 * halfBits
	gramBytes  = 3
)

// The places in entriesTable.columns of what a sketch covers.
const (
	callerColumn   = 3
	typeColumn     = 4
	resourceColumn = 5
	resultColumn   = 12
	stageColumn    = 13
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// sketch is a Bloom filter of the terms in some entries.
type sketch struct {
	bits           [sketchBits / 8]byte
	oldest, newest time.Time
}

// add takes a row of entriesTable.
func (s *sketch) add(values [][]byte) {
	set := func(bit int) { s.bits[bit/8] |= 0x80 >> (bit % 8) }
	for _, column := range []int{typeColumn, resultColumn, stageColumn} {
		set(wordBit(values[column]))
	}
	textBits(string(values[resourceColumn]), set)
	callerBits(values[callerColumn], set)
}

func wordBit(word []byte) int { return int(crc32.Checksum(word, castagnoli) % halfBits) }

// callerBits yields two, so that an idle caller is seldom mistaken for a busy one in every block.
func callerBits(id []byte, yield func(bit int)) {
	sum := crc32.Checksum(id, castagnoli)
	yield(halfBits + int(sum%halfBits))
	yield(halfBits + int(sum/halfBits%halfBits))
}

// textBits yields a bit for every three bytes in a row, so any part of a text yields some of the same.
func textBits(text string, yield func(bit int)) {
	var gram uint32
	for i, c := range []byte(strings.Map(foldCase, text)) {
		if gram = (gram<<8 | uint32(c)) % (1 << (8 * gramBytes)); i+1 >= gramBytes {
			yield(int(uint64(gram*0x9e3779b1) * halfBits >> 32))
		}
	}
}

// foldCase joins at least the letters that Postgres's lower joins, in any locale. Unicode
// keeps adding pairs of letters, so it keeps apart only those whose pairs are settled.
func foldCase(letter rune) rune {
	within := func(first, last rune) bool { return first <= letter && letter <= last }
	switch {
	case letter <= unicode.MaxASCII, within('А', 'я'), letter == '\u212a': // The last is the Kelvin sign.
		return unicode.ToLower(letter)
	case within(0x590, 0xfff), within(0x3000, 0x9fff), within(0xac00, 0xd7ff): // Scripts that have no case.
		return letter
	case strings.ContainsRune("İıÌìÍíĨĩ", letter): // Turkish and Lithuanian lower them to i and accents, or the reverse.
		return 'i'
	case within(0x300, 0x307):
		return -1
	}
	return '?'
}

func (s *sketch) terms() pgtype.Bits {
	return pgtype.Bits{Bytes: s.bits[:], Len: sketchBits, Valid: true}
}

// save adds s to the block of the link that ends at lastID. Its span reaches back
// to the block before, so that a search reads a run of blocks as one.
func (s *sketch) save(ctx context.Context, tx pgx.Tx, lastID int64) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO audit_sketches AS saved
		VALUES ($1, tstzrange(least($2, (SELECT upper(span) FROM audit_sketches WHERE block <= $1 ORDER BY block DESC LIMIT 1)), $3, '[]'), $4)
		ON CONFLICT (block) DO UPDATE SET span = range_merge(saved.span, excluded.span), terms = saved.terms | excluded.terms`,
		lastID/blockIDs, s.oldest, s.newest, s.terms())
	return err
}

// isSaved reports whether a search would still find the rows of s.
func (s *sketch) isSaved(ctx context.Context, tx pgx.Tx, lastID int64) (saved bool, err error) {
	err = tx.QueryRow(ctx, "SELECT EXISTS (SELECT FROM audit_sketches WHERE block = $1 AND span @> tstzrange($2, $3, '[]') AND terms & $4 = $4)",
		lastID/blockIDs, s.oldest, s.newest, s.terms()).Scan(&saved)
	return saved, err
}

// removeSketches removes those whose rows all have ids up to lastID.
func removeSketches(ctx context.Context, tx pgx.Tx, lastID int64) error {
	_, err := tx.Exec(ctx, "DELETE FROM audit_sketches WHERE block < $1", lastID/blockIDs)
	return err
}

// nextBlockEndSQL finds the last link of the block that the first link after $2 ends in.
const nextBlockEndSQL = `
WITH later AS NOT MATERIALIZED (SELECT last_id FROM audit_links WHERE kind = $1 AND last_id > $2)
SELECT max(last_id) FROM later WHERE last_id < (SELECT (min(last_id) / $3 + 1) * $3 FROM later)`

// RebuildSketches makes each sketch anew from its rows. A search meanwhile sees a block's old sketch or its new one.
func (c *Chain) RebuildSketches(ctx context.Context) error {
	for after, more := int64(beforeAll), true; more; {
		err := c.locked(ctx, func(tx pgx.Tx) error {
			removed, err := reach(ctx, tx, removalKind)
			if err != nil {
				return err
			}
			var last *int64
			err = tx.QueryRow(ctx, nextBlockEndSQL, entriesTable.kind, max(after, removed), blockIDs).Scan(&last)
			if more = last != nil; !more {
				return err
			}
			err = rebuildSketch(ctx, tx, after, *last)
			after = *last
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func rebuildSketch(ctx context.Context, tx pgx.Tx, after, last int64) error {
	found, err := entriesTable.digest(ctx, tx, after, last, blockIDs+2*linkRows)
	if err != nil || found.RowCount == 0 {
		return err
	}
	// The newest block comes up again if it has grown since its turn, and is then only added to.
	if block := last / blockIDs; block != after/blockIDs {
		if _, err := tx.Exec(ctx, "DELETE FROM audit_sketches WHERE block = $1", block); err != nil {
			return err
		}
	}
	return found.sketch.save(ctx, tx, last)
}
