package snapshot

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheLeastRecentlyUsedUsersAreEvicted(t *testing.T) {
	store := NewStore(nil)
	idle, busy := store.userSlot("idle"), store.userSlot("busy")
	for i := range 2 * cachedUsers {
		store.userSlot(strconv.Itoa(i))
		store.userSlot("busy")
	}
	assert.Equal(t, cachedUsers, store.users.Len())
	assert.Same(t, busy, store.userSlot("busy"))
	assert.NotSame(t, idle, store.userSlot("idle"))
}
