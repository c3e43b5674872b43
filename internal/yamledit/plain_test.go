package yamledit_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gatehouse-agents/gatehouse/internal/yamledit"
)

func TestSyntaxErrorsAreInPlainWords(t *testing.T) {
	for text, words := range map[string]string{
		`a: "b`:             "never closed",
		"a: [b":             "closing ]",
		"a: {b: c":          "closing }",
		"a: [":              "a value or a closing bracket",
		"a:\n  b: c\n d: e": "indented differently",
		"a:\n  - b\n  c: d": "lacks its dash",
		"a: b\nc\nd: e":     "lacks the colon",
		"a: b: c":           "a colon is out of place",
		"a: - b":            "a dash is out of place",
		"a: @b":             "YAML reserves",
		"a: *":              "starts with *",
		`a: "C:\Users\dev"`: "use single quotes",
		`a: "C:\work"`:      "use single quotes",
		"a: > b":            "cannot be read as YAML",
	} {
		_, err := yamledit.Parse([]byte(text))
		assert.ErrorContains(t, err, words, text)
	}
}
