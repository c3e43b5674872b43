package run

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnApprovedFetchPassesOneConnectionToItsOwnHostAndPort(t *testing.T) {
	var p passes
	p.grant("https://Docs.Example.com/guide", nil)
	p.grant("https://docs.example.com/index", nil)
	spends := func(hostPort string) bool {
		_, ok := p.spend(hostPort)
		return ok
	}
	for _, other := range []string{"docs.example.com:80", "example.com:443", "a.docs.example.com:443"} {
		assert.False(t, spends(other), other)
	}
	for range 2 {
		assert.True(t, spends("docs.example.com:443"))
	}
	assert.False(t, spends("docs.example.com:443"))
}
