package egress

import (
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/public"
)

// ServeHTTP is an HTTP proxy: it takes CONNECT, and requests for an absolute URL.
func (g *Guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodConnect {
		g.tunnel(w, r)
		return
	}
	proxy := httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.Host = ""
			r.Out.Header.Del("Upgrade") // it would turn a checked request into a tunnel
		},
		Transport: g.Transport(""), ErrorHandler: refuse, FlushInterval: -1,
		ErrorLog: slog.NewLogLogger(slog.DiscardHandler, slog.LevelError),
	}
	proxy.ServeHTTP(w, r)
}

func (g *Guard) tunnel(w http.ResponseWriter, r *http.Request) {
	remote, err := g.openTunnel(r.Context(), r.URL.Host)
	if err != nil {
		refuse(w, r, err)
		return
	}
	defer func() { _ = remote.Close() }()
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		refuse(w, r, err)
		return
	}
	hangUp := func() { _, _ = client.Close(), remote.Close() }
	defer hangUp()
	defer context.AfterFunc(r.Context(), hangUp)()
	if _, err := io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(remote, io.MultiReader(io.LimitReader(buffered, int64(buffered.Reader.Buffered())), client))
		if half, ok := remote.(*net.TCPConn); ok {
			_ = half.CloseWrite()
		}
	}()
	_, _ = io.Copy(client, remote)
}

// openTunnel needs both network:get and network:post, since a tunnel hides its method.
func (g *Guard) openTunnel(ctx context.Context, hostPort string) (net.Conn, error) {
	c := Connection{Resource: hostPort, HostPort: hostPort, PathUnseen: true, Tool: "network:get", DenialOnly: true}
	if err := g.Permit(ctx, c); err != nil {
		return nil, err
	}
	c.Tool, c.DenialOnly = "network:post", false
	return g.open(ctx, c)
}

func refuse(w http.ResponseWriter, r *http.Request, err error) {
	shown, status := public.Error(r.Context(), err), http.StatusForbidden
	if shown.Code == fault.Unavailable || shown.Code == fault.Internal {
		status = http.StatusBadGateway
	}
	http.Error(w, "Gatehouse: "+shown.Message, status)
}
