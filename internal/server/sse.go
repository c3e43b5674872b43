package server

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

var (
	keepAliveComment = []byte(":\n\n")
	// EventSource drops an event that has no data field.
	completeEvent = []byte("event: complete\ndata:\n\n")
)

// serveEvents speaks graphql-sse's "distinct connections" mode. A stream that ends
// without a complete event tells the client to reconnect.
func (g *graphQL) serveEvents(ctx context.Context, w http.ResponseWriter, operation *graphql.OperationContext, errs gqlerror.List) {
	ctx, end := context.WithCancel(ctx)
	defer end()
	session := ctx
	if errs == nil && operation.Operation.Operation == ast.Subscription {
		defer context.AfterFunc(lifecycleOf(ctx).draining, end)()
		var err error
		if session, err = g.connect(ctx); err != nil {
			g.answer(w, eventStream, failure(present(ctx, err)))
			return
		}
	}

	w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no") // Or nginx holds events back.
	stream := &eventWriter{w: w, timeout: g.limits.WriteTimeout, drop: end}
	stream.write(keepAliveComment)

	var keepAlive sync.WaitGroup
	keepAlive.Go(func() { stream.keepAlive(ctx, g.limits.KeepAlive) })
	defer keepAlive.Wait() // w must not be used once the handler has returned.
	defer end()

	if errs != nil {
		stream.next(failure(errs...))
	} else {
		g.execute(session, operation, stream.next)
	}
	if ctx.Err() != nil {
		return
	}
	if session.Err() != nil {
		reason := endOfSession(session)
		if fault.CodeOf(reason) == fault.Unavailable {
			return
		}
		stream.next(failure(present(ctx, reason)))
	}
	stream.write(completeEvent)
}

type eventWriter struct {
	mu      sync.Mutex
	w       http.ResponseWriter
	timeout time.Duration
	drop    func()
}

func (e *eventWriter) keepAlive(ctx context.Context, interval time.Duration) {
	for ticks := time.Tick(interval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			e.write(keepAliveComment) // A failure ends ctx.
		}
	}
}

func (e *eventWriter) next(response *graphql.Response) bool {
	return e.write([]byte("event: next\ndata: "), jsonLine(withoutEmptyData(response)), []byte("\n"))
}

// write drops a client that does not take the event in time.
func (e *eventWriter) write(event ...[]byte) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	control := http.NewResponseController(e.w)
	_ = control.SetWriteDeadline(time.Now().Add(e.timeout))
	if _, err := new(net.Buffers(event)).WriteTo(e.w); err != nil || control.Flush() != nil {
		e.drop()
		return false
	}
	_ = control.SetWriteDeadline(time.Time{}) // HTTP/2 would reset even an idle stream at the deadline.
	return true
}
