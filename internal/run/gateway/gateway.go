// Package gateway serves the one socket that leads out of a run's sandbox.
package gateway

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/net/netutil"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

const maxConnections = 128

// Routes are what a run can reach.
type Routes struct {
	Model, Tools, Hook, Proxy http.Handler
}

// Gateway is one run's socket. Its Token means nothing anywhere else, or after Close.
type Gateway struct {
	Socket, Token string

	server *http.Server
	stop   context.CancelFunc
	// serving is held for reading by each request, so that Close can wait for them.
	serving sync.RWMutex
}

// Open starts serving. Requests end when ctx does.
func Open(ctx context.Context, routes Routes) (*Gateway, error) {
	// The data folder's path may be too long for a socket.
	dir, err := os.MkdirTemp("", "gatehouse-run-")
	if err != nil {
		return nil, fmt.Errorf("make a folder for a run's socket: %w", err)
	}
	g := &Gateway{Socket: filepath.Join(dir, "socket"), Token: "gatehouse_run_" + rand.Text()}
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", g.Socket)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open a run's socket (is TMPDIR too long?): %w", err), os.Remove(dir))
	}
	ctx, g.stop = context.WithCancel(ctx)
	g.server = &http.Server{
		Handler: g.handler(routes), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: time.Minute, IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	go func() { _ = g.server.Serve(netutil.LimitListener(listener, maxConnections)) }() // It ends with Close.
	return g, nil
}

func (g *Gateway) handler(routes Routes) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/v1/", routes.Model)
	mux.Handle("/mcp", routes.Tools)
	mux.Handle("POST /hook/{agent}", routes.Hook)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.serving.RLock()
		defer g.serving.RUnlock()
		switch {
		case r.Context().Err() != nil:
			http.Error(w, "the run has ended", http.StatusGone)
		case r.Method == http.MethodConnect || r.URL.IsAbs() && r.URL.Host != agent.OwnHost:
			routes.Proxy.ServeHTTP(w, r)
		case subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+g.Token)) != 1:
			http.Error(w, "send the run's token as a bearer token", http.StatusUnauthorized)
		default:
			mux.ServeHTTP(w, r)
		}
	})
}

// Close returns once no request is being served.
func (g *Gateway) Close() {
	g.stop()
	_ = g.server.Close() // Nothing can be done about a socket that fails to close.
	g.serving.Lock()
	defer g.serving.Unlock()
	_ = os.RemoveAll(filepath.Dir(g.Socket))
}
