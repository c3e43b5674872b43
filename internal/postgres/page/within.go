package page

import (
	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// NewestWithin is Newest that reads only at the times in spans, a query of closed ranges named span. It reads
// them one by one until the page is full. The rows are loaded through db, which has any preloads.
func NewestWithin[T any](db, query, spans *gorm.DB, request Request, key func(*T) Moment) (*Of[T], error) {
	query, err := bound(query.Where(`"timestamp" BETWEEN lower(span) AND upper(span)`).Order(newestFirst), request, before)
	if err != nil {
		return nil, err
	}
	return readLazily(db, request, key, `
		SELECT found.* FROM (SELECT unnest(range_agg(span)) AS span FROM (?) AS given ORDER BY 1 DESC) AS spans, LATERAL (?) AS found
		ORDER BY span DESC, `+newestFirst+` LIMIT ?`, spans, query, request.First+1)
}

// InOrderWrittenWithin is to InOrderWritten what NewestWithin is to Newest. Given the cursor's id,
// spans selects ranges of ids that do not overlap: each has a place in their order, and the bounds above and last.
func InOrderWrittenWithin[T any](db, query *gorm.DB, spans func(after int64) *gorm.DB, request Request, key func(*T) Moment) (*Of[T], error) {
	var after int64
	query, err := bound(query.Where("id > above AND id <= last").Order("id"), request, func(last Moment) clause.Expr {
		after = last.ID
		return writtenAfter(last)
	})
	if err != nil {
		return nil, err
	}
	return readLazily(db, request, key,
		`SELECT found.* FROM (SELECT * FROM (?) AS given ORDER BY place) AS spans, LATERAL (?) AS found ORDER BY place, id LIMIT ?`,
		spans(after), query, request.First+1)
}

// readLazily holds Postgres to the order of an index. Expecting few rows in a span, the planner would otherwise read and sort them all.
// JIT is off because the penalty on the one sort that remains, of the spans, would trigger it.
func readLazily[T any](db *gorm.DB, request Request, key func(*T) Moment, statement string, args ...any) (page *Of[T], err error) {
	err = db.Transaction(func(tx *gorm.DB) (err error) {
		if err = tx.Exec("SELECT set_config('enable_sort', 'off', true), set_config('jit', 'off', true)").Error; err == nil {
			page, err = read(tx.Raw(statement, args...), request, key)
		}
		return err
	})
	return page, err
}
