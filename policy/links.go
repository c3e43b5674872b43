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
func (m *Machine) eachSpelling(named spelling, add func(spelling)) {
	whole := ""
	if m != nil && len(m.Links) > 0 {
		whole = m.join(named.text, named.dir)
	}
	if whole == "" {
		add(named)
		return
	}
	// Some programs drop "link/.." before they open a path, and others leave it to the system.
	cleaned := path.Clean(whole)
	reals := slices.Concat(m.follow(whole), m.follow(cleaned))
	named.alias = !slices.Contains(reals, cleaned)
	add(named)
	seen := []string{cleaned}
	addNew := func(s spelling) {
		if !slices.Contains(seen, s.text) {
			seen = append(seen, s.text)
			add(s)
		}
	}
	for _, real := range reals {
		addNew(spelling{text: real, dir: named.dir, unlikely: named.unlikely, linked: true})
	}
	for _, name := range m.otherNames(reals) {
		addNew(spelling{text: name, dir: named.dir, alias: true})
	}
}

// otherNames returns the ways to the real paths that pass through links, the shortest first.
func (m *Machine) otherNames(reals []string) []string {
	names := slices.Clone(reals)
	for i := 0; i < len(names) && len(names) < len(reals)+maxOtherNames; i++ {
		for _, link := range m.Links {
			rest, ok := strings.CutPrefix(names[i]+"/", strings.TrimSuffix(link.Target, "/")+"/")
			// A link to a folder above itself would give names without end.
			isRepeated := strings.HasPrefix(names[i]+"/", link.Path+"/")
			if name := path.Join(link.Path, rest); ok && !isRepeated && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names[len(reals):]
}

const maxOtherNames = 16

// throughLinks appends a command as it reads with its paths resolved, so that a rule against that spelling holds.
func (s *splitter) throughLinks(c *shell.Command) {
	for _, dir := range c.Place.Dirs {
		var words []shell.Word
		for i, word := range c.Words {
			whole := s.Machine.join(word.Text, dir)
			if whole == "" || i == 0 && !strings.Contains(word.Text, "/") {
				words = append(words, word)
				continue
			}
			reals := s.Machine.follow(whole)
			if isAsWritten := len(reals) == 1 && reals[0] == path.Clean(whole); isAsWritten && !strings.HasPrefix(word.Text, "~") {
				words = append(words, word)
				continue
			}
			for _, real := range reals {
				words = append(words, shell.Word{Text: real, Source: word.Source, Dynamic: resource.HasWildcard(real)})
			}
		}
		if !slices.Equal(words, c.Words) && len(words) <= shell.MaxWords {
			target := match.Target{Kind: match.Command, Words: words, Dirs: []string{dir}}
			s.parts = append(s.parts, part{of: CommandLine, text: shell.Spell(words), role: wrapper, target: target})
		}
	}
}

// join makes a path absolute, and keeps "..", whose meaning depends on links. It is "" if the folder is not known.
func (m *Machine) join(text, dir string) string {
	if !resource.IsAbsolute(text) && dir != "" && !strings.HasPrefix(text, resource.Expansion) {
		text = dir + "/" + text
	}
	if m != nil && m.Home != "" {
		text = m.expand(text)
	}
	if !strings.HasPrefix(text, "/") {
		return ""
	}
	return text
}

// follow resolves the links in an absolute path. A glob also leads wherever a link that it matches does.
func (m *Machine) follow(whole string) []string {
	places := []string{"/"}
	for name := range strings.SplitSeq(whole, "/") {
		for i := range len(places) {
			next := path.Join(places[i], name)
			places[i] = next
			for _, link := range m.Links {
				if link.Path == next {
					places[i] = link.Target
				} else if couldName(next, link.Path) && !slices.Contains(places, link.Target) && len(places) <= maxLinkedPlaces {
					places = append(places, link.Target)
				}
			}
		}
	}
	if len(places) > maxLinkedPlaces {
		return []string{places[0], resource.Expansion}
	}
	return places
}

// maxLinkedPlaces bounds where one glob may lead. Past it, the glob could be anywhere.
const maxLinkedPlaces = 2 * MaxMachinePaths

func couldName(glob, name string) bool {
	return resource.HasWildcard(glob) && slices.EqualFunc(strings.Split(glob, "/"), strings.Split(name, "/"), resource.CouldBe)
}
