package audit

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gorm.io/gorm"
)

// maxSearchBits bounds the query for a long text. Fewer bits only pass over fewer blocks.
const maxSearchBits = 32

// bits returns what the sketch of a matching entry has, for the fields that no index serves.
func (f *Filter) bits() (bits []int) {
	if f == nil {
		return nil
	}
	if f.PermissionType != nil {
		bits = append(bits, wordBit([]byte(*f.PermissionType)))
	}
	if f.Result != "" {
		bits = append(bits, wordBit([]byte(f.Result)))
	}
	if f.DecidedBy != nil {
		bits = append(bits, wordBit([]byte(*f.DecidedBy)))
	}
	textBits(f.ResourceContains, func(bit int) { bits = append(bits, bit) })
	slices.Sort(bits)
	bits = slices.Compact(bits)
	bits = bits[:min(len(bits), maxSearchBits)]
	if f.CallerID != "" {
		callerBits([]byte(f.CallerID), func(bit int) { bits = append(bits, bit) })
	}
	return bits
}

// feedsBySketch reports whether sketches serve a feed best. Only a caller's bits are rare enough, and a narrow index still does better.
func (f *Filter) feedsBySketch() bool {
	return f != nil && f.CallerID != "" && cmp.Or(f.RunID, f.RequestID, f.AnsweredByUserID, f.ProjectID) == ""
}

// The upper bound on id tells the planner that few rows are unsealed. The count keeps it from seeking the earliest by time.
const unsealedSpanSQL = `
SELECT tstzrange(min("timestamp"), max("timestamp"), '[]') FROM audit_entries
WHERE id > (SELECT coalesce(max(last_id), ?) FROM audit_links WHERE kind = ?) AND id <= (SELECT max(id) FROM audit_entries) HAVING count(*) > 0`

// spansWith selects the times at which an entry with these bits can stand: those of the blocks that have them, and of the unsealed rows.
func spansWith(db *gorm.DB, bits []int) *gorm.DB {
	return db.Raw("? UNION ALL"+unsealedSpanSQL, blocksWith(db, bits).Select("span"), int64(beforeAll), entriesTable.kind)
}

// idsWith selects the ids beyond after that a matching entry can have, as page.InOrderWrittenWithin takes them.
// A block holds the rows of the links that end in it.
func idsWith(db *gorm.DB, f *Filter, after int64) *gorm.DB {
	sealedBelow := func(id string) *gorm.DB {
		return db.Table("audit_links").Select("coalesce(max(last_id), ?)", int64(beforeAll)).Where("kind = ? AND last_id < "+id, entriesTable.kind)
	}
	afterAll := fmt.Sprint(int64(math.MaxInt64))
	first, next := fmt.Sprint("block * ", blockIDs), fmt.Sprint("(block + 1) * ", blockIDs)
	blocks := blocksWith(db, f.bits()).Where("block >= ?", after/blockIDs).Order("block").
		Where("span && tstzrange(?, NULL) AND span && tstzrange(NULL, ?)", f.Since, f.Until).
		Select("block AS place, (?) AS above, (?) AS last", sealedBelow(first), sealedBelow(next))
	return db.Raw("(?) UNION ALL SELECT "+afterAll+", (?), "+afterAll, blocks, sealedBelow(afterAll))
}

func blocksWith(db *gorm.DB, bits []int) *gorm.DB {
	blocks := db.Table("audit_sketches")
	for _, bit := range bits {
		blocks = blocks.Where("get_bit(terms, ?) = 1", bit)
	}
	return blocks
}
