package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/server"
)

const goodInit = `{"type":"connection_init","payload":{"authorization":"Bearer good"}}`

type client struct {
	t    *testing.T
	conn *websocket.Conn
}

func (f *fixture) tryDial(t *testing.T, header http.Header) (client, error) {
	//nolint:bodyclose // Dial owns the body.
	conn, _, err := websocket.Dial(t.Context(), f.url, &websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}, HTTPHeader: header})
	if err == nil {
		conn.SetReadLimit(-1)
		t.Cleanup(func() { _ = conn.CloseNow() })
	}
	return client{t, conn}, err
}

func (f *fixture) dial(t *testing.T, messages ...string) client {
	c, err := f.tryDial(t, nil)
	require.NoError(t, err)
	c.send(messages...)
	return c
}

func (f *fixture) connect(t *testing.T) client {
	c := f.dial(t, goodInit)
	require.JSONEq(t, `{"type":"connection_ack"}`, c.read())
	return c
}

func subscribe(id, query string) string {
	return fmt.Sprintf(`{"type":"subscribe","id":%q,"payload":%s}`, id, operation(query))
}

func (c client) send(messages ...string) {
	for _, message := range messages {
		require.NoError(c.t, c.conn.Write(c.t.Context(), websocket.MessageText, []byte(message)))
	}
}

func (c client) read() string {
	_, text, err := c.conn.Read(c.t.Context())
	require.NoError(c.t, err)
	return string(text)
}

// closeCode reads to the end, which must not be announced as an operation's completion.
func (c client) closeCode() int {
	for {
		_, text, err := c.conn.Read(c.t.Context())
		if err != nil {
			return int(websocket.CloseStatus(err))
		}
		require.False(c.t, strings.HasPrefix(string(text), `{"type":"complete"`))
	}
}

func TestSocketTakesItsTokenFromParametersOrTheHeader(t *testing.T) {
	f := newFixture(t, server.GraphQLOptions{})
	for payload, want := range map[string]string{`{"AUTHORIZATION":"bearer one"}`: "one", `{"Authorization":"two"}`: "two", `null`: "header"} {
		c, err := f.tryDial(t, http.Header{"Authorization": {"Bearer header"}})
		require.NoError(t, err)
		c.send(`{"type":"connection_init","payload":`+payload+`}`, subscribe("a", "subscription { once }"))
		require.JSONEq(t, `{"type":"connection_ack"}`, c.read())
		require.JSONEq(t, `{"type":"next","id":"a","payload":{"data":{"once":"`+want+`"}}}`, c.read())
		require.JSONEq(t, `{"type":"complete","id":"a"}`, c.read())
	}
}

func TestSocketOutlivesAFailedOperation(t *testing.T) {
	c := newFixture(t, server.GraphQLOptions{}).connect(t)
	for query, code := range map[string]string{"{": "invalid_input", "subscription { crash }": "internal", nested("next", 30): "limit_exceeded"} {
		c.send(subscribe("a", query))
		require.Regexp(t, `^{"type":"error","id":"a".*"code":"`+code, c.read())
	}
	c.send(`{"type":"ping"}`)
	require.JSONEq(t, `{"type":"pong"}`, c.read())
}

func TestSocketClosesWithTheProtocolsCodes(t *testing.T) {
	f := newFixture(t, server.GraphQLOptions{Limits: server.Limits{BodyBytes: 1000}})
	quiet := subscribe("a", "subscription { quiet }")
	for code, messages := range map[int][]string{
		1009: {goodInit, subscribe("a", strings.Repeat(" ", 1000))},
		4400: {"not JSON"},
		4401: {quiet},
		4403: {`{"type":"connection_init"}`},
		4409: {goodInit, quiet, quiet},
		4429: {goodInit, goodInit},
	} {
		require.Equal(t, code, f.dial(t, messages...).closeCode())
	}
	impatient := newFixture(t, server.GraphQLOptions{Limits: server.Limits{InitTimeout: time.Millisecond}})
	require.Equal(t, 4408, impatient.dial(t).closeCode())
}

func TestSocketClosesWhenItsTokenEnds(t *testing.T) {
	f := newFixture(t, server.GraphQLOptions{})
	c := f.connect(t)
	c.send(subscribe("a", "subscription { quiet }"))
	<-f.waiting
	f.revoke()
	require.Equal(t, 4403, c.closeCode())
	<-f.ended
}

func TestSocketCapsItsOperations(t *testing.T) {
	f := newFixture(t, server.GraphQLOptions{Limits: server.Limits{SocketOperations: 2}})
	c := f.connect(t)
	c.send(subscribe("a", "subscription { quiet }"))
	for range 5 { // An operation that has ended frees its slot.
		c.send(subscribe("b", "{ token }"))
		require.Contains(t, c.read(), `"next"`)
		require.Contains(t, c.read(), `"complete"`)
	}
	c.send(subscribe("b", "subscription { quiet }"), subscribe("c", "{ token }"))
	require.Regexp(t, `"id":"c".*limit_exceeded`, c.read())
	c.send(`{"type":"complete","id":"a"}`)
	<-f.ended
}

func TestStalledSocketIsDropped(t *testing.T) {
	for field, limits := range map[string]server.Limits{
		"flood": {WriteTimeout: time.Second, KeepAlive: time.Hour},
		"quiet": {WriteTimeout: time.Second, KeepAlive: time.Millisecond},
	} {
		t.Run(field, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, server.GraphQLOptions{Limits: limits})
			c := f.dial(t, goodInit, subscribe("a", "subscription { "+field+" }"))
			<-f.ended
			require.Equal(t, -1, c.closeCode())
		})
	}
}

func TestSocketChecksItsOrigin(t *testing.T) {
	f := newFixture(t, server.GraphQLOptions{AllowedOrigins: []string{"https://Notes.example/"}})
	for origin, allowed := range map[string]bool{
		strings.TrimSuffix(f.url, "/graphql"): true,
		"https://notes.example":               true,
		"http://notes.example":                false,
		"https://notes.example.evil.example":  false,
		"null":                                false,
	} {
		_, err := f.tryDial(t, http.Header{"Origin": {origin}})
		require.Equal(t, allowed, err == nil, origin)
	}
}
