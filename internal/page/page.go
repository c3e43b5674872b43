// Package page reads a query one keyset page at a time.
package page

import (
	"encoding/base64"
	"encoding/json"

	"gorm.io/gorm"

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
	return load(query.Order(column), request, column+" > ?", key)
}

// Down is Up in falling order.
func Down[T any, K string | int64](query *gorm.DB, request Request, column string, key func(*T) K) (*Of[T], error) {
	return load(query.Order(column+" DESC"), request, column+" < ?", key)
}

func load[T any, K string | int64](query *gorm.DB, request Request, beyond string, key func(*T) K) (*Of[T], error) {
	if request.First > MaxSize {
		return nil, fault.LimitExceeded.New("first is %d; a page holds at most %d items", request.First, MaxSize)
	}
	if request.First < 0 {
		return nil, fault.InvalidInput.New("first must not be negative")
	}
	if request.After != "" {
		var last K
		raw, err := base64.RawURLEncoding.DecodeString(request.After)
		if err != nil || json.Unmarshal(raw, &last) != nil {
			return nil, fault.InvalidInput.New("after is not a cursor of this list; pass a page's endCursor")
		}
		query = query.Where(beyond, last)
	}
	page := &Of[T]{}
	if err := query.Limit(request.First + 1).Find(&page.Nodes).Error; err != nil {
		return nil, err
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
func Cursor[K string | int64](key K) (*string, error) {
	raw, err := json.Marshal(key)
	return new(base64.RawURLEncoding.EncodeToString(raw)), err
}
