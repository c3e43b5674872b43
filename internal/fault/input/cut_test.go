package input

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTextsThatDifferPastTheCutStayApart(t *testing.T) {
	start := strings.Repeat("界\x00", MaxNote)
	one := Cut(start+"1", MaxNote)
	require.NoError(t, Text("description", one, MaxNote))
	assert.Regexp(t, `^界\\0.*\n\[20481 bytes, digest [0-9a-f]{32}\]\n\[cut short\]$`, one)
	assert.Equal(t, one, Cut(start+"1", MaxNote))
	assert.NotEqual(t, one, Cut(start+"2", MaxNote))
	assert.Equal(t, "whole", Cut("whole", 5))
}
