package server

import (
	"bytes"
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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

func TestAnOperationReadsOnePageAtATime(t *testing.T) {
	m := &meter{graphQL: &graphQL{limits: Limits{}.orDefaults()}, kind: ast.Query}
	holdsTheTurn := func(typeName string) (held bool) {
		field := &ast.Field{Definition: &ast.FieldDefinition{Type: ast.NonNullNamedType(typeName, nil)}}
		ctx := graphql.WithRootFieldContext(t.Context(), &graphql.RootFieldContext{Field: graphql.CollectedField{Field: field}})
		m.rootField(ctx, func(context.Context) graphql.Marshaler {
			if held = !m.paging.TryLock(); !held {
				m.paging.Unlock()
			}
			return graphql.Null
		})
		return held
	}
	assert.True(t, holdsTheTurn("RunConnection"))
	assert.False(t, holdsTheTurn("PermissionRequest"), "a wait for a person must not hold up a page")
}

func TestRoomIsMadeForAResponsesJSONAndNotForItsTree(t *testing.T) {
	const objects = 50_000
	m := &meter{graphQL: &graphQL{limits: Limits{}.orDefaults(), large: make(chan struct{}, 1)}, kind: ast.Query}
	defer m.release()
	list := graphql.WithFieldContext(t.Context(), &graphql.FieldContext{Field: graphql.CollectedField{Selections: ast.SelectionSet{&ast.Field{Alias: "id"}}}})
	var response bytes.Buffer
	m.rootField(t.Context(), func(context.Context) graphql.Marshaler {
		_, err := m.field(list, func(context.Context) (any, error) { return make([]struct{}, objects), nil })
		require.NoError(t, err)
		return graphql.True
	}).MarshalGQL(&response)
	assert.Greater(t, response.Cap(), objects*len(`{"id":0},`))
	assert.Less(t, response.Cap(), objects*objectBytes/2)
}
