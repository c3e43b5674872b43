package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

// fileNames are runs of names, such as .aws/credentials, that are looked for
// anywhere in a path and in any case.
type fileNames struct {
	all            []*fileName
	byFirst        map[string][]*fileName // by their first name, if it holds no *
	starred        []*fileName            // the others
	starredFolders []*fileName            // those of them that are no leaf
}

type fileName struct {
	text     string
	anchored bool // it starts at the root
	leaf     bool // a file's name, unlike a folder's, counts only at the end: .env is also a virtualenv
	segments []string
}

func (l *fileNames) add(field string, texts []string) error {
	if l.byFirst == nil {
		l.byFirst = map[string][]*fileName{}
	}
	for _, text := range texts {
		pattern := strings.ReplaceAll(resource.Fold(strings.Trim(strings.TrimPrefix(strings.TrimSpace(text), "~/"), "/")), "*", resource.Expansion)
		if resource.Literal(pattern) == "" || strings.Contains(pattern, "//") {
			return fmt.Errorf("%s: %q names no file", field, text)
		}
		name := &fileName{
			text: text, anchored: strings.HasPrefix(text, "/"), leaf: !strings.Contains(pattern, "/") && !strings.HasSuffix(text, "/"),
			segments: strings.Split(pattern, "/"),
		}
		if short := resource.Unaliased(append([]string{resource.PosixRoot}, name.segments...)); name.anchored && len(short) > 1 {
			name.segments = short[1:]
		}
		l.all = append(l.all, name)
		if first := name.segments[0]; resource.HasWildcard(first) {
			if l.starred = append(l.starred, name); !name.leaf {
				l.starredFolders = append(l.starredFolders, name)
			}
		} else {
			l.byFirst[first] = append(l.byFirst[first], name)
		}
	}
	return nil
}

// find returns the entry that the path is, or lies below.
func (l *fileNames) find(path []string) (string, bool) {
	path = comparableNames(path)
	for start := 1; start < len(path); start++ {
		candidates := [...][]*fileName{l.byFirst[path[start]], l.starred}
		if start < len(path)-1 {
			candidates[1] = l.starredFolders
		}
		isGlob := resource.HasWildcard(path[start])
		if isGlob {
			candidates = [...][]*fileName{l.all, nil}
		}
		for _, names := range candidates {
			for _, name := range names {
				mayStandHere := !name.leaf || start == len(path)-1
				if couldMatch := mayStandHere && (isGlob || endsAlike(name.segments[0], path[start])); couldMatch && name.at(path, start) {
					return name.text, true
				}
			}
		}
	}
	return "", false
}

// endsWith reports whether the path surely ends in one of the entries.
func (l *fileNames) endsWith(path []string) bool {
	if resource.HasWildcard(path[len(path)-1]) && !strings.HasSuffix(path[len(path)-1], ".pub") {
		return false
	}
	path = comparableNames(path)
	for _, name := range l.all {
		if start := len(path) - len(name.segments); start > 0 && name.at(path, start) {
			return true
		}
	}
	return false
}

// comparableNames removes letter case and macOS's aliases. It copies path only if it must.
func comparableNames(path []string) []string {
	path = resource.Unaliased(path)
	if !slices.ContainsFunc(path, func(name string) bool { return name != resource.Fold(name) }) {
		return path
	}
	path = slices.Clone(path)
	for i, name := range path {
		path[i] = resource.Fold(name)
	}
	return path
}

func (n *fileName) at(path []string, start int) bool {
	missesItsAnchor := n.anchored && (start != 1 || path[0] != resource.PosixRoot)
	if start+len(n.segments) > len(path) || missesItsAnchor {
		return false
	}
	for i, pattern := range n.segments {
		segment := path[start+i]
		if endsAlike(pattern, segment) && resource.CouldBe(pattern, segment) {
			continue
		}
		if !resource.HasWildcard(segment) || !n.isAimedAt(segment, i) || !resource.CouldBe(segment, resource.Literal(pattern)) {
			return false
		}
	}
	return true
}

// endsAlike is a quick test that spares most names the match against each *.ext.
func endsAlike(pattern, name string) bool {
	last := pattern[len(pattern)-1]
	return last == resource.Expansion[0] || name != "" && name[len(name)-1] == last
}

// shortName is the length up to which two letters say which file a glob is after.
const shortName = 10

// isAimedAt reports whether a glob counts for the entry's i-th name: when its folder is spelt
// out (.aws/*), or its start is (.en?, id_*). Of a long, plain name it takes more than half,
// so that service* is not service-account.json.
func (n *fileName) isAimedAt(glob string, i int) bool {
	if i > 0 && !resource.HasWildcard(n.segments[0]) {
		return true
	}
	if len(glob) < 2 || resource.HasWildcard(glob[:2]) {
		return false
	}
	name := resource.Literal(n.segments[i])
	return glob[0] == '.' || len(name) <= shortName || 2*len(resource.Literal(glob)) > len(name)
}
