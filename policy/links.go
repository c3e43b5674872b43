package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/match"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
	"github.com/gatehouse-agents/gatehouse/policy/internal/shell"
)

// Link is a symbolic link. Its folder and its target are real: they pass through no link.
type Link struct {
	Path   string `json:"path"`
	Target string `json:"target"`
}

// link is a Link with the names in its two paths.
type link struct {
	Link
	from, to []string
}

func namesOf(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

// maxSteps bounds the work of following links for one request, in bytes that are compared or copied.
const maxSteps = 64 << 20

// partSteps is what each byte of one more spelling costs, since that goes through the whole chain.
const partSteps = 32

func (s *sight) isSpent() bool { return s != nil && s.steps > maxSteps }

// spelling is one way to name a file that a request uses.
type spelling struct {
	text, dir string
	// unlikely marks a folder that the command is in only if a cd failed.
	unlikely bool
	// linked marks where a link leads. alias marks a name of the same file that is not its real one.
	linked, alias bool
}

// needsAnAllow is false for a spelling that only must not be denied.
func (s spelling) needsAnAllow() bool { return !s.unlikely && !s.alias }

// eachSpelling calls add for the files that named really opens, and for their other names.
func (s *sight) eachSpelling(named spelling, add func(spelling)) {
	whole := ""
	if s != nil && len(s.links) > 0 {
		whole = s.join(named.text, named.dir)
	}
	if s.isSpent() {
		return // The request is refused.
	}
	if whole == "" {
		add(named)
		return
	}
	// Some programs drop "link/.." before they open a path, and others leave it to the system.
	cleaned := path.Clean(whole)
	reals := s.follow(whole)
	if strings.Contains(whole, "..") {
		reals = append(reals, s.follow(cleaned)...)
	}
	named.alias = !slices.Contains(reals, cleaned)
	add(named)
	seen := []string{cleaned}
	addNew := func(as spelling) {
		if !slices.Contains(seen, as.text) {
			seen, s.steps = append(seen, as.text), s.steps+partSteps*len(as.text)
			add(as)
		}
	}
	for _, real := range reals {
		addNew(spelling{text: real, dir: named.dir, unlikely: named.unlikely, linked: true})
	}
	for _, name := range s.otherNames(reals) {
		addNew(spelling{text: name, dir: named.dir, alias: true})
	}
}

// otherNames returns the ways to the real paths that pass through links, the shortest first.
func (s *sight) otherNames(reals []string) []string {
	names := slices.Clone(reals)
	for i := 0; i < len(names) && !s.isSpent(); i++ {
		for _, link := range s.links {
			s.steps += len(link.from) + len(link.to)
			rest, ok := cutFolder(names[i], link.Target)
			// A link to a folder above itself would give names without end.
			if _, isRepeated := cutFolder(names[i], link.Path); !ok || isRepeated || len(names) >= len(reals)+maxOtherNames+len(s.links) {
				continue
			}
			if name := path.Join(link.Path, rest); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names[len(reals):]
}

// cutFolder returns what follows the folder in a file's path, if it lies there.
func cutFolder(file, folder string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(file, strings.TrimSuffix(folder, "/"))
	return rest, ok && (rest == "" || rest[0] == '/')
}

// maxOtherNames bounds the names through several links, beyond one for each link.
const maxOtherNames = 16

// throughLinks appends a command as it reads with its paths resolved, so that a rule against that spelling holds.
func (s *splitter) throughLinks(c *shell.Command) {
	startsAtHome := func(word shell.Word) bool { return strings.HasPrefix(word.Text, "~") }
	if len(s.seen.links) == 0 && !slices.ContainsFunc(c.Words, startsAtHome) {
		return
	}
	for _, dir := range c.Place.Dirs {
		var words []shell.Word
		for i, word := range c.Words {
			whole := s.seen.join(word.Text, dir)
			isFoundInPath := i == 0 && !strings.Contains(word.Text, "/")
			if whole == "" || isFoundInPath {
				words = append(words, word)
				continue
			}
			reals := s.seen.follow(whole)
			if isAsWritten := len(reals) == 1 && reals[0] == path.Clean(whole); isAsWritten && !startsAtHome(word) {
				words = append(words, word)
				continue
			}
			for _, real := range reals {
				s.seen.steps += partSteps * len(real)
				words = append(words, shell.Word{Text: real, Source: word.Source, Dynamic: resource.HasWildcard(real)})
			}
		}
		if !slices.Equal(words, c.Words) && len(words) <= shell.MaxWords {
			target := match.Target{Kind: match.Command, Words: words, Dirs: []string{dir}}
			s.parts = append(s.parts, part{of: CommandLine, text: shell.Spell(words), role: wrapper, target: target})
		}
	}
}

// follow resolves the links in an absolute path. A glob also leads wherever a link that it matches does.
func (s *sight) follow(whole string) (reals []string) {
	places := [][]string{make([]string, 0, strings.Count(whole, "/"))}
	for name := range strings.SplitSeq(whole, "/") {
		if s.isSpent() {
			return nil
		}
		for i := range places {
			switch s.steps += 1 + len(s.links); name {
			case "", ".":
			case "..":
				places[i] = places[i][:max(0, len(places[i])-1)]
			default:
				places[i] = append(places[i], name)
				places = s.enter(places, i)
			}
		}
	}
	for _, place := range places {
		reals = append(reals, "/"+strings.Join(place, "/"))
	}
	if len(reals) > maxLinkedPlaces {
		return []string{reals[0], resource.Expansion}
	}
	return reals
}

// enter follows the link that places[i] is, and adds the targets of those that it could be.
func (s *sight) enter(places [][]string, i int) [][]string {
	here := places[i]
	for _, link := range s.links {
		if len(link.from) != len(here) || !slices.EqualFunc(here, link.from, s.couldBe) {
			continue
		}
		s.steps += len(places) * len(link.Target)
		isNew := !slices.ContainsFunc(places, func(place []string) bool { return slices.Equal(place, link.to) })
		if slices.Equal(here, link.from) {
			places[i] = slices.Clone(link.to)
		} else if isNew && len(places) <= maxLinkedPlaces {
			places = append(places, slices.Clone(link.to))
		}
	}
	return places
}

func (s *sight) couldBe(glob, name string) bool {
	if s.steps += len(glob); !resource.HasWildcard(glob) {
		return glob == name
	}
	s.steps += len(glob) * len(name)
	return !s.isSpent() && resource.CouldBe(glob, name)
}

// maxLinkedPlaces bounds where one glob may lead. Past it, the glob could be anywhere.
const maxLinkedPlaces = 2 * MaxMachinePaths
