// Package resource turns paths and network addresses into one canonical form,
// and lists the other things that a spelling could mean.
package resource

import (
	"strings"
	"unicode/utf8"
)

// Wildcards stand for the text of a shell word that is known only when it
// runs. They are control characters, so no literal text needs escaping.
const (
	AnyRun    = "\x01" // a glob's *
	AnyOne    = "\x02" // a glob's ? or [...]
	Expansion = "\x03" // a variable or a substitution
	wildcards = AnyRun + AnyOne + Expansion
)

// HasWildcard reports whether s holds a wildcard.
func HasWildcard(s string) bool {
	for i := range len(s) {
		if s[i] >= AnyRun[0] && s[i] <= Expansion[0] {
			return true
		}
	}
	return false
}

// Literal is pattern without its wildcards: the text that it visibly holds.
func Literal(pattern string) string {
	if !HasWildcard(pattern) {
		return pattern
	}
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(wildcards, r) {
			return -1
		}
		return r
	}, pattern)
}

var readable = strings.NewReplacer(AnyRun, "*", AnyOne, "?", Expansion, "${…}")

// Readable spells the wildcards in s for a person.
func Readable(s string) string {
	if !HasWildcard(s) {
		return s
	}
	return readable.Replace(s)
}

// CouldBe reports whether pattern could expand to text. As in a shell, a glob
// does not match a leading dot.
func CouldBe(pattern, text string) bool {
	if strings.HasPrefix(text, ".") && strings.HasPrefix(pattern, AnyRun) {
		return false
	}
	p, t, afterRun, retry := 0, 0, -1, 0
	for t < len(text) {
		switch {
		case p < len(pattern) && (pattern[p] == AnyRun[0] || pattern[p] == Expansion[0]):
			p++
			afterRun, retry = p, t
		case p < len(pattern) && pattern[p] == AnyOne[0]:
			_, size := utf8.DecodeRuneInString(text[t:])
			p, t = p+1, t+size
		case p < len(pattern) && pattern[p] == text[t]:
			p, t = p+1, t+1
		case afterRun >= 0:
			retry++
			p, t = afterRun, retry
		default:
			return false
		}
	}
	return strings.Trim(pattern[p:], AnyRun+Expansion) == ""
}
