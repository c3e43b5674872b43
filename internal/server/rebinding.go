package server

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// AddressedToLoopback reports whether r names this machine as its host. A page whose
// own name was pointed at this machine, by DNS rebinding, sends that name instead.
func AddressedToLoopback(r *http.Request) bool {
	host := (&url.URL{Host: r.Host}).Hostname()
	address, err := netip.ParseAddr(host)
	if err != nil {
		return strings.EqualFold(host, "localhost")
	}
	return address.IsLoopback()
}

// RequireAllowedOrigin refuses pages of any origin that is not allowed. The server's
// own counts only on loopback, since a page that rebinds its name seems to share it.
func (m *Mux) RequireAllowedOrigin(next http.Handler) http.Handler {
	refuse := JSON(func(Call) (any, error) {
		return nil, fault.Forbidden.New("this page's origin may not call; add it to the server's allowed origins")
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		local := isOwnOrigin(origin, r) && AddressedToLoopback(r)
		if origin == "" || local || m.origins.allow(origin) {
			next.ServeHTTP(w, r)
			return
		}
		refuse.ServeHTTP(w, r)
	})
}
