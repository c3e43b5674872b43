package resource

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

var (
	devicePrefix = lazy.Regexp(`^(?://[?.]|/\?\?)/`)
	shortName    = lazy.Regexp(`^([^~.]{1,6})~[0-9]+(\.[^.]{1,3})?$`)
)

func isSlash(c byte) bool { return c == '/' || c == '\\' }

func hasDrive(text string) bool {
	return len(text) >= 2 && text[1] == ':' && text[0]|0x20 >= 'a' && text[0]|0x20 <= 'z'
}

func isWindows(text string) bool {
	return hasDrive(text) || strings.HasPrefix(text, `\??\`) ||
		len(text) > 2 && isSlash(text[0]) && isSlash(text[1]) && text[:2] != "//" ||
		strings.HasPrefix(text, "//?/") || strings.HasPrefix(text, "//./") && hasDrive(text[4:])
}

func joinWindows(cwd, text string) string {
	switch {
	case strings.HasPrefix(text, "//"):
		return text
	case text != "" && isSlash(text[0]) && hasDrive(cwd):
		return cwd[:2] + text
	case text != "" && isSlash(text[0]):
		return cwd + strings.Repeat(`\..`, len(cwd)/2) + text
	}
	return cwd + `\` + text
}

func (p *Path) parseWindows(text string) {
	text = norm.NFC.String(strings.ToLower(strings.ReplaceAll(text, `\`, "/")))
	if prefix := devicePrefix.FindString(text); prefix != "" {
		text = text[len(prefix):]
		if share, ok := strings.CutPrefix(text, "unc/"); ok {
			text = share
		} else if !hasDrive(text) {
			p.Unclear = "it names a Windows device"
		}
	}
	// A parent step cannot leave a drive, nor a share.
	floor := 3
	p.Segments = []string{UNCRoot}
	if hasDrive(text) {
		if len(text) > 2 && text[2] != '/' {
			p.Unclear = "it is relative to a drive's current folder"
		}
		floor, p.Segments[0], text = 1, text[:2], text[2:]
	}
	for name := range strings.SplitSeq(text, "/") {
		p.addWindowsName(name, floor)
	}
	if len(p.Segments) == 1 && floor > 1 {
		p.Unclear = "it names no server"
	}
	p.addWindowsAliases()
}

func (p *Path) addWindowsName(name string, floor int) {
	if name == ".." && len(p.Segments) > floor {
		p.Segments = p.Segments[:len(p.Segments)-1]
	}
	if name == "" || name == "." || name == ".." {
		return
	}
	// Windows drops final dots and spaces, and name:stream is a part of name.
	name, _, _ = strings.Cut(name, ":")
	if name = strings.TrimRight(name, ". "); name == "" || strings.ContainsAny(name, `?*`) {
		p.Unclear = "one of its names is not a valid Windows name"
		return
	}
	p.Segments = append(p.Segments, name)
}

func (p *Path) addWindowsAliases() {
	s := p.Segments
	if s[0] == UNCRoot && len(s) > 2 {
		if share := s[2]; len(share) == 2 && share[1] == '$' {
			p.Aliases = append(p.Aliases, append([]string{share[:1] + ":"}, s[3:]...))
		} else if share == "admin$" {
			p.Aliases = append(p.Aliases, append([]string{"c:", "windows"}, s[3:]...))
		}
	}
	var long []string
	for i, name := range s {
		if !strings.Contains(name, "~") {
			continue
		}
		if short := shortName.FindStringSubmatch(name); short != nil {
			if long == nil {
				long = slices.Clone(s)
			}
			// A short name leaves out the spaces and dots of the long one.
			long[i] = Expansion + strings.Join(strings.Split(short[1], ""), Expansion) + Expansion
		}
	}
	if long != nil {
		p.Aliases = append(p.Aliases, long)
		p.Unclear = "it holds a short (8.3) name"
	}
}
