package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

// fileNames are runs of names, such as .aws/credentials, that are looked for
// anywhere in a path and in any case.
type fileNames []fileName

type fileName struct {
	text     string
	anchored bool // it starts at the root
	leaf     bool // a file's name, unlike a folder's, counts only at the end: .env is also a virtualenv
	initial  byte
	segments []string
}

func (l *fileNames) add(field string, texts []string) error {
	for _, text := range texts {
		pattern := strings.ReplaceAll(strings.ToLower(strings.Trim(strings.TrimPrefix(strings.TrimSpace(text), "~/"), "/")), "*", resource.Expansion)
		if resource.Literal(pattern) == "" || strings.Contains(pattern, "//") {
			return fmt.Errorf("%s: %q names no file", field, text)
		}
		*l = append(*l, fileName{
			text: text, anchored: strings.HasPrefix(text, "/"), leaf: !strings.Contains(pattern, "/") && !strings.HasSuffix(text, "/"),
			initial: pattern[0], segments: strings.Split(pattern, "/"),
		})
	}
	return nil
}

// find returns the entry that the path is, or lies below.
func (l fileNames) find(path []string) (string, bool) {
	path = lowerCase(path)
	for start := 1; start < len(path); start++ {
		first := path[start]
		glob := resource.HasWildcard(first)
		for i := range l {
			name := &l[i]
			if name.leaf && start < len(path)-1 {
				continue
			}
			if c := name.initial; (glob || c == first[0] || c == resource.Expansion[0]) && name.at(path, start) {
				return name.text, true
			}
		}
	}
	return "", false
}

// endsWith reports whether the path surely ends in one of the entries.
func (l fileNames) endsWith(path []string) bool {
	if resource.HasWildcard(path[len(path)-1]) && !strings.HasSuffix(path[len(path)-1], ".pub") {
		return false
	}
	path = lowerCase(path)
	for i := range l {
		if start := len(path) - len(l[i].segments); start > 0 && l[i].at(path, start) {
			return true
		}
	}
	return false
}

// lowerCase copies path only if it must.
func lowerCase(path []string) []string {
	if !slices.ContainsFunc(path, func(name string) bool { return name != strings.ToLower(name) }) {
		return path
	}
	path = slices.Clone(path)
	for i, name := range path {
		path[i] = strings.ToLower(name)
	}
	return path
}

func (n *fileName) at(path []string, start int) bool {
	if start+len(n.segments) > len(path) || n.anchored && (start != 1 || path[0] != resource.PosixRoot) {
		return false
	}
	for i, pattern := range n.segments {
		segment := path[start+i]
		if resource.CouldBe(pattern, segment) {
			continue
		}
		// A glob counts when its start is spelt out (.en?, id_*), or its folder is (.aws/*).
		aimed := i > 0 || len(segment) > 1 && !resource.HasWildcard(segment[:2])
		if !aimed || !resource.HasWildcard(segment) || !resource.CouldBe(segment, resource.Literal(pattern)) {
			return false
		}
	}
	return true
}
