package server

import (
	"net/http"
	"slices"
	"strings"
)

// origins lists the pages that may call from a browser, such as https://notes.example.com, or "*" for all.
type origins []string

func (o origins) allow(origin string) bool {
	return slices.ContainsFunc(o, func(allowed string) bool {
		return allowed == "*" || strings.EqualFold(strings.TrimSuffix(strings.TrimSpace(allowed), "/"), origin)
	})
}

// isOwnOrigin ignores the scheme, since a proxy may have ended TLS.
func isOwnOrigin(origin string, r *http.Request) bool {
	_, host, found := strings.Cut(origin, "://")
	return found && strings.EqualFold(host, r.Host)
}

// applyCORS reports whether r was a preflight, which it has then answered.
// Credentials are never allowed: a page must hold a token of its own.
func (o origins) applyCORS(w http.ResponseWriter, r *http.Request) (answered bool) {
	header := w.Header()
	if len(o) > 0 {
		header.Add("Vary", "Origin")
	}
	origin := r.Header.Get("Origin")
	if origin == "" {
		return false
	}
	preflight := r.Method == http.MethodOptions && r.Header.Get("Access-Control-Request-Method") != ""
	if !o.allow(origin) {
		if preflight {
			http.Error(w, "this page's origin is not among the server's allowed origins", http.StatusForbidden)
		}
		return preflight
	}
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", requestIDHeader)
	if preflight {
		header.Add("Vary", "Access-Control-Request-Headers")
		header.Set("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE")
		header["Access-Control-Allow-Headers"] = r.Header["Access-Control-Request-Headers"]
		header.Set("Access-Control-Max-Age", "600")
		w.WriteHeader(http.StatusNoContent)
	}
	return preflight
}
