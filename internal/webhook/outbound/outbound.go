// Package outbound guards the requests that go to addresses which admins name: webhooks and tool servers.
package outbound

import (
	"net"
	"net/http"
	"net/netip"
	"syscall"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// ErrLinkLocal refuses a connection before it is made.
var ErrLinkLocal = fault.Forbidden.New("link-local addresses, where clouds keep credentials, are refused")

// Transport checks each address after its name is resolved, so that DNS cannot lead around the guard.
func Transport() *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DialContext = (&net.Dialer{Control: func(_, address string, _ syscall.RawConn) error { return checkAddress(address) }}).DialContext
	return transport
}

// Client follows no redirect, which would take a secret to an address that no admin named.
func Client(transport http.RoundTripper) *http.Client {
	return &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// checkAddress permits private networks, since a team's chat and its apps are often there.
func checkAddress(resolved string) error {
	address, err := netip.ParseAddrPort(resolved)
	if err == nil && address.Addr().IsLinkLocalUnicast() {
		return ErrLinkLocal
	}
	return err
}
