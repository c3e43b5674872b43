package policy

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/match"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

//go:embed runslater.txt
var runsLaterList string

var runsLater = readLaterFiles(runsLaterList)

// laterFiles are the files that some program runs or obeys after they are written.
type laterFiles struct {
	byFirstName map[string][]laterFile
	patterns    []laterFile // their first name holds a *
	all         []laterFile
}

type laterFile struct {
	fileName
	kind string // such as "one of git's own files"
}

func readLaterFiles(list string) *laterFiles {
	files, kind := &laterFiles{byFirstName: map[string][]laterFile{}}, ""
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
	var names fileNames
	if err := names.add(kind, texts); err != nil {
		panic(err) // The list is compiled in.
	}
	for _, name := range names.all {
		file, first := laterFile{*name, kind}, name.segments[0]
		if l.all = append(l.all, file); resource.HasWildcard(first) {
			l.patterns = append(l.patterns, file)
		} else {
			l.byFirstName[first] = append(l.byFirstName[first], file)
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
		named := l.byFirstName[path[start]]
		if resource.HasWildcard(path[start]) {
			named = l.all
		}
		for _, candidates := range [...][]laterFile{named, l.patterns} {
			for i := range candidates {
				if file := &candidates[i]; file.isAt(path, start) || folders && file.liesIn(path[start:]) {
					return file.kind
				}
			}
		}
	}
	return ""
}

func (f *laterFile) isAt(path []string, start int) bool {
	return (!f.leaf || start == len(path)-1) && f.at(path, start)
}

func (f *laterFile) liesIn(folder []string) bool {
	return f.text[0] == '.' && len(folder) < len(f.segments) && slices.Equal(folder, f.segments[:len(folder)])
}

// RunsLater reports whether a write of the path is held for a person, because a
// program will run or obey what is written there.
func RunsLater(path string) bool {
	parsed := resource.ParsePath(path, "")
	return runsLater.kindOf(&parsed, true) != ""
}

// holdIfRunsLater holds a write of a file that runs later. A rule names it if
// its prefix is that path, or is itself on the list, as .git/hooks is.
func (p *part) holdIfRunsLater() {
	if p.of != FileAccess || p.access != Write || p.nameOnly {
		return
	}
	kind := runsLater.kindOf(&p.target.Path, true)
	if kind == "" {
		return
	}
	verb, text := writes, p.text
	if p.role == argument {
		verb = mayWrite
	}
	p.holdFor(verb+shorten(text)+", which can run code later ("+kind+")", func(pattern *match.Pattern) bool {
		return pattern.Text == text || runsLater.kindOf(&pattern.Sample().Path, false) != ""
	})
}
