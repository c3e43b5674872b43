package tools

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

const (
	beatInterval = time.Second
	// writeTimeout is how long a client may take to accept one write.
	writeTimeout = 15 * time.Second
	working      = "Working"
)

// reply is the SDK's answer in plain JSON, unless the call lasts. It then becomes
// a stream of events: signs of life, so that no client or proxy gives up, and last the answer.
type reply struct {
	http.ResponseWriter
	// token is the client's progressToken, if it gave one.
	token json.RawMessage

	mu sync.Mutex
	// beats is 0 until the reply is a stream.
	beats   int
	timer   *time.Timer // nil while no call is running
	doing   string
	dropped bool
}

// keepAlive beats until stop is called.
func (r *reply) keepAlive() (stop func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.doing = working
	r.timer = time.AfterFunc(beatInterval, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.beat()
	})
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.timer.Stop()
		r.timer = nil
	}
}

// say tells the client, at once and with each beat, what its call is doing.
func (r *reply) say(doing string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.doing = doing
	r.beat()
}

func (r *reply) beat() {
	if r.timer == nil || r.dropped {
		return
	}
	r.timer.Reset(beatInterval)
	r.stream()
	r.beats++
	event := ": " + r.doing + "\n\n"
	if r.token != nil {
		const progress = `{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":%s,"progress":%d,"message":%q}}`
		event = fmt.Sprintf("event: message\ndata: "+progress+"\n\n", r.token, r.beats, r.doing)
	}
	// A write that fails ends the request's context.
	_, _ = io.WriteString(r.bounded(), event)
	_ = http.NewResponseController(r.ResponseWriter).Flush()
}

func (r *reply) stream() {
	if r.beats == 0 {
		r.Header().Set("Content-Type", "text/event-stream")
		r.Header().Set("X-Accel-Buffering", "no") // or nginx holds the beats back
	}
}

func (r *reply) bounded() io.Writer {
	_ = http.NewResponseController(r.ResponseWriter).SetWriteDeadline(time.Now().Add(writeTimeout))
	return r.ResponseWriter
}

// drop ends the reply with no answer, as a call that was cancelled must.
func (r *reply) drop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.beat()
	r.dropped = r.dropped || r.beats > 0
}

// refuse answers with an HTTP error instead, unless it is too late for one.
func (r *reply) refuse(shown *fault.Error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.beats == 0 {
		r.dropped = true
		refuse(r.ResponseWriter, shown)
	}
}

func (r *reply) WriteHeader(status int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.beats == 0 && !r.dropped {
		r.ResponseWriter.WriteHeader(status)
	}
}

// Write is given a call's whole answer at once, on one line.
func (r *reply) Write(answer []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.dropped:
		return len(answer), nil
	case r.beats == 0:
		return r.bounded().Write(answer)
	}
	_, err := fmt.Fprintf(r.bounded(), "event: message\ndata: %s\n\n", answer)
	return len(answer), err
}

// Unwrap lets the SDK flush a stream of its own.
func (r *reply) Unwrap() http.ResponseWriter { return r.ResponseWriter }
