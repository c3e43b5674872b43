package hermes

import (
	"crypto/sha256"
	"encoding/base32"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

// A Hermes name has at most 64 characters, which leaves 48 between "mnote-u-" and "-default".
const (
	maxSlug    = 20
	hashLength = 26
)

var (
	usableAsIs = lazy.Regexp(`^[a-z0-9][a-z0-9_-]{0,47}$`)
	hashed     = lazy.Regexp(`--[a-z2-7]{26}$`)
	notInSlug  = lazy.Regexp(`[^a-z0-9]+`)
)

// Key turns any id into a part of a Hermes name, which is also safe as a folder's name.
// Different ids get different keys: one that only looks hashed is hashed too.
func Key(id string) string {
	if usableAsIs.MatchString(id) && !hashed.MatchString(id) {
		return id
	}
	slug := notInSlug.ReplaceAllString(strings.ToLower(id), "-")
	slug = strings.Trim(slug[:min(len(slug), maxSlug)], "-")
	if slug == "" {
		slug = "x"
	}
	sum := sha256.Sum256([]byte(id))
	return slug + "--" + strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:hashLength])
}

// PersonalName is the real name of a user's profile. The suffix has at most 7 characters and no hyphen.
func PersonalName(userID, suffix string) string { return "mnote-u-" + Key(userID) + "-" + suffix }

// SharedName is the real name of a shared profile.
func SharedName(base string) string { return "mnote-s-" + Key(base) }
