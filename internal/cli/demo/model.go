package demo

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

// ServeModel serves the demo's scripted model on loopback, and returns its URL.
func ServeModel(ctx context.Context) (url string, stop func() error, err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, fmt.Errorf("serve the demo's model: %w", err)
	}
	server := &http.Server{Handler: scripted.New(script), ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // It ends with stop.
	return "http://" + listener.Addr().String() + "/v1", server.Close, nil
}
