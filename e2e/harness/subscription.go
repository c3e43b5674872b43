package harness

import (
	"context"
	"fmt"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// Subscription is one operation on a graphql-transport-ws socket of its own.
type Subscription struct {
	client *Client
	socket *websocket.Conn
	events chan gjson.Result
	end    string // set before events closes
}

// Subscribe starts a subscription, which is closed when the test ends.
func (c *Client) Subscribe(query string, vars Vars) *Subscription {
	c.T.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	//nolint:bodyclose // Dial owns the body.
	socket, _, err := websocket.Dial(ctx, c.URL+"/graphql", &websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}})
	require.NoError(c.T, err)
	socket.SetReadLimit(-1)
	s := &Subscription{client: c, socket: socket, events: make(chan gjson.Result, 1<<16)}
	c.T.Cleanup(s.Close)
	require.NoError(c.T, wsjson.Write(ctx, socket, Vars{"type": "connection_init", "payload": Vars{"Authorization": "Bearer " + c.Token}}))
	go s.read(Vars{"type": "subscribe", "id": "1", "payload": Vars{"query": query, "variables": vars}})
	return s
}

func (s *Subscription) read(subscribe Vars) {
	defer close(s.events)
	for ctx := context.Background(); s.end == ""; {
		_, raw, err := s.socket.Read(ctx)
		if err != nil {
			s.end = fmt.Sprintf("closed %d", websocket.CloseStatus(err))
			return
		}
		// A failed write shows in the next read.
		switch message := gjson.ParseBytes(raw); message.Get("type").Str {
		case "connection_ack":
			_ = wsjson.Write(ctx, s.socket, subscribe)
		case "ping":
			_ = wsjson.Write(ctx, s.socket, Vars{"type": "pong"})
		case "next":
			if s.end = (Response{message.Get("payload")}).Code(); s.end == "" {
				s.events <- Response{message.Get("payload")}.Field()
			}
		case "error":
			s.end = message.Get("payload.0.extensions.code").Str
		case "complete":
			s.end = "complete"
		}
	}
}

// Receive waits for the next event, and reports false when there will be none.
func (s *Subscription) Receive() (gjson.Result, bool) {
	s.client.T.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	select {
	case event, open := <-s.events:
		return event, open
	case <-ctx.Done():
		require.FailNow(s.client.T, "the subscription stayed silent")
		return gjson.Result{}, false
	}
}

// Next waits for the next event, which must come.
func (s *Subscription) Next() gjson.Result {
	s.client.T.Helper()
	event, open := s.Receive()
	if !open {
		require.FailNow(s.client.T, "the subscription ended: "+s.end)
	}
	return event
}

// End skips events until the subscription ends, and says how: "complete", an
// error's code, or "closed" with the socket's status.
func (s *Subscription) End() string {
	s.client.T.Helper()
	for open := true; open; {
		_, open = s.Receive()
	}
	return s.end
}

// Close drops the socket.
func (s *Subscription) Close() { _ = s.socket.CloseNow() }
