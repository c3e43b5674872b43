package client

import (
	"context"
	"maps"
	"time"
)

const pageTimeout = time.Minute

// Page is one page of a connection.
type Page[T any] struct {
	Nodes    []T
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
}

// ReadPage runs a query that takes $after and names its connection "page".
func ReadPage[T any](ctx context.Context, c *Client, query string, vars Vars, after string) (Page[T], error) {
	all := Vars{"after": after}
	maps.Copy(all, vars)
	var data struct{ Page Page[T] }
	err := c.DoWithin(ctx, pageTimeout, query, all, &data)
	return data.Page, err
}

// All returns the nodes of every page of such a query.
func All[T any](ctx context.Context, c *Client, query string) (nodes []T, err error) {
	for after, more := "", true; more; {
		page, err := ReadPage[T](ctx, c, query, nil, after)
		if err != nil {
			return nil, err
		}
		nodes, after, more = append(nodes, page.Nodes...), page.PageInfo.EndCursor, page.PageInfo.HasNextPage
	}
	return nodes, nil
}
