package client

import (
	"context"
	"iter"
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

// All yields the nodes of every page of such a query. An error is the last thing that it yields.
func All[T any](ctx context.Context, c *Client, query string, vars Vars) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for after, more := "", true; more; {
			page, err := ReadPage[T](ctx, c, query, vars, after)
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, node := range page.Nodes {
				if !yield(node, nil) {
					return
				}
			}
			after, more = page.PageInfo.EndCursor, page.PageInfo.HasNextPage
		}
	}
}
