package upstream

import (
	"context"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/webhook/outbound"
)

// session stands between the SDK's client and its transport, where it sees each reply as the server wrote it.
type session struct {
	mcp.Connection
	pool *pool
	mcp  *mcp.ClientSession

	// These belong to whoever has borrowed it.
	usedAt  time.Time
	doubts  int64
	spoiled bool
	listed  map[*mcp.Tool]bool

	mu      sync.Mutex
	asked   *jsonrpc.Request
	reply   *jsonrpc.Response
	secrets secrets
	version string
}

func (p *pool) connect(ctx context.Context) (*session, error) {
	s := &session{pool: p, listed: map[*mcp.Tool]bool{}}
	client := mcp.NewClient(&mcp.Implementation{Name: "gatehouse", Version: "1"}, &mcp.ClientOptions{
		Capabilities:   &mcp.ClientCapabilities{},
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true}, // It would send a call again.
	})
	_, err := s.exchange(ctx, p.limits.Reach, nil, func(ctx context.Context) (err error) {
		s.mcp, err = client.Connect(ctx, s, nil)
		return err
	})
	return s, err
}

func (s *session) end() { _ = s.mcp.Close() } // A server that is not told lets the session lapse.

// Connect makes the session its client's transport. The SDK's retries only resume a reply's stream, with a GET.
func (s *session) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	transport := &mcp.StreamableClientTransport{Endpoint: s.pool.url, HTTPClient: outbound.Client(s), DisableStandaloneSSE: true, MaxRetries: 2}
	s.Connection, err = transport.Connect(ctx)
	return s, err
}

func (s *session) Write(ctx context.Context, message jsonrpc.Message) error {
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		s.mu.Lock()
		s.asked, s.reply = request, nil
		s.mu.Unlock()
	}
	return s.Connection.Write(ctx, message)
}

func (s *session) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := s.Connection.Read(ctx)
	if message, ok := message.(*jsonrpc.Response); ok {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.asked == nil || message.ID != s.asked.ID {
			return nil, errNonsense // The SDK would wait on for the right one.
		}
		message.Result = s.secrets.scrubJSON(message.Result)
		if s.reply = message; s.asked.Method == "initialize" {
			s.version = gjson.GetBytes(message.Result, "protocolVersion").Str
		}
	}
	return message, err
}

// lastReply answers the last request, or is empty.
func (s *session) lastReply() jsonrpc.Response {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.reply == nil {
		return jsonrpc.Response{}
	}
	return *s.reply
}

func (s *session) result() gjson.Result { return gjson.ParseBytes(s.lastReply().Result) }
