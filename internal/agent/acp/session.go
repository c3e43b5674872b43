package acp

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	sdk "github.com/coder/acp-go-sdk"
)

// session is the client's side of one turn.
type session struct {
	ctx    context.Context
	fail   context.CancelCauseFunc
	client Client
	wire   *wire

	replayed, prompted atomic.Bool

	mu        sync.Mutex
	result    Result
	closed    bool
	callbacks sync.WaitGroup
}

func newSession(ctx context.Context, agent io.ReadWriter, client Client) *session {
	s := &session{client: client}
	s.ctx, s.fail = context.WithCancelCause(ctx)
	s.wire = newWire(agent, s.notified, s.fail)
	return s
}

func (s *session) record(change func(*Result)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.result)
}

func (s *session) id() sdk.SessionId {
	s.mu.Lock()
	defer s.mu.Unlock()
	return sdk.SessionId(s.result.SessionID)
}

// close ends open asks and waits for the callbacks that are running.
func (s *session) close() Result {
	s.fail(nil)
	s.mu.Lock()
	s.closed = true
	result := s.result
	s.mu.Unlock()
	s.callbacks.Wait()
	return result
}

// call runs a callback. A panic in it ends this turn, and not the server.
func (s *session) call(callback func()) {
	s.mu.Lock()
	if s.closed {
		s.mu.Unlock()
		return
	}
	s.callbacks.Add(1)
	s.mu.Unlock()
	defer s.callbacks.Done()
	defer func() {
		if value := recover(); value != nil {
			s.fail(fmt.Errorf("panic: %v\n%s", value, debug.Stack()))
		}
	}()
	callback()
}

func (s *session) notified(method string, params json.RawMessage) {
	if method != sdk.ClientMethodSessionUpdate {
		if s.client.Notify != nil && s.prompted.Load() {
			s.call(func() { s.client.Notify(method, params) })
		}
		return
	}
	update, ok := parseUpdate(params)
	switch {
	case !ok:
	case !s.prompted.Load():
		s.replayed.Store(true)
	case update.Kind != userText:
		s.call(func() { s.client.Update(update) })
	}
}

func (s *session) handle(request context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
	if method != sdk.ClientMethodSessionRequestPermission {
		return nil, sdk.NewMethodNotFound(method)
	}
	var ask Ask
	if err := json.Unmarshal(params, &ask); err != nil {
		return nil, sdk.NewInvalidParams(nil)
	}
	// "Always" would keep later requests from reaching us.
	ask.Options = slices.DeleteFunc(ask.Options, func(o Option) bool { return o.Kind != AllowOnce && o.Kind != RejectOnce })

	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	defer context.AfterFunc(request, cancel)()
	var chosen string
	if ctx.Err() == nil {
		s.call(func() { chosen = s.client.Ask(ctx, ask) })
	}
	outcome := sdk.NewRequestPermissionOutcomeCancelled()
	if chosen != "" && ctx.Err() == nil && slices.ContainsFunc(ask.Options, func(o Option) bool { return o.ID == chosen }) {
		outcome = sdk.NewRequestPermissionOutcomeSelected(sdk.PermissionOptionId(chosen))
	}
	return sdk.RequestPermissionResponse{Outcome: outcome}, nil
}
