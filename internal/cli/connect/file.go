package connect

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"

	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
)

// file is one of a host's files, with an edit that is not yet written.
type file struct {
	path          string
	exists        bool
	mode          fs.FileMode
	before, after string
}

// edit works out a change. A file that is missing is edited as an empty one.
func edit(path string, change func(text string) (string, error)) (*file, error) {
	// A link into someone's dotfiles must stay a link.
	real, err := machine.RealPath(path)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	f := &file{path: real, mode: 0o600}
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
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return err
	}
	return maybe.WriteFile(f.path, []byte(f.after), f.mode)
}

// revert takes back a write.
func (f *file) revert() error {
	if !f.exists {
		return os.Remove(f.path)
	}
	return (&file{path: f.path, mode: f.mode, before: f.after, after: f.before}).write()
}
