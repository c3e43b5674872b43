package connect

import (
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhatOnlyRootCanReplace(t *testing.T) {
	const staff = 50
	assert.True(t, isRootsAlone(fs.ModeDir|0o755, 0, staff))
	assert.True(t, isRootsAlone(fs.ModeDir|0o775, 0, 0))
	assert.True(t, isRootsAlone(fs.ModeDir|fs.ModeSticky|0o777, 0, 0))
	assert.False(t, isRootsAlone(fs.ModeDir|0o775, 0, staff))
	assert.False(t, isRootsAlone(fs.ModeSticky|0o777, 0, 0))
	assert.False(t, isRootsAlone(0o755, 1000, 0))
}
