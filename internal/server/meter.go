package server

import (
	"bytes"
	"context"
	"io"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

const (
	// An object and a field count for more than their JSON, since gqlgen holds a tree of them before it writes any.
	objectBytes = 256
	fieldBytes  = 48

	// Responses larger than smallResponse take turns, largeAtOnce at a time. A turn
	// lapses, so that a slow reader or a wait for a person cannot keep it.
	smallResponse = 1 << 20
	largeAtOnce   = 2
	largeTurn     = 5 * time.Second
	maxLargeWait  = 30 * time.Second
)

// meter adds up a response's size while its fields resolve, and resolves no more of them once it is too large.
// The query alone cannot tell, since the size of a text or a list is in the data.
type meter struct {
	*graphQL
	kind  ast.Operation
	ended <-chan struct{}
	bytes atomic.Int64
	// objects counts those whose objectBytes are in bytes, and will not be in the JSON.
	objects atomic.Int64

	admitted sync.Once
	leave    func()
	crowded  atomic.Bool
	// paging lets one page be read at a time, since its rows take memory whichever fields are selected.
	paging sync.Mutex
}

type meterKey struct{}

// metered makes operation report to a new meter, which must be released.
func (g *graphQL) metered(ctx context.Context, operation *graphql.OperationContext) (context.Context, *meter) {
	m := &meter{graphQL: g, kind: operation.Operation.Operation, ended: ctx.Done()}
	operation.ResolverMiddleware, operation.RootResolverMiddleware = m.field, m.rootField
	return context.WithValue(ctx, meterKey{}, m), m
}

func (m *meter) add(size int) (fits bool) { return m.bytes.Add(int64(size)) <= m.limits.ResponseBytes }

func (m *meter) overrun() bool { return m.bytes.Load() > m.limits.ResponseBytes }

func (m *meter) stopped() bool { return m.overrun() || m.crowded.Load() }

// field answers null past the limit, since an error for each field would be large too.
func (m *meter) field(ctx context.Context, next graphql.Resolver) (any, error) {
	if m.stopped() {
		return graphql.Null, nil
	}
	at := graphql.GetFieldContext(ctx)
	if isRoot := at.Parent == nil || at.Parent.Parent == nil; !isRoot && at.Field.Definition.Type.Elem != nil {
		// gqlgen fails a list whose context has ended, which would lose the answer to a wait that a shutdown cut short.
		ctx = context.WithoutCancel(ctx)
	}
	value, err := next(ctx)
	if err != nil {
		return nil, err
	}
	size, objects := sizeOf(reflect.ValueOf(value), at.Field.Selections)
	if m.objects.Add(int64(objects)); !m.add(size+objects*objectBytes) || !m.admit() {
		return graphql.Null, nil
	}
	return value, nil
}

// admit makes a large response wait for its turn before it grows any further.
func (m *meter) admit() bool {
	if m.kind == ast.Subscription || m.bytes.Load() <= smallResponse {
		return true
	}
	m.admitted.Do(func() {
		select {
		case m.large <- struct{}{}:
			leave := sync.OnceFunc(func() { <-m.large })
			time.AfterFunc(largeTurn, leave)
			m.leave = leave
		case <-time.After(maxLargeWait):
			m.crowded.Store(true)
		case <-m.ended:
			m.crowded.Store(true)
		}
	})
	return !m.crowded.Load()
}

// rootField writes a large response into one allocation, since growing by steps takes three times as much.
func (m *meter) rootField(ctx context.Context, next graphql.RootResolver) graphql.Marshaler {
	if at := graphql.GetRootFieldContext(ctx); at != nil && strings.HasSuffix(at.Field.Definition.Type.Name(), "Connection") {
		m.paging.Lock()
		defer m.paging.Unlock()
	}
	value := next(ctx)
	isNull := value == graphql.Null || value == graphql.RequiredNull // gqlgen compares these by address.
	if isNull || m.bytes.Load() <= smallResponse {
		return value
	}
	return graphql.WriterFunc(func(w io.Writer) {
		if m.stopped() {
			return
		}
		if buffer, ok := w.(*bytes.Buffer); ok {
			buffer.Grow(max(int(m.bytes.Load()-m.objects.Load()*objectBytes)-buffer.Len(), 0))
		}
		value.MarshalGQL(w)
	})
}

// sent starts the count anew for a subscription's next event.
func (m *meter) sent() {
	if m.kind == ast.Subscription {
		m.bytes.Store(0)
		m.objects.Store(0)
	}
}

func (m *meter) release() {
	m.admitted.Do(func() {}) // A deferred field may still be running.
	if m.leave != nil {
		m.leave()
	}
}

// refusal says why response must not be sent, or is nil.
func (m *meter) refusal(response *graphql.Response) error {
	var effect string
	if m.kind == ast.Mutation {
		effect = ". What the mutation has changed so far stands"
	}
	switch {
	case m.overrun() || int64(len(response.Data)) > m.limits.ResponseBytes:
		return fault.LimitExceeded.New("the response would be larger than %d bytes; ask for smaller pages or fewer fields%s", m.limits.ResponseBytes, effect)
	case m.crowded.Load():
		return fault.Busy("the server is sending too many large responses; try again, or ask for less%s", effect)
	}
	return nil
}

// presentMetered counts a field's error as a part of the response.
func presentMetered(ctx context.Context, err error) *gqlerror.Error {
	shown := present(ctx, err)
	if m, ok := ctx.Value(meterKey{}).(*meter); ok && !m.add(objectBytes+len(shown.Message)+len(shown.Path.String())) {
		return nil
	}
	return shown
}

// sizeOf is a text's size, or that of objects' keys with the number of objects. fieldBytes covers any other value.
func sizeOf(value reflect.Value, selections ast.SelectionSet) (size, objects int) {
	switch value = reflect.Indirect(value); {
	case !value.IsValid():
	case len(selections) > 0 && value.Kind() == reflect.Slice:
		return value.Len() * sizeOfKeys(selections), value.Len()
	case len(selections) > 0:
		return sizeOfKeys(selections), 1
	case value.Kind() == reflect.String:
		size = escapedSize(value.String())
	case value.Kind() == reflect.Slice:
		for i := range value.Len() {
			item, _ := sizeOf(value.Index(i), nil)
			size += fieldBytes + item
		}
	}
	return size, 0
}

func sizeOfKeys(selections ast.SelectionSet) (size int) {
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.Field:
			size += fieldBytes + len(s.Alias)
		case *ast.InlineFragment:
			size += sizeOfKeys(s.SelectionSet)
		case *ast.FragmentSpread:
			size += sizeOfKeys(s.Definition.SelectionSet)
		}
	}
	return size
}

func escapedSize(text string) int {
	size := len(text)
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"', c == '\\', c == '\n', c == '\r', c == '\t':
			size++
		case c < ' ':
			size += len(`\u0000`) - 1
		}
	}
	return size
}
