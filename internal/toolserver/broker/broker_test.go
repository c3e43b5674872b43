package broker

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEachToolOfARunHasAShortPlainNameOfItsOwn(t *testing.T) {
	run, long := &Agent{Prefixed: true}, strings.Repeat("x", 60)
	assert.Equal(t, "team-wiki__edit_page", run.nameOf("team-wiki", "edit_page"))
	assert.False(t, run.couldBeOf("team", "team-wiki__edit_page"))
	seen := map[string]bool{}
	for _, tool := range [][2]string{
		{"a", "b.c"}, {"a", "b_c"}, {"a", "b/c"}, {"a", "b__c"}, {"a__b", "c"}, {"a_", "b"}, {"a", "_b"}, {"a", "页"}, {"a", "面"},
		{"a", long + "1"}, {"a", long + "2"}, {long + "1", "a"}, {long + "2", "a"},
	} {
		name := run.nameOf(tool[0], tool[1])
		assert.Regexp(t, `^[\w-]{1,48}$`, name)
		assert.True(t, run.couldBeOf(tool[0], name), name)
		assert.False(t, seen[name], name)
		seen[name] = true
	}
}
