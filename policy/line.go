package policy

import (
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/match"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// line appends a line's commands, then its redirects, then what the commands do and name.
func (s *splitter) line(text string) error {
	line, err := shell.Parse(text, s.Cwd)
	if err != nil {
		return err
	}
	if err := checkResolvedLength(&line); err != nil {
		return err
	}
	for _, c := range line.Commands {
		p := part{of: CommandLine, text: shell.Spell(c.Words), unclear: c.Unclear, inherited: c.Inherited}
		p.target = match.Target{Kind: match.Command, Words: c.Words, Dirs: c.Place.Dirs, Hidden: c.Hidden}
		if len(c.Words) == 0 {
			p.text = c.Source
		}
		if c.Wrapper && c.Unclear == "" {
			p.role = wrapper
		}
		s.parts = append(s.parts, p)
	}
	for _, redirect := range line.Redirects {
		s.redirect(redirect)
	}
	if !slices.ContainsFunc(s.parts, func(p part) bool { return p.role == action }) {
		if last := len(s.parts) - 1; last >= 0 && len(s.parts[last].target.Words) > 0 {
			s.parts[last].role = action // as in command -v go, it is all that the line does
		} else { // the line runs nothing, so only * matches it
			s.parts = append(s.parts, part{of: CommandLine, text: text, target: match.Target{Kind: match.Command}})
		}
	}
	for i := 0; i < len(s.parts) && len(line.Inherited) > 0; i++ {
		s.parts[i].inherited = slices.Concat(s.parts[i].inherited, line.Inherited)
	}
	s.describe(&line)
	s.holdFetchedCode()
	s.markUnseen()
	for i := 0; i < len(line.Commands) && s.seen != nil; i++ {
		s.throughLinks(&line.Commands[i])
	}
	return s.arguments(&line)
}

func (s *splitter) redirect(r shell.Redirect) {
	access := AnyAccess
	if !r.Write {
		access = Read
	} else if !r.Read {
		access = Write
	}
	target := r.Target.Text
	for _, device := range [...]string{"/dev/tcp/", "/dev/udp/"} { // bash opens a socket for these
		if hostAndPort, ok := strings.CutPrefix(target, device); ok {
			host, port, _ := strings.Cut(hostAndPort, "/")
			if strings.Contains(host, ":") {
				host = "[" + host + "]"
			}
			socket := networkPart(host + ":" + port)
			socket.sends = true
			s.parts = append(s.parts, socket)
			return
		}
	}
	s.eachSpelling(target, r.Place, func(as spelling) { s.parts = withAccess(s.parts, s.file(as), access) })
}

// eachSpelling calls add for each folder that a path may be relative to. Where a cd
// would have had to fail, a path that stays inside that folder only must not be denied.
func (s *splitter) eachSpelling(path string, place shell.Place, add func(spelling)) {
	if resource.IsAbsolute(path) {
		s.seen.eachSpelling(spelling{text: path, dir: place.Dirs[0]}, add)
		return
	}
	for _, dir := range place.Dirs {
		s.seen.eachSpelling(spelling{text: path, dir: dir}, add)
	}
	for _, dir := range place.Former {
		s.seen.eachSpelling(spelling{text: path, dir: dir, unlikely: !strings.Contains(path, "..")}, add)
	}
}
