package server_test

import (
	"bytes"
	"context"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/server"
)

func TestDrainTellsEveryoneToComeBack(t *testing.T) {
	f := newFixture(t, server.GraphQLOptions{})
	socket := f.connect(t)
	socket.send(subscribe("a", "subscription { quiet }"))
	events := f.events(t, "subscription { quiet }")
	stopped := make(chan error)
	go func() {
		for range 3 {
			<-f.waiting
		}
		stopped <- f.stop()
	}()

	require.Equal(t, "unavailable", f.post(t, operation("{ wait }")).code(t))
	require.Equal(t, 1001, socket.closeCode())
	require.NotContains(t, readAll(t, events), "complete")
	require.NoError(t, <-stopped)
	require.Len(t, f.ended, 3)
}

func TestServeWithTLS(t *testing.T) {
	donor := httptest.NewTLSServer(nil) // It has a certificate for loopback, and a client that trusts it.
	defer donor.Close()
	pair := donor.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "both.pem")
	require.NoError(t, os.WriteFile(file, append(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))

	address, _ := serve(t, server.Routes(server.RoutesOptions{}), server.TLS{CertFile: file, KeyFile: file})
	response, err := donor.Client().Get("https://" + address + "/healthz")
	require.NoError(t, err)
	defer response.Body.Close()
	require.Equal(t, "ok\n", readAll(t, response.Body))
	require.NotEmpty(t, response.Header.Get("Strict-Transport-Security"))
}

func TestRoutes(t *testing.T) {
	var log bytes.Buffer
	logger := slog.New(server.LogHandler(slog.NewTextHandler(&log, nil))).With("part", "test")
	routes := server.Routes(server.RoutesOptions{
		Ready:          func(context.Context) error { return errors.New("a secret") },
		AllowedOrigins: []string{"https://notes.example"},
		BodyBytes:      10,
	})
	routes.HandleFunc("/log", func(_ http.ResponseWriter, r *http.Request) { logger.InfoContext(r.Context(), "hello") })
	call := func(method, path, body string, header http.Header) *httptest.ResponseRecorder {
		request, response := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
		request.Header = header
		routes.ServeHTTP(response, request)
		return response
	}

	health := call(http.MethodGet, "/healthz", "", nil)
	assert.Equal(t, 200, health.Code)
	assert.Equal(t, "nosniff", health.Header().Get("X-Content-Type-Options"))
	for _, shown := range []*httptest.ResponseRecorder{
		call(http.MethodGet, "/log", "", http.Header{"Authorization": {"Bearer x"}}),
		call(http.MethodPost, "/log", "", nil),
		call(http.MethodPost, "/log", "", http.Header{"Authorization": {"Basic eDp5"}}),
	} {
		assert.Equal(t, "no-store", shown.Header().Get("Cache-Control"))
		assert.Contains(t, shown.Header().Get("Content-Security-Policy"), "default-src 'none'")
	}
	ready := call(http.MethodGet, "/readyz", "", nil)
	assert.Equal(t, 503, ready.Code)
	assert.NotContains(t, ready.Body.String(), "secret")
	assert.Equal(t, 413, call(http.MethodPost, "/log", "eleven long", nil).Code)

	assert.Equal(t, "mine-1", call(http.MethodGet, "/log", "", http.Header{"X-Request-Id": {"mine-1"}}).Header().Get("X-Request-ID"))
	assert.Contains(t, log.String(), "request_id=mine-1")
	assert.Regexp(t, "^[0-9a-f]{16}$", call(http.MethodGet, "/log", "", http.Header{"X-Request-Id": {"a\x1bb"}}).Header().Get("X-Request-ID"))

	for origin, want := range map[string]string{"https://notes.example": "https://notes.example", "https://evil.example": ""} {
		preflight := call(http.MethodOptions, "/log", "", http.Header{"Origin": {origin}, "Access-Control-Request-Method": {"POST"}})
		assert.Equal(t, want, preflight.Header().Get("Access-Control-Allow-Origin"))
		assert.Equal(t, want != "", preflight.Code == http.StatusNoContent)
		assert.Equal(t, want, call(http.MethodGet, "/healthz", "", http.Header{"Origin": {origin}}).Header().Get("Access-Control-Allow-Origin"))
	}
}
