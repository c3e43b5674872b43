package server_test

import (
	"bufio"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/server"
)

func (f *fixture) events(t *testing.T, query string) io.Reader {
	response := open(t, http.MethodPost, f.url, strings.NewReader(operation(query)), "Accept", "text/event-stream")
	t.Cleanup(func() { _ = response.Body.Close() })
	require.Equal(t, http.StatusOK, response.StatusCode)
	return response.Body
}

func readAll(t *testing.T, from io.Reader) string {
	text, err := io.ReadAll(from)
	require.NoError(t, err)
	return string(text)
}

func TestEventsEndWithComplete(t *testing.T) {
	// So short an interval makes keep-alives race with events and with the handler's return.
	f := newFixture(t, server.GraphQLOptions{Limits: server.Limits{KeepAlive: time.Microsecond}})
	for range 50 {
		got := strings.ReplaceAll(readAll(t, f.events(t, "subscription { once }")), "data:\n\n", "data: \n\n")
		require.Equal(t, "event: next\ndata: {\"data\":{\"once\":\"good\"}}\n\nevent: complete\ndata: \n\n", strings.ReplaceAll(got, ":\n\n", ""))
	}
	require.Contains(t, readAll(t, f.events(t, "subscription { unknown }")), "invalid_input")
}

func TestQuietEventsAreKeptAliveUntilTheTokenEnds(t *testing.T) {
	f := newFixture(t, server.GraphQLOptions{Limits: server.Limits{KeepAlive: time.Millisecond}})
	stream := bufio.NewReader(f.events(t, "subscription { quiet }"))
	start, err := stream.Peek(9)
	require.NoError(t, err)
	require.Equal(t, ":\n\n:\n\n:\n\n", string(start))
	f.revoke()
	require.Regexp(t, `(?s)unauthenticated.*event: complete`, readAll(t, stream))
}

func TestEventsNeedAToken(t *testing.T) {
	got := newFixture(t, server.GraphQLOptions{}).post(t, operation("subscription { quiet }"), "Accept", "text/event-stream", "Authorization", "")
	require.Equal(t, http.StatusUnauthorized, got.status)
	require.Equal(t, "unauthenticated", got.code(t))
}

func TestStalledEventReaderIsDropped(t *testing.T) {
	f := newFixture(t, server.GraphQLOptions{Limits: server.Limits{WriteTimeout: time.Second}})
	stream := f.events(t, "subscription { flood }")
	<-f.ended
	_, err := io.Copy(io.Discard, stream)
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
}
