package roots

import (
	"context"
	"io/fs"
	"maps"
	"os"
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

// File is what a walk found that is not a folder.
type File struct {
	fs.FileInfo
	Path string
	dir  *os.Root
}

// Read returns a file of at most limit bytes. It works only during the visit.
func (f File) Read(limit int) (string, error) {
	file, err := openIn(f.dir, f.Name(), os.O_RDONLY)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	return readAll(file, limit)
}

// Walk visits what is not a folder below dirs, nearest first, while visit
// returns true. It reports whether it saw everything.
func Walk(ctx context.Context, dirs []string, visit func(File) bool) (all bool) {
	ahead := trail{open: map[*held]bool{}}
	defer ahead.close()
	for _, dir := range dirs {
		ahead.queue = append(ahead.queue, step{path: dir})
	}
	all, room, seen := true, MaxEntries, map[string]bool{}
	for ; len(ahead.queue) > 0; ahead.advance() {
		if room == 0 || ctx.Err() != nil {
			return false
		}
		at := ahead.queue[0]
		if seen[at.path] { // a root inside another
			continue
		}
		seen[at.path] = true
		dir, err := at.open()
		if err != nil {
			all = false
			continue
		}
		entries, whole, _ := listIn(dir, room) // A folder that cannot be read is not whole.
		all, room = all && whole, room-len(entries)
		slices.SortFunc(entries, func(a, b fs.FileInfo) int { return strings.Compare(a.Name(), b.Name()) })
		var folders []string
		for _, entry := range entries {
			switch path := filepath.Join(at.path, entry.Name()); {
			case len(path) > maxPath:
				all = false
			case entry.IsDir():
				folders = append(folders, path)
			case !visit(File{entry, path, dir}):
				_ = dir.Close()
				return false
			}
		}
		ahead.enter(at, dir, folders)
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
	s.all = Walk(ctx, dirs, func(file File) bool {
		s.files[file.Path] = stamp{file.Size(), changedAt(file)}
		return true
	})
	return s
}

// Changed lists the files made, changed or removed since the survey, and says whether that is all of them.
func (s Survey) Changed(ctx context.Context) (paths []string, all bool) {
	now, changed := NewSurvey(ctx, s.dirs), map[string]bool{}
	// A file that a partial survey lacks may have been there.
	for path, after := range now.files {
		before, seen := s.files[path]
		if known := seen || s.all; known && before != after {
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
