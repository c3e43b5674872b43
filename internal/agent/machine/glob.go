package machine

import (
	"os"
	"path"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// The bounds of the search for one call's globs.
const (
	maxListings = 256
	maxMatches  = 4096
)

// walker expands globs and follows links.
type walker struct {
	links             []policy.Link
	listings, matches int
	// gaveUp means that the call may reach more than was seen.
	gaveUp bool
}

func (w *walker) follow(file string) (string, error) {
	return resolveLinks(file, func(link string) {
		if target, err := RealPath(link); err == nil && !add(&w.links, policy.Link{Path: link, Target: target}) {
			w.gaveUp = true
		}
	})
}

var literally = strings.NewReplacer(`\`, `\\`, "[", `\[`)

// expand returns a file's path and, for a glob, what it matches.
func (w *walker) expand(file policy.File) []string {
	if !file.Glob {
		return []string{file.Path}
	}
	found := []string{""}
	for name := range strings.SplitSeq(file.Path[1:], "/") {
		var next []string
		for _, dir := range found {
			if strings.ContainsAny(name, "*?") {
				next = append(next, w.match(dir, name)...)
			} else {
				next = append(next, dir+"/"+name)
			}
		}
		found = next
	}
	return append(found, file.Path)
}

func (w *walker) match(dir, pattern string) (files []string) {
	if info, err := os.Stat(dir + "/"); err != nil || !info.IsDir() {
		return nil
	}
	if w.listings++; w.listings > maxListings {
		w.gaveUp = true
		return nil
	}
	entries, _ := os.ReadDir(dir + "/") // What cannot be listed, the shell cannot list either.
	for _, entry := range entries {
		isHidden := entry.Name()[0] == '.' && pattern[0] != '.'
		if matches, _ := path.Match(literally.Replace(pattern), entry.Name()); !matches || isHidden {
			continue
		}
		looksLikeFlags := entry.Name()[0] == '-' && strings.ContainsAny(pattern[:1], "*?")
		// A program would take a file named -rf for its flags.
		if w.matches++; w.matches > maxMatches || looksLikeFlags {
			w.gaveUp = true
			break
		}
		files = append(files, dir+"/"+entry.Name())
	}
	return files
}
