package server

import (
	"bufio"
	"context"
	"encoding/json"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

const subprotocol = "graphql-transport-ws"

// The protocol's close codes.
const (
	closeBadMessage     websocket.StatusCode = 4400
	closeUnauthorized   websocket.StatusCode = 4401
	closeForbidden      websocket.StatusCode = 4403
	closeBadSubprotocol websocket.StatusCode = 4406
	closeInitTimeout    websocket.StatusCode = 4408
	closeDuplicateID    websocket.StatusCode = 4409
	closeRepeatedInit   websocket.StatusCode = 4429
)

const (
	maxCloseReason = 123
	// maxInitBytes keeps a socket cheap until it has shown a token.
	maxInitBytes = 64 << 10
)

type incoming struct {
	Type    string          `json:"type"`
	ID      string          `json:"id"`
	Payload json.RawMessage `json:"payload"`
}

type outgoing struct {
	Type    string `json:"type"`
	ID      string `json:"id,omitempty"`
	Payload any    `json:"payload,omitempty"`
}

// socket is one graphql-transport-ws connection.
type socket struct {
	*graphQL
	nextPing atomic.Pointer[time.Timer]
	conn     *websocket.Conn
	// session is what Connect returned, and nil until then.
	session context.Context // It is the connection's lifetime, learnt midway.
	workers sync.WaitGroup

	mu      sync.Mutex
	running map[string]*runningOperation
	busy    int // Unlike running, it counts cancelled operations until they return.
}

func (g *graphQL) serveSocket(ctx context.Context, w http.ResponseWriter, r *http.Request) {
	if origin := r.Header.Get("Origin"); origin != "" && !isOwnOrigin(origin, r) && !g.origins.allow(origin) {
		g.respond(w, plainJSON, http.StatusForbidden,
			failure(clientError(fault.Forbidden, "this page's origin may not connect; add it to the server's allowed origins")))
		return
	}
	life := lifecycleOf(ctx)
	life.sockets.Add(1)
	conn, err := websocket.Accept(smallBuffers{w}, r, &websocket.AcceptOptions{Subprotocols: []string{subprotocol}, InsecureSkipVerify: true}) // The origin is checked above.
	if err != nil {
		life.sockets.Done()
		return // Accept has answered.
	}
	s := &socket{graphQL: g, conn: conn, running: map[string]*runningOperation{}}
	// The handler returns, so that a quiet socket does not keep the request, its buffers and its stack.
	ctx = auth.WithToken(context.WithValue(life.requests, requestIDKey{}, RequestID(ctx)), auth.TokenFrom(ctx))
	go func() {
		defer life.sockets.Done()
		defer context.AfterFunc(life.draining, func() { s.close(websocket.StatusGoingAway, errShuttingDown.Error()) })()
		s.serve(ctx)
	}()
}

// smallBuffers gives a socket buffers that fit its usual messages. Longer ones bypass them.
type smallBuffers struct{ http.ResponseWriter }

func (w smallBuffers) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffered, err := http.NewResponseController(w.ResponseWriter).Hijack()
	if err != nil || buffered.Reader.Buffered()+buffered.Writer.Buffered() > 0 {
		return conn, buffered, err
	}
	return conn, bufio.NewReadWriter(bufio.NewReaderSize(conn, 256), bufio.NewWriterSize(conn, 512)), nil
}

func (s *socket) serve(ctx context.Context) {
	defer s.workers.Wait()
	ctx, end := context.WithCancel(ctx)
	defer end()
	defer s.conn.CloseNow() //nolint:errcheck // It is usually closed already.
	defer func() {
		if value := recover(); value != nil {
			s.refuse(ctx, recovered(ctx, value))
		}
	}()
	if s.conn.Subprotocol() != subprotocol {
		s.close(closeBadSubprotocol, "use the subprotocol "+subprotocol)
		return
	}

	s.conn.SetReadLimit(maxInitBytes)
	impatience := time.AfterFunc(s.limits.InitTimeout, func() { s.close(closeInitTimeout, "send connection_init first") })
	defer impatience.Stop()
	for {
		_, text, err := s.conn.Read(ctx)
		if err != nil {
			return
		}
		var message incoming
		if err := decodeJSON("the message", text, &message); err != nil {
			s.close(closeBadMessage, err.Error())
			return
		}
		if message.Type == "connection_init" {
			impatience.Stop()
		}
		if !s.handle(ctx, message) {
			return
		}
	}
}

