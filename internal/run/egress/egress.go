// Package egress makes a run's outgoing connections. Each is checked by its
// name and then by its address, and goes to exactly the address that was checked.
package egress

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"time"

	"golang.org/x/net/idna"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

const (
	maxAddresses  = 4
	dialTimeout   = 10 * time.Second
	headerTimeout = 5 * time.Minute
)

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// Connection is one question about a connection.
type Connection struct {
	// Resource is a URL, or for a tunnel a host and port. HostPort is always the latter.
	Resource, HostPort string
	Tool               string
	PathUnseen         bool
	// Resolved is not valid while only the name is known.
	Resolved netip.Addr
	Private  bool
	// DenialOnly says that another question settles the connection, unless this one is denied.
	DenialOnly bool
}

// Network is the outside world. Tests supply their own.
type Network struct {
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, address netip.AddrPort) (net.Conn, error)
	// Own lists the addresses of the server's host.
	Own func() ([]netip.Addr, error)
}

// System returns the host's network.
func System() Network {
	return Network{
		Resolve: func(ctx context.Context, host string) ([]netip.Addr, error) {
			return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
		},
		Dial: func(ctx context.Context, address netip.AddrPort) (net.Conn, error) {
			return (&net.Dialer{Timeout: dialTimeout}).DialContext(ctx, "tcp", address.String())
		},
		Own: interfaceAddresses,
	}
}

// Guard connects only where Permit returns nil.
type Guard struct {
	Network
	Permit func(context.Context, Connection) error
}

func (g *Guard) open(ctx context.Context, c Connection) (net.Conn, error) {
	host, portText, _ := net.SplitHostPort(c.HostPort)
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil || host == "" || port == 0 {
		return nil, fault.InvalidInput.New("the address needs a host and a port from 1 to 65535")
	}
	literal, err := netip.ParseAddr(host)
	addresses, named := []netip.Addr{literal}, err != nil
	if named {
		if addresses, err = g.resolve(ctx, c, host); err != nil {
			return nil, err
		}
	}
	own, err := g.Own()
	if err != nil {
		return nil, fmt.Errorf("list this host's addresses: %w", err)
	}
	var first error
	for _, address := range addresses[:min(len(addresses), maxAddresses)] {
		c.Resolved, c.Private = address.Unmap(), IsPrivate(address, own)
		c.DenialOnly = named && !c.Private
		if err := g.Permit(ctx, c); err != nil {
			first = cmp.Or(first, err)
			continue
		}
		conn, err := g.Dial(ctx, netip.AddrPortFrom(c.Resolved, uint16(port)))
		if err == nil {
			return conn, nil
		}
		first = cmp.Or(first, fault.Unavailable.New("%s did not accept the connection", c.HostPort))
	}
	return nil, first
}

// resolve checks the name first, since a look-up alone carries it to whoever owns the domain.
func (g *Guard) resolve(ctx context.Context, c Connection, host string) ([]netip.Addr, error) {
	if err := g.Permit(ctx, c); err != nil {
		return nil, err
	}
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii
	}
	addresses, err := g.Resolve(ctx, host)
	if err != nil || len(addresses) == 0 {
		return nil, fault.Unavailable.New("the name %s has no address", host)
	}
	return addresses, nil
}

// HostPort returns where an http or https URL leads, and "" for any other.
func HostPort(address *url.URL) string {
	if port, known := defaultPorts[address.Scheme]; known && address.Hostname() != "" {
		return net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), port))
	}
	return ""
}

// Transport checks each request, and so each redirect, as this tool:action. With
// none, the method decides between network:get and network:post.
func (g *Guard) Transport(tool string) http.RoundTripper { return transport{g, tool} }

type transport struct {
	guard *Guard
	tool  string
}

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	c := Connection{Resource: request.URL.String(), HostPort: HostPort(request.URL), Tool: cmp.Or(t.tool, toolOf(request))}
	if c.HostPort == "" {
		return nil, fault.InvalidInput.New("only http and https addresses can be fetched")
	}
	conn, err := t.guard.open(request.Context(), c)
	if err != nil {
		return nil, err
	}
	// A connection serves one request, so that none escapes its own check.
	once := &http.Transport{
		DisableKeepAlives: true, TLSHandshakeTimeout: dialTimeout, ResponseHeaderTimeout: headerTimeout, MaxResponseHeaderBytes: 1 << 20,
		DialContext: func(context.Context, string, string) (net.Conn, error) { return conn, nil },
	}
	response, err := once.RoundTrip(request)
	if err != nil {
		_ = conn.Close()
		return nil, fault.Unavailable.New("the request to %s failed: %s", c.HostPort, fault.OfNetwork(err))
	}
	return response, nil
}

func toolOf(request *http.Request) string {
	if reads := request.Method == http.MethodGet || request.Method == http.MethodHead; reads && request.ContentLength == 0 {
		return "network:get"
	}
	return "network:post"
}
