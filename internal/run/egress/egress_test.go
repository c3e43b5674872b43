package egress_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/run/egress"
)

var own = []netip.Addr{netip.MustParseAddr("203.0.113.9"), netip.MustParseAddr("2001:db8::9")}

func TestIsPrivate(t *testing.T) {
	for _, text := range strings.Fields(`127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.169.254
		100.64.0.1 100.100.100.200 168.63.129.16 192.0.0.192 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 203.0.113.9
		:: ::1 fe80::1 fe80::1%eth0 fd00:ec2::254 fec0::1 ff02::1 2001:db8::9 2001:db8::1%eth0 ::ffff:10.0.0.1 ::ffff:203.0.113.9 ::10.0.0.1
		::ffff:0:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b::203.0.113.9 64:ff9b:1::1 2002:a00:1::1 2001::1`) {
		assert.True(t, egress.IsPrivate(netip.MustParseAddr(text), own), text)
	}
	for _, text := range strings.Fields("203.0.113.1 172.15.255.255 172.32.0.0 100.128.0.0 2001:db8::1 ::ffff:203.0.113.1 64:ff9b::203.0.113.1") {
		assert.False(t, egress.IsPrivate(netip.MustParseAddr(text), own), text)
	}
	assert.True(t, egress.IsPrivate(netip.Addr{}, nil))
}

// world is a proxy whose every name and address leads to one mock server. It refuses what is private or named "denied".
type world struct {
	proxy string
	mu    sync.Mutex
	steps []string
}

func (w *world) note(format string, args ...any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.steps = append(w.steps, fmt.Sprintf(format, args...))
}

func newWorld(t *testing.T) *world {
	w := new(world)
	site := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(rw, r.Host+r.URL.Path+r.Header.Get("Upgrade"))
	}))
	t.Cleanup(site.Close)
	names := map[string]string{"public.test": "203.0.113.1", "inner.test": "10.0.0.1", "both.test": "10.0.0.1 203.0.113.1", "self.test": "203.0.113.9"}
	proxy := httptest.NewServer(&egress.Guard{
		Permit: func(_ context.Context, c egress.Connection) error {
			flags := map[bool]string{true: " denial-only"}[c.DenialOnly] + map[bool]string{true: " unseen"}[c.PathUnseen]
			w.note("check %s %s at %s%s", c.Tool, c.Resource, strings.Replace(c.Resolved.String(), "invalid IP", "-", 1), flags)
			if c.Private || strings.Contains(c.Resource, "denied") {
				return fault.Forbidden.New("no")
			}
			return nil
		},
		Network: egress.Network{
			Own: func() ([]netip.Addr, error) { return own, nil },
			Resolve: func(_ context.Context, host string) (found []netip.Addr, _ error) {
				w.note("resolve %s", host)
				for text := range strings.FieldsSeq(names[host]) {
					found = append(found, netip.MustParseAddr(text))
				}
				return found, nil
			},
			Dial: func(_ context.Context, address netip.AddrPort) (net.Conn, error) {
				w.note("dial %s", address)
				return net.Dial("tcp", site.Listener.Addr().String())
			},
		},
	})
	t.Cleanup(proxy.Close)
	w.proxy = proxy.Listener.Addr().String()
	return w
}

// send returns the status and the body of the answer, from inside the tunnel if one opens.
func (w *world) send(t *testing.T, line string) string {
	conn, err := net.Dial("tcp", w.proxy)
	require.NoError(t, err)
	defer func() { _ = conn.Close() }()
	reader := bufio.NewReader(conn)
	exchange := func(line, headers string) *http.Response {
		_, err := io.WriteString(conn, line+" HTTP/1.1\r\nHost: other.test\r\n"+headers+"\r\n")
		require.NoError(t, err)
		response, err := http.ReadResponse(reader, nil)
		require.NoError(t, err)
		return response
	}
	response := exchange(line, "Connection: Upgrade\r\nUpgrade: websocket\r\n") //nolint:bodyclose // The connection is closed.
	if strings.HasPrefix(line, "CONNECT") && response.StatusCode == http.StatusOK {
		response = exchange("GET /inside", "") //nolint:bodyclose // as above
	}
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return fmt.Sprint(response.StatusCode, " ", strings.TrimSpace(string(body)))
}

func TestTheProxyChecksTheNameThenTheAddressAndDialsThatAddress(t *testing.T) {
	const refused = "403 Gatehouse: no"
	for line, want := range map[string][]string{
		"GET http://public.test/a": {
			"check network:get http://public.test/a at -", "resolve public.test",
			"check network:get http://public.test/a at 203.0.113.1 denial-only", "dial 203.0.113.1:80", "200 public.test/a",
		},
		"GET http://denied.test/": {"check network:get http://denied.test/ at -", refused},
		"GET http://inner.test/": {
			"check network:get http://inner.test/ at -", "resolve inner.test", "check network:get http://inner.test/ at 10.0.0.1", refused,
		},
		"GET http://self.test/": {
			"check network:get http://self.test/ at -", "resolve self.test", "check network:get http://self.test/ at 203.0.113.9", refused,
		},
		"GET http://gone.test/":        {"check network:get http://gone.test/ at -", "resolve gone.test", "502 Gatehouse: the name gone.test has no address"},
		"GET http://[::ffff:a00:1]/":   {"check network:get http://[::ffff:a00:1]/ at 10.0.0.1", refused},
		"DELETE http://203.0.113.1:81": {"check network:post http://203.0.113.1:81 at 203.0.113.1", "dial 203.0.113.1:81", "200 203.0.113.1:81/"},
		"GET ftp://public.test/":       {"403 Gatehouse: only http and https addresses can be fetched"},
		"CONNECT both.test:443": {
			"check network:get both.test:443 at - denial-only unseen", "check network:post both.test:443 at - unseen", "resolve both.test",
			"check network:post both.test:443 at 10.0.0.1 unseen", "check network:post both.test:443 at 203.0.113.1 denial-only unseen",
			"dial 203.0.113.1:443", "200 other.test/inside",
		},
		"CONNECT denied.test:443": {"check network:get denied.test:443 at - denial-only unseen", refused},
		"CONNECT public.test": {
			"check network:get public.test at - denial-only unseen", "403 Gatehouse: the address needs a host and a port from 1 to 65535",
		},
	} {
		w := newWorld(t)
		w.note("%s", w.send(t, line))
		assert.Equal(t, want, w.steps, line)
	}
}
