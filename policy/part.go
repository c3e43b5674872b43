package policy

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/gatehouse-agents/gatehouse/policy/internal/match"
	"github.com/gatehouse-agents/gatehouse/policy/internal/program"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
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
	spelt   spelling // of a file
	// nameOnly marks an argument of a program that neither reads nor changes the file.
	nameOnly bool
	hold     *hold // see holdFor
	// askedByName marks a held part that an ASK_USER rule names.
	askedByName bool
	inherited   []string // the variables that it may get from the environment

	command   *program.Description // of a program in the table
	effects   span                 // the parts that are this command's effects
	effect    program.Kind         // set on such a part
	cause     int                  // the index of its command
	held      string               // what a command does that only a person can allow
	runsCode  bool                 // of a command
	selection *selection           // of a command, see selectionOf
	// receives marks where a copy, a move or a link goes. obeyed marks a folder whose settings the program obeys.
	receives, obeyed bool
	unseen           bool // see markUnseen
	// isText marks a pattern or a message that only looks like a path.
	isText bool
	// replacesEnv marks a write of a project's own .env, which is held and so not denied.
	replacesEnv bool
	// switchesHook marks a write of one of the Machine's Settings.
	switchesHook bool
	sends        bool // a connection that is not a plain read
	// standing is what became of a command, which decides what its effects need.
	standing standing
	shown    int // its place in Decision.Parts, from 1

	target   match.Target
	resolved *match.Target
	found    found
	recalled recalled
	advice   advice
	needs    []need
	// answeredBy is who gave the remembered answer that settles it.
	answeredBy string
	// missesStaleAllow means that a rule would allow it, if the owner's groups were fresh.
	missesStaleAllow bool
}

// heeds reports whether a rule that matches has a say in this part.
func (p *part) heeds(result Result, pattern *match.Pattern) bool {
	isStandIn := p.spelt.alias || p.isText
	switch {
	case p.role == wrapper:
		return !pattern.All
	case isStandIn && result != Allowed: // A rule for everything has its say on the real files.
		return !pattern.All && pattern.Text != "/"
	case p.role == argument:
		return !pattern.All || result == Allowed || result == Denied && !p.bare
	case result == Allowed:
		return p.unclear == "" && (pattern.Names() || !p.private && !p.needsNaming())
	}
	return true
}

// needsNaming reports whether p is a command's send or change of a service, which no general allow covers.
func (p *part) needsNaming() bool { return p.effect == program.Send || p.effect == program.Changes }

// isCoveredBy reports whether a rule or an answer that is limited to access is about p.
func (p *part) isCoveredBy(access Access, result Result) bool {
	switch {
	case p.of != NetworkAccess:
		return access.covers(p.access)
	case access == AnyAccess:
		return result != Allowed || p.effect != program.Send || p.role != action
	case p.target.PathUnseen: // A tunnel may do either.
		return result != Allowed
	}
	return p.sends == (access == Write)
}

// splitter takes a request apart.
type splitter struct {
	*Request
	chain *Chain
	seen  *sight
	parts []part
}

// split appends the parts of a request whose resource is text.
func (s *splitter) split(text string) error {
	switch s.Type {
	case CommandLine:
		return s.line(text)
	case FileAccess:
		s.seen.eachSpelling(spelling{text: text, dir: s.Cwd}, func(as spelling) { s.parts = withAccess(s.parts, s.file(as), s.Access) })
	case NetworkAccess:
		s.parts = append(s.parts, connectionPart(s.Request, text))
	case DataAccess:
		s.parts = withAccess(s.parts, namePart(DataAccess, match.Data, text), s.Access)
	default:
		s.parts = append(s.parts, namePart(Function, match.Function, text))
	}
	return nil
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

func (s *splitter) file(as spelling) part {
	path := s.seen.locate(as.text, as.dir)
	p := part{of: FileAccess, text: resource.Readable(path.Text), unclear: path.Unclear, spelt: as, target: match.Target{Kind: match.File, Path: path}}
	cannotBeRespelt := path.Unclear != "" && (path.Segments[0] == resource.UnknownRoot || !resource.HasWildcard(as.text))
	if cannotBeRespelt {
		p.text = resource.Readable(as.text)
	}
	if !as.needsAnAllow() {
		p.role = argument
	}
	return p
}

func networkPart(text string) part {
	address := resource.ParseAddress(text)
	return part{of: NetworkAccess, text: resource.Readable(address.Text), unclear: address.Unclear, target: match.Target{Kind: match.Network, Address: address}}
}

func connectionPart(r *Request, text string) part {
	p := networkPart(text)
	p.private, p.target.PathUnseen, p.sends = r.Private, r.PathUnseen, r.sends()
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
