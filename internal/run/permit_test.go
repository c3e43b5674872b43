package run

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnApprovedFetchPassesOneConnectionToItsOwnHostAndPort(t *testing.T) {
	var p passes
	p.grant("https://Docs.Example.com/guide")
	p.grant("https://docs.example.com/index")
	for _, other := range []string{"docs.example.com:80", "example.com:443", "a.docs.example.com:443"} {
		assert.False(t, p.spend(other), other)
	}
	for range 2 {
		assert.True(t, p.spend("docs.example.com:443"))
	}
	assert.False(t, p.spend("docs.example.com:443"))
}
