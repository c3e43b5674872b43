// Package acp holds one turn of a conversation with a program that speaks the
// Agent Client Protocol. It offers the agent no file system and no terminal,
// and trusts nothing about how the agent behaves.
package acp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	sdk "github.com/coder/acp-go-sdk"
)

const (
	defaultStartTimeout = time.Minute
	cancelGrace         = 2 * time.Second
)

// The ways in which an agent can break a turn. An agent's own error is a *Refusal.
var (
	ErrDisconnected = errors.New("the agent closed its output")
	ErrStartTimeout = errors.New("the agent did not open a session in time")
	ErrLineTooLong  = errors.New("the agent sent a message of more than 10 MiB")
	ErrFlood        = errors.New("the agent has too many requests open")
	ErrProtocol     = errors.New("the agent does not speak version 1 of the protocol")
)

// Refusal is an error that the agent sent. Its text is the agent's.
type Refusal struct{ Text string }

func (r *Refusal) Error() string { return r.Text }

// Turn is a prompt and the session that it belongs to.
type Turn struct {
	Cwd string
	// SessionID continues a session. If the agent cannot load it, a new one starts.
	SessionID string
	// Prompt returns the text to send, knowing whether the agent has the earlier turns.
	Prompt func(resumed bool) string
	// Tools is an MCP server, if it has a URL.
	Tools ToolServer
	// Options are session settings. They are set after a load too, which may reset them.
	Options      map[string]string
	StartTimeout time.Duration
}

// Client receives what the agent sends. No function is called after Run has returned.
type Client struct {
	// Update is called in order, and holds the agent back while it runs.
	Update func(Update)
	// Ask returns the id of the chosen option, or "" for none. Several can be open at once.
	Ask func(context.Context, Ask) string
	// Notify, if set, gets the notifications that are the agent's own extensions.
	Notify func(method string, params json.RawMessage)
}

// Result is filled as far as the turn got, also when there is an error.
type Result struct {
	SessionID                 string
	StopReason                string
	InputTokens, OutputTokens int64
}

// Run holds the turn. When ctx ends, it asks the agent to stop, waits briefly,
// and returns ctx's error. The caller must then close agent, whatever the result.
func Run(ctx context.Context, agent io.ReadWriter, turn Turn, client Client) (Result, error) {
	s := newSession(ctx, agent, client)
	conn := sdk.NewConnection(s.handle, s.wire, s.wire)
	conn.SetLogger(slog.New(slog.DiscardHandler)) // it would log what the agent sent
	close(s.wire.ready)

	// Calls outlive ctx, so that a cancelled agent can save its session and reply.
	calls, endCalls := context.WithCancel(context.WithoutCancel(ctx))
	defer endCalls()
	opened, finished := make(chan struct{}), make(chan error, 1)
	go func() { // a write blocks for as long as the agent does not read
		resumed, err := s.open(calls, conn, turn)
		if err == nil && ctx.Err() == nil {
			close(opened)
			err = s.prompt(calls, conn, turn.Prompt(resumed))
		}
		finished <- s.explain(conn, err)
	}()

	var err error
	select {
	case <-opened:
		select {
		case err = <-finished:
		case <-s.ctx.Done():
			go func() {
				_ = conn.SendNotification(calls, sdk.AgentMethodSessionCancel, sdk.CancelNotification{SessionId: s.id()})
			}()
			select {
			case <-finished:
			case <-time.After(cancelGrace):
			}
		}
	case err = <-finished:
	case <-s.ctx.Done():
	case <-time.After(cmp.Or(turn.StartTimeout, defaultStartTimeout)):
		err = ErrStartTimeout
	}
	err = cmp.Or(ctx.Err(), context.Cause(s.ctx), err)
	return s.close(), err
}

func (s *session) open(ctx context.Context, conn *sdk.Connection, turn Turn) (resumed bool, err error) {
	hello, err := sdk.SendRequest[sdk.InitializeResponse](conn, ctx, sdk.AgentMethodInitialize, sdk.InitializeRequest{ProtocolVersion: 1})
	if err != nil {
		return false, err
	}
	if hello.ProtocolVersion != 1 {
		return false, ErrProtocol
	}
	servers := turn.Tools.offerTo(hello.AgentCapabilities)
	id := turn.SessionID
	if id != "" && hello.AgentCapabilities.LoadSession {
		// An agent replays a session that it loads. Some give no other sign that they know the id.
		err := conn.SendRequestNoResult(ctx, sdk.AgentMethodSessionLoad, sdk.LoadSessionRequest{SessionId: sdk.SessionId(id), Cwd: turn.Cwd, McpServers: servers})
		resumed = err == nil && s.replayed.Load()
	}
	var created newSessionReply
	if !resumed {
		created, err = sdk.SendRequest[newSessionReply](conn, ctx, sdk.AgentMethodSessionNew, sdk.NewSessionRequest{Cwd: turn.Cwd, McpServers: servers})
		if err != nil {
			return false, err
		}
		if id = created.SessionID; id == "" || len(id) > maxIDLength {
			return false, ErrProtocol
		}
	}
	s.record(func(r *Result) { r.SessionID = id })
	for option, value := range turn.Options {
		if created.has(option, value) {
			continue
		}
		params := map[string]string{"sessionId": id, "configId": option, "value": value}
		if err := conn.SendRequestNoResult(ctx, sdk.AgentMethodSessionSetConfigOption, params); err != nil {
			return false, err
		}
	}
	return resumed, nil
}

func (s *session) prompt(ctx context.Context, conn *sdk.Connection, text string) error {
	s.prompted.Store(true)
	reply, err := sdk.SendRequest[struct {
		StopReason string
		Usage      struct{ InputTokens, OutputTokens int64 }
	}](conn, ctx, sdk.AgentMethodSessionPrompt, sdk.PromptRequest{SessionId: s.id(), Prompt: []sdk.ContentBlock{sdk.TextBlock(text)}})
	s.record(func(r *Result) {
		r.StopReason, r.InputTokens, r.OutputTokens = reply.StopReason, reply.Usage.InputTokens, reply.Usage.OutputTokens
	})
	return err
}

// explain tells a broken connection from the agent's own error; the SDK gives both one type.
func (s *session) explain(conn *sdk.Connection, err error) error {
	refusal, ok := errors.AsType[*sdk.RequestError](err)
	if !ok {
		return err
	}
	if !s.wire.refused.Load() {
		select {
		case <-conn.Done():
			return ErrDisconnected
		default:
		}
		if s.wire.broken.Load() {
			return ErrDisconnected
		}
	}
	if len(refusal.Data) == 0 {
		return &Refusal{refusal.Message}
	}
	return &Refusal{fmt.Sprintf("%s %s", refusal.Message, refusal.Data)}
}
