package roots

import (
	"context"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

const (
	// MaxEntries bounds one walk.
	MaxEntries = 50_000
	maxChanged = 1000
	maxPath    = 4096
)

// Walk visits what is not a folder below dirs, nearest first, while visit
// returns true. It reports whether it saw everything.
func Walk(ctx context.Context, dirs []string, visit func(path string, info fs.FileInfo) bool) (all bool) {
	all, room, seen := true, MaxEntries, map[string]bool{}
	for queue := slices.Clone(dirs); len(queue) > 0; queue = queue[1:] {
		if room == 0 || ctx.Err() != nil {
			return false
		}
		if seen[queue[0]] { // a root inside another
			continue
		}
		seen[queue[0]] = true
		entries, whole, _ := List(queue[0], room) // A folder that cannot be read is not whole.
		all, room = all && whole, room-len(entries)
		slices.SortFunc(entries, func(a, b fs.FileInfo) int { return strings.Compare(a.Name(), b.Name()) })
		for _, entry := range entries {
			switch path := filepath.Join(queue[0], entry.Name()); {
			case len(path) > maxPath:
				all = false
			case entry.IsDir():
				queue = append(queue, path)
			case !visit(path, entry):
				return false
			}
		}
	}
	return all
}

type stamp struct{ size, changedAt int64 }

// Survey is the state of the files below some folders.
type Survey struct {
	dirs  []string
	files map[string]stamp
	all   bool
}

// NewSurvey looks at the files below dirs.
func NewSurvey(ctx context.Context, dirs []string) Survey {
	s := Survey{dirs: dirs, files: map[string]stamp{}}
	s.all = Walk(ctx, dirs, func(path string, info fs.FileInfo) bool {
		s.files[path] = stamp{info.Size(), changedAt(info)}
		return true
	})
	return s
}

// Changed lists the files made, changed or removed since the survey, and says whether that is all of them.
func (s Survey) Changed(ctx context.Context) (paths []string, all bool) {
	now, changed := NewSurvey(ctx, s.dirs), map[string]bool{}
	// A file that a partial survey lacks may have been there.
	for path, after := range now.files {
		if before, known := s.files[path]; before != after && (known || s.all) {
			changed[path] = true
		}
	}
	for path := range s.files {
		if _, kept := now.files[path]; !kept && now.all {
			changed[path] = true
		}
	}
	paths = slices.Sorted(maps.Keys(changed))
	return paths[:min(len(paths), maxChanged)], s.all && now.all && len(paths) <= maxChanged
}
