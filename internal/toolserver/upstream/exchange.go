package upstream

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// exchange is one use of a session. It travels in the context, so its headers can reach no other call.
type exchange struct {
	abort     context.CancelCauseFunc
	bytesLeft atomic.Int64
	// reached says that a request got a connection, and so may have been read.
	reached atomic.Bool

	mu sync.Mutex
	// header goes with the first request alone.
	header http.Header
	// status and failure are of the last request.
	status  int
	failure error
	// accepted says that some request got a 2xx, so a refusal since was only of the stream's resumption.
	accepted bool
}

type exchangeKey struct{}

// exchange runs talk within the limits, and turns its error into a fault.
func (s *session) exchange(parent context.Context, timeout time.Duration, header http.Header, talk func(context.Context) error) (mayHaveRun bool, err error) {
	if parent.Err() != nil {
		return false, ended(parent)
	}
	e := &exchange{header: header}
	e.bytesLeft.Store(s.pool.limits.Bytes)
	// It does not end with its parent after a success, since cutting a stream short costs its connection.
	ctx, abort := context.WithCancelCause(context.WithValue(context.Background(), exchangeKey{}, e))
	e.abort = abort
	defer func() { time.AfterFunc(grace, func() { abort(nil) }) }()
	defer context.AfterFunc(parent, func() { abort(context.Cause(parent)) })()
	defer time.AfterFunc(timeout, func() { abort(tooSlow(timeout)) }).Stop()
	secrets := s.pool.secrets.with(header)
	s.mu.Lock()
	s.secrets, s.reply = secrets, nil
	s.mu.Unlock()

	s.doubts = s.pool.doubts.Load()
	if err = talk(ctx); err == nil {
		return true, nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	refusal, refused := errors.AsType[*jsonrpc.Error](s.lastReply().Error)
	s.spoiled = !refused || ctx.Err() != nil
	switch {
	case ctx.Err() != nil:
		err = ended(ctx)
	case refused:
		err = refusedWith(refusal, secrets)
	case e.failure != nil:
		err = unreachable(e.failure)
	case e.status >= http.StatusMultipleChoices:
		return e.accepted || !turnedAway[e.status], answeredWith(e.status, err, secrets)
	case fault.Is(err):
		err = Reword(err, "%s")
	default:
		err = errNonsense
	}
	return e.reached.Load(), err
}

// RoundTrip adds the credential, and holds the reply to the exchange's limit.
func (s *session) RoundTrip(request *http.Request) (*http.Response, error) {
	e, ok := request.Context().Value(exchangeKey{}).(*exchange)
	if !ok {
		return nil, errors.New("a request outside any exchange")
	}
	request = request.Clone(httptrace.WithClientTrace(request.Context(), &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { e.reached.Store(true) }}))
	request.GetBody = nil // With it, net/http may send the request again.
	e.mu.Lock()
	maps.Copy(request.Header, e.header)
	e.header = nil
	e.mu.Unlock()
	s.identify(request.Header)

	response, err := s.pool.transport.RoundTrip(request)
	if err != nil {
		e.note(0, err)
		return nil, err
	}
	e.note(response.StatusCode, nil)
	response.Body = &limitedBody{response.Body, e, s.pool.limits.Bytes}
	if response.StatusCode != http.StatusOK || !strings.HasPrefix(response.Header.Get("Content-Type"), "application/json") {
		return response, nil
	}
	// After JSON that is no reply, the SDK would wait on for one.
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body) // The SDK refuses what has broken off.
	if gjson.GetBytes(body, "method").Exists() {
		e.abort(errNonsense)
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

func (e *exchange) note(status int, failure error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.status, e.failure, e.accepted = status, failure, e.accepted || status/100 == 2
}

func (s *session) identify(header http.Header) {
	header.Set("User-Agent", "Gatehouse")
	if s.pool.token != "" {
		header.Set("Authorization", "Bearer "+s.pool.token)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.version != "" { // The SDK tells the version only to a connection of its own type.
		header.Set("Mcp-Protocol-Version", s.version)
	}
}

type limitedBody struct {
	io.ReadCloser
	exchange *exchange
	limit    int64
}

func (b *limitedBody) Read(buffer []byte) (int, error) {
	n, err := b.ReadCloser.Read(buffer)
	if b.exchange.bytesLeft.Add(-int64(n)) < 0 {
		err = fault.LimitExceeded.New("its answer is over the limit of %d bytes", b.limit)
		b.exchange.abort(err)
		return 0, err
	}
	return n, err
}
