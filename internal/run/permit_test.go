package run

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnApprovedFetchPassesOneConnectionToItsOwnHostAndPort(t *testing.T) {
	var p passes
	p.grant("https://Docs.Example.com/guide")
	for _, other := range []string{"docs.example.com:80", "example.com:443", "a.docs.example.com:443"} {
		assert.False(t, p.spend(other), other)
	}
	assert.True(t, p.spend("docs.example.com:443"))
	assert.False(t, p.spend("docs.example.com:443"))
}
