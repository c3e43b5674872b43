package server

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"time"

	"github.com/gatehouse-agents/gatehouse/auth"
)

const readyTimeout = 3 * time.Second

// pageHeaders guard a response that a browser may show or keep. A handler that serves pages sets its own Content-Security-Policy and Cache-Control.
var pageHeaders = http.Header{
	"Cache-Control":           {"no-store"},
	"Content-Security-Policy": {"default-src 'none'; frame-ancestors 'none'"},
	"Referrer-Policy":         {"no-referrer"},
}

// RoutesOptions configure Routes. Each may be left out.
type RoutesOptions struct {
	// Ready says why /readyz should fail. The reason is logged, not shown.
	Ready func(ctx context.Context) error
	// AllowedOrigins may call from a browser.
	AllowedOrigins []string
	// BodyBytes limits every request's body. Zero means DefaultBodyBytes.
	BodyBytes int64
}

// Mux is an http.ServeMux whose every route has a request id, security headers, CORS and a body limit.
type Mux struct {
	*http.ServeMux
	origins   origins
	bodyBytes int64
}

// Routes returns a Mux with /healthz and /readyz, for the caller to mount the rest on.
func Routes(o RoutesOptions) *Mux {
	m := &Mux{ServeMux: http.NewServeMux(), origins: o.AllowedOrigins, bodyBytes: cmp.Or(o.BodyBytes, DefaultBodyBytes)}
	m.Handle("GET /healthz", probe(nil))
	m.Handle("GET /readyz", probe(o.Ready))
	return m
}

func (m *Mux) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	id := requestIDOf(r)
	r = r.WithContext(auth.WithUserAgent(context.WithValue(r.Context(), requestIDKey{}, id), r.UserAgent()))
	header := w.Header()
	header.Set(requestIDHeader, id)
	header.Set("X-Content-Type-Options", "nosniff")
	// No browser shows or keeps the answer to a POST with a bearer token, as every check is.
	if r.Method != http.MethodPost || auth.BearerToken(r.Header.Get("Authorization")) == "" {
		maps.Copy(header, pageHeaders)
	}
	if r.TLS != nil {
		header.Set("Strict-Transport-Security", "max-age=31536000")
	}
	if m.origins.applyCORS(w, r) {
		return
	}
	if !limitBody(w, r, m.bodyBytes) {
		refused := tooLarge(m.bodyBytes)
		if r.URL.Path == "/graphql" {
			writeResponse(w, negotiate(r.Header.Get("Accept")), refused.status, failure(present(r.Context(), refused.err)))
		} else {
			writeFault(w, r, refused)
		}
		return
	}
	if slog.Default().Enabled(r.Context(), slog.LevelDebug) {
		defer logServed(r, time.Now())
	}
	m.ServeMux.ServeHTTP(w, r)
}

// logServed names the route, since a path or a query can hold a secret.
func logServed(r *http.Request, began time.Time) {
	slog.DebugContext(r.Context(), "served", "method", r.Method, "route", r.Pattern, "remote", r.RemoteAddr, "seconds", time.Since(began).Seconds())
}

func probe(check func(context.Context) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if check != nil {
			ctx, cancel := context.WithTimeout(r.Context(), readyTimeout)
			defer cancel()
			if err := check(ctx); err != nil {
				slog.WarnContext(ctx, "not ready", "error", err)
				http.Error(w, "not ready; the server's log says why", http.StatusServiceUnavailable)
				return
			}
		}
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, "ok\n")
	}
}
