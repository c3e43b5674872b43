package hermes

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

const (
	maxTextSize = 512 << 10 // config.yaml, .env, SOUL.md and SKILL.md
	maxEntries  = 20_000    // in one folder, one catalog or one copy
	maxNesting  = 16
)

var errNotPlain = errors.New("a link or a special file")

// plainFS is a folder that an agent may have written. Beyond what os.Root
// refuses, it follows no link inside the folder either (SOUL.md could lead to
// .env), and never waits on a FIFO.
type plainFS struct{ root *os.Root }

func (p plainFS) Open(name string) (fs.File, error) { return p.open(name) }

func (p plainFS) open(name string) (*os.File, error) {
	listed, err := p.lstat(name)
	if err != nil {
		return nil, err
	}
	file, err := p.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if opened, err := file.Stat(); err == nil && os.SameFile(listed, opened) {
		return file, nil
	}
	_ = file.Close()
	return nil, errReplaced
}

// errReplaced means that the name changed hands between the look and the open, as in an atomic save.
var errReplaced = errors.New("the file was replaced while it was being opened")

func (p plainFS) lstat(name string) (fs.FileInfo, error) {
	if parent := path.Dir(name); parent != "." {
		if _, err := p.lstat(parent); err != nil {
			return nil, err
		}
	}
	info, err := p.root.Lstat(name)
	if err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil, errNotPlain
	}
	return info, err
}

// ReadDir lists a folder by name, and refuses one that is too large to list.
func (p plainFS) ReadDir(name string) ([]fs.DirEntry, error) {
	folder, err := p.open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }()
	entries, err := folder.ReadDir(maxEntries + 1)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if len(entries) > maxEntries {
		return nil, tooManyEntries()
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

func tooManyEntries() error {
	return fault.LimitExceeded.New("the profile's skills have more than %d files and folders; remove some", maxEntries)
}

// read returns a file's first bytes, up to limit.
func read(files fs.FS, name string, limit int64) ([]byte, error) {
	file, err := files.Open(name)
	for tries := 0; errors.Is(err, errReplaced) && tries < 10; tries++ {
		file, err = files.Open(name)
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, limit))
}

// readText returns one of a profile's text files. A missing one is empty.
func readText(files fs.FS, name string) ([]byte, error) {
	data, err := read(files, name, maxTextSize+1)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case errors.Is(err, errNotPlain) || errors.Is(err, syscall.EISDIR):
		return nil, fault.Conflict.New("%s is a link, a folder or a special file; replace it with a plain file", name)
	case err != nil:
		return nil, err
	}
	return data, checkSize(name, len(data))
}

func checkSize(name string, size int) error {
	if size > maxTextSize {
		return fault.LimitExceeded.New("%s is larger than %d KiB; shorten it", name, maxTextSize>>10)
	}
	return nil
}

// writeText replaces a file atomically. A link in its place is replaced, not followed.
func (p plainFS) writeText(name string, data []byte) error {
	if err := checkSize(name, len(data)); err != nil {
		return err
	}
	mode := fs.FileMode(0o600)
	if old, err := p.lstat(name); err == nil && old.Mode().IsRegular() {
		mode = old.Mode().Perm()
	}
	pending, err := renameio.NewPendingFile(name, renameio.WithRoot(p.root), renameio.WithStaticPermissions(mode))
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }()
	if _, err := pending.Write(data); err != nil {
		return err
	}
	return pending.CloseAtomicallyReplace()
}
