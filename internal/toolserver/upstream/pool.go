package upstream

import (
	"context"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/webhook/outbound"
)

const (
	// trustedIdle is how long a session is taken to be alive without asking.
	trustedIdle = 2 * time.Second
	maxIdle     = 5 * time.Minute
	// grace lets a reply's stream end, and a cancellation go out, before their connection is cut.
	grace = time.Second
)

// pool lends each session to one call at a time, because the SDK fails a whole session for one bad reply.
type pool struct {
	url, token string
	limits     Limits
	secrets    secrets
	transport  *http.Transport
	// doubts counts the signs that the server may have restarted.
	doubts atomic.Int64

	mu     sync.Mutex
	idle   []*session // the longest idle first
	closed bool
}

func newPool(url, token string, limits Limits) *pool {
	p := &pool{url: url, token: token, limits: limits, secrets: secretsOf(url, token), transport: outbound.Transport()}
	p.transport.MaxIdleConns, p.transport.MaxIdleConnsPerHost = limits.Calls, limits.Calls
	p.transport.MaxResponseHeaderBytes = 64 << 10
	// Node and uvicorn hang up after five seconds, and a call that crossed with that could not be sent again.
	p.transport.IdleConnTimeout = 4 * time.Second
	dial := p.transport.DialContext
	p.transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return watchedConn{conn, &p.doubts}, nil
	}
	return p
}

type watchedConn struct {
	net.Conn
	closes *atomic.Int64
}

func (c watchedConn) Close() error {
	c.closes.Add(1)
	return c.Conn.Close()
}

// take lends a session. One that the server may have lost is tried with a ping, since a call has only one try.
func (p *pool) take(ctx context.Context) (*session, error) {
	s := p.pop()
	if s != nil && s.mcp.ID() == "" {
		return s, nil // The server keeps nothing that it could lose.
	}
	if s != nil && s.doubts == p.doubts.Load() && time.Since(s.usedAt) < trustedIdle {
		return s, nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, p.limits.Reach, tooSlow(p.limits.Reach))
	defer cancel()
	if s != nil {
		if _, err := s.exchange(ctx, p.limits.Reach, nil, func(ctx context.Context) error { return s.mcp.Ping(ctx, nil) }); err == nil {
			return s, nil
		}
		p.giveBack(s)
	}
	return p.connect(ctx)
}

func (p *pool) pop() (s *session) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		s = p.idle[last]
		p.idle = slices.Delete(p.idle, last, last+1)
	}
	return s
}

func (p *pool) giveBack(s *session) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s.spoiled || p.closed {
		p.doubts.Add(1)
		time.AfterFunc(grace, s.end)
		return
	}
	s.usedAt = time.Now()
	p.idle = append(p.idle, s)
}

func (p *pool) endIdle(longerThan time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = slices.DeleteFunc(p.idle, func(s *session) bool {
		old := time.Since(s.usedAt) >= longerThan
		if old {
			go s.end()
		}
		return old
	})
}

func (p *pool) close() {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.endIdle(0)
}
