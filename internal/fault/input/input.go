// Package input checks the size and shape of the text that clients send.
package input

import (
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

const (
	// MaxName bounds ids, names and keys, in bytes.
	MaxName = 255
	// MaxNote bounds descriptions and comments, in bytes.
	MaxNote = 4096
	// MaxDiff bounds the diff shown with a request, in bytes.
	MaxDiff = 256 << 10
	// MaxBatch bounds the items of a list.
	MaxBatch = 1000
)

// Text refuses what Postgres cannot store, and more than limit bytes.
func Text(field, value string, limit int) error {
	if len(value) > limit {
		return fault.LimitExceeded.New("%s has %d bytes; the limit is %d", field, len(value), limit)
	}
	if strings.ContainsRune(value, 0) || !utf8.ValidString(value) {
		return fault.InvalidInput.New("%s must be UTF-8 text with no NUL byte", field)
	}
	return nil
}

// Name admits one short line that is not blank.
func Name(field, value string) error {
	if err := Text(field, value, MaxName); err != nil {
		return err
	}
	if strings.TrimSpace(value) == "" || strings.ContainsFunc(value, unicode.IsControl) {
		return fault.InvalidInput.New("%s must be one line of text that is not blank", field)
	}
	return nil
}

// stray matches what comes with text from a web page or a word processor, or from a backslash in double quotes.
var stray = lazy.Regexp(`[\p{Cc}\x{a0}\x{200b}\x{2028}\x{2029}\x{feff}]|^[“”„‘’]`)

// Prefix refuses a rule's prefix that looks right and would never match.
func Prefix(prefix string) error {
	if found := stray.FindString(strings.TrimSpace(prefix)); found != "" {
		return fault.InvalidInput.New("the prefix %.200q holds %+q, so it would not match what it seems to; type it again, with each backslash doubled inside double quotes", prefix, found)
	}
	return nil
}

// UserID admits whatever an identity provider may use as a subject. It is never a safe path.
func UserID(id string) error { return Name("the user id", id) }

// IsWebURL reports whether text is an http or https URL with a host.
func IsWebURL(text string) bool {
	parsed, err := url.Parse(text)
	return err == nil && slices.Contains([]string{"http", "https"}, parsed.Scheme) && parsed.Hostname() != ""
}

// IsServerURL is IsWebURL with no user or password, for a server that takes a token.
func IsServerURL(text string) bool {
	parsed, err := url.Parse(text)
	return err == nil && parsed.User == nil && IsWebURL(text)
}

// Batch refuses a list of more than MaxBatch items.
func Batch(field string, items int) error {
	if items > MaxBatch {
		return fault.LimitExceeded.New("%s has %d items; send at most %d at a time", field, items, MaxBatch)
	}
	return nil
}

// Seconds admits a count of seconds from least to most.
func Seconds(field string, seconds int, least, most time.Duration) error {
	if low, high := int(least.Seconds()), int(most.Seconds()); seconds < low || seconds > high {
		return fault.InvalidInput.New("%s must be from %d to %d", field, low, high)
	}
	return nil
}

// Future admits no time, or one that has not passed.
func Future(field string, at *time.Time) error {
	if at != nil && !at.After(time.Now()) {
		return fault.InvalidInput.New("%s has already passed", field)
	}
	if at != nil && at.UTC().Year() > 9999 { // JSON could not hold it, and so no audit entry could.
		return fault.InvalidInput.New("%s is after the year 9999 in UTC; leave it out for no end", field)
	}
	return nil
}
