package resource

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

// The roots of a path, besides a drive such as "c:".
const (
	PosixRoot   = "/"
	HomeRoot    = "~"
	UNCRoot     = `\\`
	UnknownRoot = "."
)

// Path is a cleaned file path, in NFC, and in lower case if it is a Windows path.
type Path struct {
	Text     string
	Segments []string   // the root, then each name
	Unclear  string     // why the path is not understood, if it is not
	Twin     []string   // the UNC reading of //a/b, as good as the POSIX one
	Aliases  [][]string // other files that it may be, which only denies test
	Caseless bool       // a deny meets it in any letter case
}

// ParsePath makes text canonical. A relative path resolves against cwd, which
// may be empty.
func ParsePath(text, cwd string) Path {
	var p Path
	text = norm.NFC.String(text)
	switch {
	case isWindows(text):
		p.parseWindows(text)
		if hasDrive(text) && strings.HasPrefix(cwd, "/") && strings.Contains(text, "/..") {
			throughFolder, _ := clean(PosixRoot, cwd+"/"+text) // a folder can be named a:
			p.Aliases = append(p.Aliases, throughFolder)
		}
	case text == "~" || strings.HasPrefix(text, "~/"):
		p.parseHome(text[1:])
	case strings.HasPrefix(text, `~\`):
		p.parseHome(strings.ReplaceAll(text[1:], `\`, "/"))
	case strings.HasPrefix(text, "~") && userHome.MatchString(text):
		p.parseHome(text[strings.IndexByte(text, '/'):])
		p.Unclear = "it names another user's home"
	case isWindows(cwd) && IsAbsolute(cwd) && !strings.HasPrefix(text, Expansion):
		p.parseWindows(joinWindows(cwd, text))
	case strings.HasPrefix(text, "/"):
		p.parsePosix(text)
	case text == "." && strings.HasPrefix(cwd, "/") && !strings.HasSuffix(cwd, "/"):
		return ParsePath(cwd, "")
	case IsAbsolute(cwd) && !strings.HasPrefix(text, Expansion):
		return ParsePath(strings.TrimRight(cwd, "/")+"/"+text, "")
	default:
		p.Segments, _ = clean(UnknownRoot, text)
		p.Unclear = "it is relative and the working directory is not known"
		if strings.HasPrefix(text, `\`) {
			var onSystemDrive Path
			onSystemDrive.parseWindows("c:" + text)
			p.Aliases = append(p.Aliases, onSystemDrive.Segments)
		}
	}
	if HasWildcard(text) {
		p.Unclear = "part of it is known only when the command runs"
	}
	p.Text, p.Caseless = spell(p.Segments, text), ignoresCase(p.Segments, cwd)
	return p
}

var userHome = lazy.Regexp(`^~[a-z_][a-z0-9_.-]*/`)

// IsAbsolute reports whether text names one place whatever the working directory.
func IsAbsolute(text string) bool {
	return text == "~" || strings.HasPrefix(text, "/") || strings.HasPrefix(text, "~/") || strings.HasPrefix(text, `\\`) ||
		hasDrive(text) && (len(text) == 2 || isSlash(text[2]))
}

// Within reports whether p is dir or lies below it.
func (p Path) Within(dir Path) bool {
	return len(p.Segments) >= len(dir.Segments) && slices.Equal(p.Segments[:len(dir.Segments)], dir.Segments)
}

// Ancestor spells the first n segments, of which the root is one.
func (p Path) Ancestor(n int) string { return spell(p.Segments[:n], "") }

// BelowHome returns what follows the home folder in segments, if they lie in one.
func BelowHome(segments []string) (rest []string, ok bool) {
	switch segments = Unaliased(segments); {
	case segments[0] == HomeRoot:
		return segments[1:], true
	case segments[0] == PosixRoot && len(segments) > 1 && segments[1] == "root":
		return segments[2:], true
	case len(segments) > 2 && segments[0] == PosixRoot && (segments[1] == "home" || strings.EqualFold(segments[1], "Users")),
		len(segments) > 2 && hasDrive(segments[0]) && segments[1] == "users":
		return segments[3:], true
	}
	return nil, false
}

func (p *Path) parsePosix(text string) {
	p.Segments, _ = clean(PosixRoot, text)
	if len(text) > 2 && text[1] == '/' && text[2] != '/' {
		var share Path
		share.parseWindows(text)
		if share.Unclear == "" {
			p.Twin = share.Segments
		}
		p.Aliases = append([][]string{share.Segments}, share.Aliases...)
	}
	if len(p.Segments) > 1 && p.Segments[1][0] == '\\' {
		p.Unclear = "it could be a POSIX path or a share"
	}
	if strings.Contains(text, "/proc/") {
		p.followProcLink(text)
	}
}

var procLink = lazy.Regexp(`/proc/(?:.*/)?(?:root|cwd)(/.*|$)`)

// followProcLink handles the links in /proc, which lead anywhere.
func (p *Path) followProcLink(text string) {
	link := procLink.FindStringSubmatchIndex(text)
	if link == nil {
		return
	}
	if before, _ := clean(PosixRoot, text[:link[0]]); len(before) == 1 {
		target, _ := clean(PosixRoot, text[link[2]:])
		p.Aliases = append(p.Aliases, target)
		p.Unclear = "it goes through a link in /proc"
	}
}

func (p *Path) parseHome(rest string) {
	var escaped bool
	if p.Segments, escaped = clean(HomeRoot, rest); escaped {
		p.Unclear = "it leaves a home folder whose place is not known"
		for _, home := range []string{"/home/user", "/root"} {
			alias, _ := clean(PosixRoot, home+rest)
			p.Aliases = append(p.Aliases, alias)
		}
	}
}

// clean resolves dot segments; escaped says that one tried to leave the root.
func clean(root, text string) (segments []string, escaped bool) {
	segments = append(make([]string, 0, strings.Count(text, "/")+2), root)
	for name := range strings.SplitSeq(text, "/") {
		switch {
		case name == "" || name == ".":
		case name != "..":
			segments = append(segments, name)
		case len(segments) > 1:
			segments = segments[:len(segments)-1]
		default:
			escaped = true
		}
	}
	return segments, escaped
}

// spell joins segments, reusing original when it is already canonical.
func spell(segments []string, original string) string {
	root, names := segments[0], segments[1:]
	switch {
	case root == UNCRoot:
		return root + strings.Join(names, `\`)
	case hasDrive(root):
		return root + `\` + strings.Join(names, `\`)
	case root != PosixRoot:
		return strings.Join(segments, "/")
	}
	length := 0
	for _, name := range names {
		length += 1 + len(name)
	}
	if length > 0 && length == len(original) {
		return original
	}
	return root + strings.Join(names, "/")
}
