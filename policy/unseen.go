package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/policy/internal/program"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

// A hook looks before a line runs. These are the lines in which one command changes what another finds.

// maxArrivals bounds the places that are told apart. Past it, every later file counts as being in one.
const maxArrivals = 64

// markUnseen marks the files that are reached through something which the line moves, links or unpacks into place.
func (s *splitter) markUnseen() {
	var arrivals []*part
	for i := range s.parts {
		p := &s.parts[i]
		if arrives := p.effect == program.Unpack || p.effect == program.Move && p.receives; arrives && p.role == action {
			arrivals = append(arrivals, p)
		}
	}
	for i := 0; i < len(s.parts) && len(arrivals) > 0; i++ {
		p := &s.parts[i]
		if p.of != FileAccess || p.role != action {
			continue
		}
		isRedirect := p.effect == ""
		for n, arrival := range arrivals {
			comesLater := !isRedirect && arrival.cause >= p.cause
			if p.unseen || comesLater {
				break
			}
			p.unseen = n == maxArrivals || p.mayClimbOutOf(arrival) || !isRedirect && p.entersInto(arrival)
		}
	}
}

var nameThenParent = lazy.Regexp(`(^|/)\.*[^./][^/]*/+(\./+)*\.\.(/|$)`)

// mayClimbOutOf reports whether p's ".." may follow a new link, and so lead to the parent of its target.
func (p *part) mayClimbOutOf(arrival *part) bool {
	return strings.Contains(p.spelt.text, "..") &&
		(strings.HasPrefix(p.spelt.dir+"/", arrival.text+"/") || nameThenParent.MatchString(p.spelt.text))
}

// entersInto reports whether p uses what lies inside an arrival. To list or to delete that follows no link there.
func (p *part) entersInto(arrival *part) bool {
	own, theirs := p.target.Path.Segments, arrival.target.Path.Segments
	takesAll := p.effect == program.All || p.effect == program.Code || p.effect == program.Move && !p.receives && arrival.effect == program.Unpack
	isInside := len(own) > len(theirs) || len(own) == len(theirs) && takesAll
	couldMeet := func(a, b string) bool { return resource.CouldBe(a, b) || resource.CouldBe(b, a) }
	return isInside && p.effect != program.List && p.effect != program.Wipe && slices.EqualFunc(own[:len(theirs)], theirs, couldMeet)
}

func (p *part) holdIfUnseen() {
	if p.unseen && p.role == action {
		p.holdFor("it reaches "+shorten(p.text)+" through files that the line itself puts in place", isBroad)
	}
}

// holdFetchedCode holds the commands that run a folder's code, in a line that also downloads into a folder.
func (s *splitter) holdFetchedCode() {
	var fetches, readsService, writes, writesAFile bool
	for i := range s.parts {
		p := &s.parts[i]
		fetches = fetches || p.effect == program.Fetch
		// What git reads from a project's own remotes is that project's code.
		readsService = readsService || p.effect == program.Reads && s.parts[p.cause].command.Obeyed == ""
		if p.of == FileAccess && p.access == Write && p.effect != program.Code && p.role == action && !s.isScratch(p) {
			writes, writesAFile = true, writesAFile || !p.obeyed
		}
	}
	downloads := fetches && writes || readsService && writesAFile
	for i := 0; i < len(s.parts) && downloads; i++ {
		if s.parts[i].effect == program.Code {
			s.parts[s.parts[i].cause].holdCommand("may run what the line downloads")
		}
	}
}

// holdIfDiscards holds a command that moves what may be a folder to where deleting it needs no person.
func (s *splitter) holdIfDiscards(cause int) {
	var leaving *part
	discards, effects := false, s.parts[cause].effects
	for i := effects.start; i < effects.end; i++ {
		p := &s.parts[i]
		if p.effect != program.Move || p.role != action {
			continue
		}
		isDisposable := s.isScratch(p) || isBuildOutput(p.target.Path, s.seen.locate(".", p.spelt.dir))
		if p.receives {
			discards = discards || isDisposable
		} else if !isDisposable && path.Ext(p.text) == "" {
			leaving = p
		}
	}
	if discards && leaving != nil {
		s.parts[cause].holdCommand("moves or links " + shorten(leaving.text) + " to where it could be deleted unasked")
	}
}
