package policy

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/gatehouse-agents/gatehouse/policy/internal/match"
	"github.com/gatehouse-agents/gatehouse/policy/internal/program"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

//go:embed runslater.txt
var runsLaterList string

var runsLater = sync.OnceValue(func() *laterFiles { return readLaterFiles(runsLaterList) })

// laterFiles are the files that some program runs or obeys after they are written.
type laterFiles struct {
	names   fileNames
	kinds   map[*fileName]string   // such as "git hooks"
	byStart map[string][]*fileName // by two bytes, which a glob must spell out to count
}

func readLaterFiles(list string) *laterFiles {
	files, kind := &laterFiles{kinds: map[*fileName]string{}, byStart: map[string][]*fileName{}}, ""
	for line := range strings.Lines(list) {
		switch verb, rest, _ := strings.Cut(strings.TrimSpace(line), " "); verb {
		case "kind":
			kind = rest
		case "files":
			files.add(kind, strings.Fields(rest))
		}
	}
	return files
}

func (l *laterFiles) add(kind string, texts []string) {
	known := len(l.names.all)
	if err := l.names.add(kind, texts); err != nil {
		panic(err) // The list is compiled in.
	}
	for _, name := range l.names.all[known:] {
		l.kinds[name] = kind
		if first := resource.Literal(name.segments[0]); len(first) > 1 {
			l.byStart[first[:2]] = append(l.byStart[first[:2]], name)
		}
	}
}

// kindOf says what path is or lies in, in any of its readings, or "" for an
// ordinary file. With folders, a dot-folder that holds such a file counts too,
// since a copy into it, or a link in its place, writes that file.
func (l *laterFiles) kindOf(path *resource.Path, folders bool) string {
	kind := l.find(path.Segments, folders)
	for i := 0; kind == "" && i < len(path.Aliases); i++ {
		kind = l.find(path.Aliases[i], folders)
	}
	return kind
}

func (l *laterFiles) find(segments []string, folders bool) string {
	path := comparableNames(segments)
	for start := 1; start < len(path); start++ {
		first, isLast := path[start], start == len(path)-1
		named := l.names.byFirst[first]
		if len(first) > 1 && resource.HasWildcard(first) {
			named = l.byStart[first[:2]]
		}
		for _, name := range named {
			if folders && name.liesIn(path[start:]) {
				return l.kinds[name]
			}
		}
		for _, candidates := range [...][]*fileName{named, l.names.starred} {
			for _, name := range candidates {
				mayStandHere := isLast || !name.leaf
				if mayStandHere && name.at(path, start) {
					return l.kinds[name]
				}
			}
		}
	}
	return ""
}

func (n *fileName) liesIn(folder []string) bool {
	return n.text[0] == '.' && len(folder) < len(n.segments) && slices.Equal(folder, n.segments[:len(folder)])
}

// RunsLater reports whether a write of the path is held for a person, because a
// program will run or obey what is written there.
func RunsLater(path string) bool {
	parsed := resource.ParsePath(path, "")
	return runsLater().kindOf(&parsed, true) != ""
}

// holdIfRunsLater holds a write of a file that runs later. A rule names it if
// its prefix is that path, or is itself on the list, as .git/hooks is.
func (p *part) holdIfRunsLater() {
	if !p.mayWriteAFile() {
		return
	}
	kind := runsLater().kindOf(&p.target.Path, true)
	// With a HEAD, git takes any folder for a repository, and obeys the config beside it.
	if kind == "" && p.role == action && strings.HasSuffix(p.text, "/HEAD") {
		kind = "git's own files"
	}
	if kind == "" && p.switchesHook {
		kind = "a hook's settings"
	}
	if kind == "" {
		return
	}
	verb, text := "it writes ", p.text
	if p.role == argument && p.effect != program.Write {
		verb = "it may write "
	}
	p.holdFor(verb+shorten(text)+", which can run code later ("+kind+")", func(pattern *match.Pattern) bool {
		return pattern.Text == text || runsLater().kindOf(&pattern.Sample().Path, false) != ""
	})
}

func (p *part) mayWriteAFile() bool {
	return p.of == FileAccess && p.access == Write && !p.nameOnly && p.effect != program.Code
}

// guardSettings marks the writes that could switch the hook off, and lets a rule against hook.settings meet them.
func (s *splitter) guardSettings() {
	switches := false
	for _, file := range s.seen.settings {
		settings := file.Segments
		for i := range s.parts {
			p := &s.parts[i]
			own := p.target.Path.Segments
			takesItsFolder := len(own) < len(settings) && (p.effect == program.Move || p.effect == program.Wipe)
			isDeepEnough := len(own) == len(settings) || takesItsFolder
			if p.mayWriteAFile() && isDeepEnough && slices.EqualFunc(own, settings[:len(own)], resource.CouldBe) {
				p.switchesHook, switches = true, true
			}
		}
	}
	if switches {
		function := namePart(Function, match.Function, "hook.settings")
		function.role, function.bare = argument, true
		s.parts = append(s.parts, function)
	}
}
