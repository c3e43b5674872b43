package policy

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/gatehouse-agents/gatehouse/policy/internal/match"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// role says what a part needs from the chain.
type role uint8

const (
	action   role = iota // it must be allowed
	wrapper              // it must not be denied
	argument             // a word that may name a file or a host, which must not be denied
)

// part is one canonical thing that a request does.
type part struct {
	of      Type
	text    string
	access  Access // Read or Write for files and data
	role    role
	unclear string // why it is not understood
	bare    bool   // an argument that does not look like a path
	private bool
	// nameOnly marks an argument of a program that neither reads nor changes the file.
	nameOnly bool
	hold     *hold // see holdFor
	// askedByName marks a held part that an ASK_USER rule names.
	askedByName bool
	inherited   []string // the variables that it may get from the environment

	target   match.Target
	resolved *match.Target
	found    found
	recalled recalled
	advice   advice
}

// heeds reports whether a rule that matches has a say in this part.
func (p *part) heeds(result Result, pattern *match.Pattern) bool {
	switch {
	case p.role == wrapper:
		return !pattern.All
	case p.role == argument:
		return !pattern.All || result == Allowed || result == Denied && !p.bare
	case result == Allowed:
		return p.unclear == "" && (!p.private || pattern.Names())
	}
	return true
}

// split appends the parts of a request whose resource is text.
func split(parts []part, r *Request, text string) ([]part, error) {
	switch r.Type {
	case CommandLine:
		return splitLine(parts, text, r.Cwd)
	case FileAccess:
		return withAccess(parts, filePart(text, r.Cwd), r.Access), nil
	case NetworkAccess:
		return append(parts, connectionPart(r, text)), nil
	case DataAccess:
		return withAccess(parts, namePart(DataAccess, match.Data, text), r.Access), nil
	}
	return append(parts, namePart(Function, match.Function, text)), nil
}

// withAccess appends p once for each access that it needs.
func withAccess(parts []part, p part, access Access) []part {
	for _, p.access = range [...]Access{Read, Write} {
		if access.covers(p.access) {
			parts = append(parts, p)
		}
	}
	return parts
}

func filePart(text, cwd string) part {
	path := resource.ParsePath(text, cwd)
	p := part{of: FileAccess, text: resource.Readable(path.Text), unclear: path.Unclear, target: match.Target{Kind: match.File, Path: path}}
	if path.Unclear != "" && (path.Segments[0] == resource.UnknownRoot || !resource.HasWildcard(text)) {
		p.text = resource.Readable(text)
	}
	return p
}

func networkPart(text string) part {
	address := resource.ParseAddress(text)
	return part{of: NetworkAccess, text: resource.Readable(address.Text), unclear: address.Unclear, target: match.Target{Kind: match.Network, Address: address}}
}

func connectionPart(r *Request, text string) part {
	p := networkPart(text)
	p.private, p.target.PathUnseen = r.Private, r.PathUnseen
	if r.PathUnseen {
		p.target.Address.Path = nil
	}
	if r.Resolved.IsValid() {
		resolved := p.target
		resolved.Address.Aliases = nil
		resolved.Address.SetIP(r.Resolved)
		p.resolved = &resolved
	}
	return p
}

func namePart(t Type, kind match.Kind, text string) part {
	name := norm.NFC.String(strings.TrimSpace(text))
	p := part{of: t, text: name, target: match.Target{Kind: kind, Name: name}}
	if strings.Contains(name+"/", "/../") {
		p.unclear = "it holds a parent step"
	}
	return p
}

func splitLine(parts []part, text, cwd string) ([]part, error) {
	line, err := shell.Parse(text, cwd)
	if err != nil {
		return nil, err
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
		parts = append(parts, p)
	}
	for _, redirect := range line.Redirects {
		parts = appendRedirect(parts, redirect)
	}
	if !slices.ContainsFunc(parts, func(p part) bool { return p.role == action }) {
		if last := len(parts) - 1; last >= 0 && len(parts[last].target.Words) > 0 {
			parts[last].role = action // as in command -v go, it is all that the line does
		} else { // the line runs nothing, so only * matches it
			parts = append(parts, part{of: CommandLine, text: text, target: match.Target{Kind: match.Command}})
		}
	}
	for i := 0; i < len(parts) && len(line.Inherited) > 0; i++ {
		parts[i].inherited = slices.Concat(parts[i].inherited, line.Inherited)
	}
	return appendArguments(parts, line)
}

func appendRedirect(parts []part, r shell.Redirect) []part {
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
			return append(parts, networkPart(host+":"+port))
		}
	}
	if resource.IsAbsolute(target) {
		return withAccess(parts, filePart(target, r.Place.Dirs[0]), access)
	}
	for _, dir := range r.Place.Dirs {
		parts = withAccess(parts, filePart(target, dir), access)
	}
	for _, dir := range r.Place.Former {
		p := filePart(target, dir)
		if !strings.Contains(target, "..") {
			p.role = argument
		}
		parts = withAccess(parts, p, access)
	}
	return parts
}
