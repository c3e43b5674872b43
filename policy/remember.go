package policy

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/gatehouse-agents/gatehouse/policy/internal/match"
	"github.com/gatehouse-agents/gatehouse/policy/internal/program"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

// Covers checks a prefix that a person chose to remember for a request. It
// must cover a part of the request, and not everything. It is returned
// canonical, with the access of the parts that it covers.
func Covers(r Request, chosen Prefix) (Prefix, error) {
	return Chain{}.cover(r, chosen, func(*evaluation, []int) {})
}

// cover also tells each of the request's actions which of its parts are covered.
func (c Chain) cover(r Request, chosen Prefix, each func(e *evaluation, covered []int)) (canonical Prefix, err error) {
	chosen.Type = cmp.Or(chosen.Type, r.Type)
	pattern, err := chosen.compile(false)
	if err != nil {
		return Prefix{}, err
	}
	if !pattern.Names() {
		return Prefix{}, errRememberAll
	}
	seen, err := r.Machine.sight()
	if err != nil {
		return Prefix{}, err
	}
	err = r.visit(func(_ int, one Request) error {
		e := evaluation{chain: c, request: one, seen: seen}
		if err := e.prepare(); err != nil {
			return err
		}
		var covered []int
		for i := range e.parts {
			p := &e.parts[i]
			if p.of != chosen.Type || !p.isCoveredByChoice(pattern, chosen.Access) {
				continue
			}
			if covered = append(covered, i); canonical.Type == "" {
				canonical = Prefix{chosen.Type, pattern.Text, p.rememberedAccess()}
			} else if canonical.Access != p.rememberedAccess() {
				canonical.Access = AnyAccess
			}
		}
		each(&e, covered)
		return nil
	})
	if err == nil && canonical.Type == "" {
		err = fmt.Errorf("the prefix %q covers no understood part of this request: choose a suggested one, or remember the exact request", chosen.Prefix)
	}
	return canonical, err
}

func (p *part) isCoveredByChoice(pattern *match.Pattern, access Access) bool {
	hasOtherAccess := p.of.hasAccess() && !access.covers(p.access)
	// To run a folder's code is not to write there.
	if p.unclear != "" || p.role == wrapper || p.effect == program.Code || hasOtherAccess {
		return false
	}
	return pattern.Covers(&p.target) || p.command != nil && pattern.Covers(p.plainTarget())
}

// rememberedAccess limits an answer about a command's connection to its method.
func (p *part) rememberedAccess() Access {
	switch p.effect {
	case program.Fetch:
		return Read
	case program.Send:
		return Write
	}
	return p.access
}

// maxRemembered bounds the answers that come with one prefix.
const maxRemembered = 100

// Remember returns the answers that keep a result for a prefix which a person chose, checked as by Covers.
// An allow of a command in the program table comes with what that command was asked about: its files,
// a host with its method, a service's read, and the folder whose code it runs.
// Only the answers' Type, Resource, Result, Access and Cwd are set.
func (c Chain) Remember(r Request, chosen Prefix, result Result) ([]Answer, error) {
	var folders []string
	var seen []Prefix
	prefix, err := c.cover(r, chosen, func(e *evaluation, covered []int) {
		if result != Allowed || len(covered) == 0 || e.parts[covered[0]].of != CommandLine {
			return
		}
		asks := make([]bool, len(e.parts))
		for i := range e.parts {
			asks[i] = e.settle(&e.parts[i]).result == AskUser
		}
		for _, i := range covered {
			command := &e.parts[i]
			folders = appendNew(folders, e.foldersRunBy(command))
			for j := command.effects.start; j < command.effects.end && command.held == ""; j++ {
				if effect, ok := e.parts[j].asSeen(); ok && asks[j] && len(seen) <= maxRemembered && !slices.Contains(seen, effect) {
					seen = append(seen, effect)
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	if result == Allowed && prefix.Type == FileAccess && r.Machine.homeIsIn(prefix.Prefix) {
		return nil, fmt.Errorf("%q is a whole home folder, or holds one, so it cannot be trusted: choose a project's folder", prefix.Prefix)
	}
	if len(folders)+len(seen) > maxRemembered {
		return nil, fmt.Errorf("the prefix is %w: it comes with more than %d files, hosts and folders, so choose a folder, or remember the exact request", ErrTooLarge, maxRemembered)
	}
	if folders == nil {
		folders = []string{""}
	}
	var answers []Answer
	for _, folder := range folders {
		answers = append(answers, Answer{Type: prefix.Type, Resource: prefix.Prefix, Access: prefix.Access, Cwd: folder, Result: result})
	}
	for _, effect := range seen {
		answers = append(answers, Answer{Type: effect.Type, Resource: effect.Prefix, Access: effect.Access, Result: Allowed})
	}
	return answers, nil
}

// foldersRunBy returns where a command's code lies, or just "" if it runs none or that is not known.
func (e *evaluation) foldersRunBy(command *part) (folders []string) {
	if command.command == nil && startsLocalFile(command.target.Words) {
		return command.target.Dirs
	}
	var paths []resource.Path
	for _, effect := range e.effectsOf(command) {
		if effect.effect == program.Code && effect.unclear == "" && len(paths) <= maxRemembered && !resource.HasWildcard(effect.target.Path.Text) {
			paths = append(paths, effect.target.Path)
		}
	}
	for _, path := range paths {
		if !slices.ContainsFunc(paths, func(other resource.Path) bool { return path.Within(other) && !other.Within(path) }) {
			folders = append(folders, path.Text)
		}
	}
	if folders == nil {
		return []string{""}
	}
	return folders
}

// asSeen is the prefix that covers an effect and little more, if one can be remembered.
func (p *part) asSeen() (Prefix, bool) {
	seen := Prefix{p.of, p.text, p.rememberedAccess()}
	switch address := &p.target.Address; p.effect {
	case program.Fetch:
		seen.Prefix = address.Authority()
	case program.Send:
		seen.Prefix = address.Authority() + resource.SpellPath(address.Path)
	case program.Code, program.Changes:
		return seen, false
	}
	pattern, err := seen.compile(false)
	// Where a copy goes may be a folder, of which the person saw one file written.
	mayBeFolder := p.receives && path.Ext(p.text) == ""
	isOpen := p.role == action && p.unclear == "" && p.hold == nil && !mayBeFolder
	return seen, isOpen && err == nil && pattern.Covers(&p.target) && !p.isTopFolder(p.target.Path.Segments)
}

// isTopFolder reports whether segments, which start p's path, are a home or lie above one.
func (p *part) isTopFolder(segments []string) bool {
	if p.of != FileAccess {
		return false
	}
	path := &p.target.Path
	isKnownHome := len(path.Twin) > 0 && path.Twin[0] == resource.HomeRoot && len(segments) <= len(path.Segments)-len(path.Twin)+1
	return isKnownHome || Prefix{Type: FileAccess, Prefix: path.Ancestor(len(segments))}.CoversAHome()
}
