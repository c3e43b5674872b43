package program

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// seenByDenies joins all that a deny on a file or a host is tested against.
func seenByDenies(d *Description) []string {
	seen := slices.Concat(d.Mentions, d.Loose, d.Printed)
	for _, effect := range d.Effects {
		if effect.OnFile() {
			seen = append(seen, effect.Target)
		}
	}
	return seen
}

func TestAPathIsSeenWhereverItStands(t *testing.T) {
	const denied = "/denied/x.txt"
	for _, program := range written(t) {
		for line := range program.examples {
			words, _ := shell.Words(line)
			for at := 1; at < len(words); at++ {
				changed := slices.Clone(words)
				changed[at] = shell.Word{Text: denied}
				d := Table(nil).Describe(changed, nil)
				isBelow := func(text string) bool { return strings.HasPrefix(text, denied) }
				assert.True(t, slices.ContainsFunc(seenByDenies(d), isBelow), shell.Spell(changed))
			}
		}
	}
}

func TestWordsThatCouldBeAnythingAreSeen(t *testing.T) {
	for line, want := range map[string]string{
		"python3 -c a secrets":                "secrets",
		"npm test secrets":                    "secrets",
		"git clone git@example.com:a/b.git":   "git@example.com:a/b.git",
		"awk -v file=/denied/a 1":             "/denied/a",
		"aws ec2 describe-tags --x=/denied/a": "/denied/a",
	} {
		words, ok := shell.Words(line)
		require.True(t, ok)
		assert.Contains(t, seenByDenies(Table(nil).Describe(words, nil)), want, line)
	}
}
