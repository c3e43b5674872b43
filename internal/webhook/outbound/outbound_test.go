package outbound

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCheckAddress(t *testing.T) {
	for address, want := range map[string]error{
		"169.254.1.1:80": ErrLinkLocal, "[::ffff:169.254.1.1]:80": ErrLinkLocal, "[fe80::1%eth0]:443": ErrLinkLocal,
		"127.0.0.1:80": nil, "10.0.0.1:443": nil, "[2001:db8::1]:443": nil,
	} {
		assert.Equal(t, want, checkAddress(address), address)
	}
}