// handle reports whether the socket is still open.
func (s *socket) handle(ctx context.Context, message incoming) bool {
	switch message.Type {
	case "connection_init":
		return s.initialise(ctx, message.Payload)
	case "ping":
		return s.send(outgoing{Type: "pong"})
	case "pong":
		return true
	case "subscribe":
		return s.subscribe(message)
	case "complete":
		s.cancel(message.ID)
		return true
	default:
		return s.close(closeBadMessage, "the message's type is not one of "+subprotocol)
	}
}

func (s *socket) initialise(ctx context.Context, payload json.RawMessage) bool {
	if s.session != nil {
		return s.close(closeRepeatedInit, "send connection_init once")
	}
	var parameters map[string]any
	if len(payload) > 0 {
		if err := decodeJSON("the payload", payload, &parameters); err != nil {
			return s.close(closeBadMessage, err.Error())
		}
	}
	if token := tokenIn(parameters); token != "" {
		ctx = auth.WithToken(ctx, token)
	}
	session, err := s.connect(ctx)
	if err != nil {
		return s.refuse(ctx, err)
	}
	s.session = session
	s.conn.SetReadLimit(s.limits.BodyBytes)
	s.keepAlive()
	context.AfterFunc(session, func() {
		s.nextPing.Load().Stop() // It would keep the socket in memory.
		if ctx.Err() == nil {
			s.refuse(ctx, endOfSession(session))
		}
	})
	return s.send(outgoing{Type: "connection_ack"})
}

// tokenIn finds Authorization, in any letter case, with or without "Bearer".
func tokenIn(parameters map[string]any) string {
	for name, value := range parameters {
		if text, ok := value.(string); ok && strings.EqualFold(name, "Authorization") {
			if token := auth.BearerToken(text); token != "" {
				return token
			}
			return strings.TrimSpace(text)
		}
	}
	return ""
}

// keepAlive pings until the socket closes, and holds no goroutine in between.
func (s *socket) keepAlive() {
	s.nextPing.Store(time.AfterFunc(s.limits.KeepAlive, func() {
		ctx, cancel := context.WithTimeout(context.Background(), s.limits.WriteTimeout)
		defer cancel()
		if s.conn.Ping(ctx) == nil {
			s.keepAlive()
		} else {
			_ = s.conn.CloseNow()
		}
	}))
}

// send drops a client that does not take the message in time.
// It ignores the operation's context, whose end in mid-write would close the whole socket.
func (s *socket) send(message outgoing) bool {
	text := jsonLine(message)
	ctx, cancel := context.WithTimeout(context.Background(), s.limits.WriteTimeout)
	defer cancel()
	if s.conn.Write(ctx, websocket.MessageText, text) != nil {
		_ = s.conn.CloseNow()
		return false
	}
	return true
}

// refuse closes with a code that tells the client whether its token or the server is at fault.
func (s *socket) refuse(ctx context.Context, err error) bool {
	status := websocket.StatusTryAgainLater
	if code := fault.CodeOf(err); code == fault.Unauthenticated || code == fault.Forbidden {
		status = closeForbidden
	}
	return s.close(status, present(ctx, err).Message)
}

// close returns false, for handlers to pass on.
func (s *socket) close(status websocket.StatusCode, reason string) bool {
	_ = s.conn.Close(status, shorten(reason, maxCloseReason)) // It closes even when the client does not answer.
	return false
}
