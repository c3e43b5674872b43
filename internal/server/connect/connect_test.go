package connect

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyAProxyNamesTheAddress(t *testing.T) {
	for _, c := range []struct{ peer, forwarded, want string }{
		{"203.0.113.7:1", "198.51.100.1", "203.0.113.7"},
		{"10.0.0.1:1", "192.0.2.1, 198.51.100.1", "198.51.100.1"},
		{"[::ffff:10.0.0.1]:1", "unknown", "10.0.0.1"},
		{"[::1]:1", "fe80::1%anything", "fe80::1"},
	} {
		request := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": {c.forwarded}}}
		assert.Equal(t, c.want, addressOf(request).String())
	}
}
