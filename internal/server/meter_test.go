package server

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/assert"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

func TestLargeResponsesTakeTurnsThatLapse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := &graphQL{limits: Limits{}.orDefaults(), large: make(chan struct{}, largeAtOnce)}
		const waiting = 20
		admitted, refusals := make(chan *meter, waiting), make(chan error, waiting)
		for range waiting {
			go func() {
				m := &meter{graphQL: g, kind: ast.Query}
				if m.add(smallResponse+1) && m.admit() {
					admitted <- m
				} else {
					refusals <- m.refusal(&graphql.Response{})
				}
			}()
		}
		synctest.Wait()
		assert.Len(t, admitted, 2)
		small := &meter{graphQL: g, kind: ast.Query}
		assert.True(t, small.add(smallResponse) && small.admit())

		(<-admitted).release()
		synctest.Wait()
		assert.Len(t, admitted, 2)
		time.Sleep(largeTurn)
		synctest.Wait()
		assert.Len(t, admitted, 4)
		assert.Equal(t, fault.LimitExceeded, fault.CodeOf(<-refusals))
	})
}
