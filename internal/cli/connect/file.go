package connect

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2/maybe"

	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
)

// The modes of a new file: a user's, and one that every user's agent must read.
const private, public fs.FileMode = 0o600, 0o644

// file is one of a host's files, with an edit that is not yet written.
type file struct {
	// name may be a link to path.
	name, path    string
	exists        bool
	mode          fs.FileMode
	before, after string
	// A doomed file is deleted, with its litter and those of the folders that it leaves empty.
	doomed  bool
	litter  string
	folders []string
}

// edit works out a change. A file that is missing is edited as an empty one.
func edit(path string, mode fs.FileMode, change func(text string) (string, error)) (*file, error) {
	// A link into someone's dotfiles must stay a link.
	real, err := machine.RealPath(path)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	f := &file{name: path, path: real, mode: mode}
	if info, err := os.Stat(real); err == nil {
		text, err := os.ReadFile(real)
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", path, err)
		}
		f.exists, f.mode, f.before = true, info.Mode().Perm(), string(text)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	if f.after, err = change(f.before); err != nil {
		return nil, fmt.Errorf("%s: %w; nothing was changed", path, err)
	}
	return f, nil
}

// write refuses a file that its host, which takes no lock, has changed since it was read.
func (f *file) write() error {
	if f.after == f.before {
		return nil
	}
	if now, _ := os.ReadFile(f.path); string(now) != f.before {
		return fmt.Errorf("%s changed in the meantime; run this again", f.path)
	}
	if f.doomed {
		err := errors.Join(os.Remove(f.path), os.RemoveAll(f.litter))
		for _, folder := range f.folders {
			_ = os.Remove(folder) // One that holds something else stays.
		}
		return err
	}
	// Whoever may read the file may enter its folders.
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700|f.mode&0o044|f.mode&0o044>>2); err != nil {
		return err
	}
	return maybe.WriteFile(f.path, []byte(f.after), f.mode)
}

// writeAll writes all of the files or none.
func writeAll(files []*file) error {
	for i, f := range files {
		if err := f.write(); err != nil {
			return errors.Join(err, revertAll(files[:i]))
		}
	}
	return nil
}

func revertAll(files []*file) (err error) {
	for _, f := range slices.Backward(files) {
		err = errors.Join(err, f.revert())
	}
	return err
}

// revert takes back a write.
func (f *file) revert() error {
	back := file{path: f.path, mode: f.mode, before: f.after, after: f.before, doomed: !f.exists}
	return back.write()
}
