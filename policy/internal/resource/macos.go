package resource

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
)

// Fold is the same for names that a file system which ignores case takes for one.
func Fold(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		return cases.Fold().String(name)
	}
	return strings.ToLower(name)
}

// Folded returns segments without letter case, but for the /Users that BelowHome knows.
func Folded(segments []string) []string {
	folded := make([]string, len(segments))
	for i, name := range segments {
		folded[i] = Fold(name)
	}
	if startsWith(folded, "users") {
		folded[1] = "Users"
	}
	return folded
}

// Unaliased returns the short one of macOS's names for a file: /System/Volumes/Data/x
// is /x, and /private/etc is /etc, as with var and tmp.
func Unaliased(segments []string) []string {
	skip := 0
	if startsWith(segments, "system", "volumes", "data") {
		skip = 3
	}
	if rest := segments[1+skip:]; segments[0] == PosixRoot && len(rest) > 1 && strings.EqualFold(rest[0], "private") && isInPrivate(rest[1]) {
		skip++
	}
	if skip == 0 {
		return segments
	}
	return append([]string{PosixRoot}, segments[1+skip:]...)
}

func isInPrivate(name string) bool {
	name = Fold(name)
	return CouldBe(name, "etc") || CouldBe(name, "var") || CouldBe(name, "tmp")
}

// OnMac reports whether the path starts as only those of macOS do.
func OnMac(segments []string) bool {
	return startsWith(segments, "users") || startsWith(segments, "volumes") || startsWith(segments, "system", "volumes") ||
		startsWith(segments, "private") && len(segments) > 2 && isInPrivate(segments[2])
}

// AnySpelling is the same for each way that macOS has to write the path.
func (p Path) AnySpelling() string { return spell(Folded(Unaliased(p.Segments)), "") }

// HasMacAlias reports whether macOS could have another spelling for the path.
func (p Path) HasMacAlias() bool {
	return OnMac(p.Segments) || len(p.Segments) > 1 && p.Segments[0] == PosixRoot && !HasWildcard(p.Segments[1]) && isInPrivate(p.Segments[1])
}

// ignoresCase reports whether a path, used from cwd, is on a machine where case means nothing.
func ignoresCase(segments []string, cwd string) bool {
	switch {
	case OnMac(segments), hasDrive(segments[0]), hasDrive(cwd):
		return true
	case cwd == "":
		return segments[0] == HomeRoot // it could be anyone's
	}
	top, _, _ := strings.Cut(cwd[1:], "/")
	return cwd[0] == '/' && (top == "Users" || top == "Volumes" || top == "System" || top == "private")
}

func startsWith(segments []string, names ...string) bool {
	return len(segments) > len(names) && segments[0] == PosixRoot && slices.EqualFunc(segments[1:1+len(names)], names, strings.EqualFold)
}
