package input

import (
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// Fold makes FILE_ACCESS, FileAccess and file-access the same word.
func Fold(word string) string { return separators.Replace(strings.ToLower(word)) }

// Choice returns the option that word spells, as Fold reads it.
func Choice[T ~string](field, word string, options ...T) (T, error) {
	for _, option := range options {
		if Fold(string(option)) == Fold(word) {
			return option, nil
		}
	}
	return "", fault.InvalidInput.New("%s is %.40q; it must be one of %q", field, word, options)
}
