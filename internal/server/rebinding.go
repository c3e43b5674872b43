package server

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// addressedToLoopback reports whether r names this machine as its host. A page whose
// own name was pointed at this machine, by DNS rebinding, sends that name instead.
func addressedToLoopback(r *http.Request) bool {
	host := (&url.URL{Host: r.Host}).Hostname()
	address, err := netip.ParseAddr(host)
	if err != nil {
		return strings.EqualFold(host, "localhost")
	}
	return address.IsLoopback()
}

// IsLocal holds for a request from this machine, to a loopback name, and not passed on by a proxy.
func IsLocal(r *http.Request) bool {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // The zero value is not loopback.
	forwarded := slices.ContainsFunc([]string{"Forwarded", "X-Forwarded-For", "X-Real-Ip", "Via"}, func(name string) bool { return r.Header.Get(name) != "" })
	return peer.Addr().IsLoopback() && addressedToLoopback(r) && !forwarded
}

// RequireAllowedOrigin refuses pages of any origin that is not allowed. The server's
// own counts only on loopback, since a page that rebinds its name seems to share it.
func (m *Mux) RequireAllowedOrigin(next http.Handler) http.Handler {
	refuse := JSON(func(Call) (any, error) {
		return nil, fault.Forbidden.New("this page's origin may not call; add it to the server's allowed origins")
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		local := isOwnOrigin(origin, r) && addressedToLoopback(r)
		if origin == "" || local || m.origins.allow(origin) {
			next.ServeHTTP(w, r)
			return
		}
		refuse.ServeHTTP(w, r)
	})
}
