package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"
)

const (
	// drainGrace is how long requests may go on after the order to stop. Those that remain are waiting for a person.
	drainGrace = 2 * time.Second
	// drainTimeout stays under the ten seconds that Docker allows before it kills.
	drainTimeout = 8 * time.Second
)

// TLS names a PEM certificate chain and its key. The zero value serves plain HTTP.
type TLS struct {
	CertFile string
	KeyFile  string
}

// lifecycle lets streams end with the server. http.Server neither interrupts them nor waits for WebSockets.
type lifecycle struct {
	draining context.Context // A signal, for context.AfterFunc.
	requests context.Context // What every request's context comes from.
	sockets  sync.WaitGroup
}

type lifecycleKey struct{}

func lifecycleOf(ctx context.Context) *lifecycle {
	if life, ok := ctx.Value(lifecycleKey{}).(*lifecycle); ok {
		return life
	}
	return &lifecycle{draining: context.Background(), requests: context.Background()}
}

// Serve answers on listener until ctx ends, then drains: subscriptions are told to reconnect at once,
// and other requests get a moment to finish before their contexts end. It closes listener.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler, certificate TLS) error {
	config, err := certificate.load()
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	ctx, drain := context.WithCancel(ctx)
	defer drain()
	life := &lifecycle{draining: ctx}
	requests, interrupt := context.WithCancelCause(context.WithValue(context.WithoutCancel(ctx), lifecycleKey{}, life))
	defer interrupt(errShuttingDown)
	life.requests = requests

	// There is no WriteTimeout, since a check may wait for hours; handlers set a deadline for each write.
	server := &http.Server{
		Handler:           handler,
		TLSConfig:         config,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		BaseContext:       func(net.Listener) context.Context { return requests },
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	stopped := make(chan error, 1)
	go func() {
		defer drain()
		if config != nil {
			stopped <- server.ServeTLS(listener, "", "")
		} else {
			stopped <- server.Serve(listener)
		}
	}()
	<-ctx.Done()

	defer time.AfterFunc(drainGrace, func() { interrupt(errShuttingDown) }).Stop()
	shutDown(ctx, server, life)
	if err := <-stopped; !errors.Is(err, http.ErrServerClosed) {
		return fmt.Errorf("serve: %w", err)
	}
	return nil
}

func shutDown(ctx context.Context, server *http.Server, life *lifecycle) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	if err := server.Shutdown(ctx); err != nil {
		slog.WarnContext(ctx, "closing connections that did not finish in time", "error", err)
		_ = server.Close()
		return
	}
	go func() {
		life.sockets.Wait()
		cancel()
	}()
	<-ctx.Done()
}

// Check says why the certificate cannot be served.
func (t TLS) Check() error {
	_, err := t.load()
	return err
}

func (t TLS) load() (*tls.Config, error) {
	if t == (TLS{}) {
		return nil, nil
	}
	if t.CertFile == "" || t.KeyFile == "" {
		return nil, errors.New("TLS needs both a certificate and its key")
	}
	pair, err := tls.LoadX509KeyPair(t.CertFile, t.KeyFile)
	if err != nil {
		return nil, fmt.Errorf("load the TLS certificate: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}, nil
}
