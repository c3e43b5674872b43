// Package page reads a query one keyset page at a time.
package page

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// The sizes of a page.
const (
	DefaultSize = 50
	MaxSize     = 100
)

// Request names a page: the First rows that follow the cursor After.
type Request struct {
	First int
	After string
}

// New fills in what a client left out.
func New(first *int, after *string) Request {
	request := Request{First: DefaultSize}
	if first != nil {
		request.First = *first
	}
	if after != nil {
		request.After = *after
	}
	return request
}

// Info says how to go on.
type Info struct {
	HasNextPage bool
	EndCursor   *string
}

// Of is a page of rows.
type Of[T any] struct {
	Nodes    []*T
	PageInfo Info
}

// Up reads a page in rising order of a unique column, whose value key returns.
func Up[T any, K string | int64](query *gorm.DB, request Request, column string, key func(*T) K) (*Of[T], error) {
	return load(query.Order(column), request, key, func(last K) clause.Expr { return gorm.Expr(column+" > ?", last) })
}

// Down is Up in falling order.
func Down[T any, K string | int64](query *gorm.DB, request Request, column string, key func(*T) K) (*Of[T], error) {
	return load(query.Order(column+" DESC"), request, key, func(last K) clause.Expr { return gorm.Expr(column+" < ?", last) })
}

// Moment places a row in a log.
type Moment struct {
	Timestamp time.Time `json:"t"`
	ID        int64     `json:"i"`
}

// Newest reads a page of a log, backwards by timestamp and then by id.
func Newest[T any](query *gorm.DB, request Request, key func(*T) Moment) (*Of[T], error) {
	return load(query.Order(`"timestamp" DESC, id DESC`), request, key, before)
}

func before(last Moment) clause.Expr {
	return gorm.Expr(`"timestamp" <= ? AND ("timestamp" < ? OR id < ?)`, last.Timestamp, last.Timestamp, last.ID)
}

// InOrderWritten reads a page of a log forwards by id. It can go on from a cursor of Newest.
func InOrderWritten[T any](query *gorm.DB, request Request, key func(*T) Moment) (*Of[T], error) {
	return load(query.Order("id"), request, key, writtenAfter)
}

func writtenAfter(last Moment) clause.Expr { return gorm.Expr("id > ?", last.ID) }

func load[T, K any](query *gorm.DB, request Request, key func(*T) K, beyond func(K) clause.Expr) (*Of[T], error) {
	if request.First > MaxSize {
		return nil, fault.LimitExceeded.New("first is %d; a page holds at most %d items", request.First, MaxSize)
	}
	if request.First < 0 {
		return nil, fault.InvalidInput.New("first must not be negative")
	}
	if request.After != "" {
		last, err := Key[K](request.After)
		if err != nil {
			return nil, err
		}
		query = query.Where(beyond(last))
	}
	page := &Of[T]{}
	// One more row shows whether another page follows.
	if err := query.Limit(request.First + 1).Find(&page.Nodes).Error; err != nil {
		return nil, fmt.Errorf("read a page of %T: %w", *new(T), err)
	}
	if len(page.Nodes) > request.First {
		page.Nodes, page.PageInfo.HasNextPage = page.Nodes[:request.First], true
	}
	if count := len(page.Nodes); count > 0 {
		var err error
		if page.PageInfo.EndCursor, err = Cursor(key(page.Nodes[count-1])); err != nil {
			return nil, err
		}
	}
	return page, nil
}

// Cursor returns the cursor that stands at a key.
func Cursor(key any) (*string, error) {
	raw, err := json.Marshal(key)
	return new(base64.RawURLEncoding.EncodeToString(raw)), err
}

// Key returns the key that a cursor stands at.
func Key[K any](cursor string) (key K, _ error) {
	raw, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || json.Unmarshal(raw, &key) != nil {
		return key, fault.InvalidInput.New("after is not a cursor of this list; pass a page's endCursor")
	}
	return key, nil
}
