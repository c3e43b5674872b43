package input

import (
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// SameName reports whether two names differ at most in letter case and spacing.
func SameName(a, b string) bool {
	tidy := func(name string) string { return strings.Join(strings.Fields(name), " ") }
	return strings.EqualFold(tidy(a), tidy(b))
}

// Group admits a group's name. It is compared exactly, so a stray space would make it name nobody.
func Group(field, name string) error {
	if err := Name(field, name); err != nil {
		return err
	}
	if name != strings.TrimSpace(name) {
		return fault.InvalidInput.New("%s %q begins or ends with a space; write it as it is in people's tokens", field, name)
	}
	return nil
}
