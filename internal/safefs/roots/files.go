// Package roots reaches into a run's folders from outside its sandbox. An agent
// can plant links and pipes there, so nothing here follows a link or waits on a pipe.
// Paths are absolute and clean.
package roots

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/gatehouse-agents/gatehouse/internal/safefs"
)

// Errors beside the file system's own.
var (
	ErrNotFile  = errors.New("it is a link, a folder or a device, not a file")
	ErrTooLarge = errors.New("the file is too large")
)

// Within reports whether path is dir, or lies below it.
func Within(path, dir string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/")
}

func openFile(path string, flag int) (*os.File, error) {
	dir, err := safefs.OpenRoot("/", filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	defer func() { _ = dir.Close() }()
	return openIn(dir, filepath.Base(path), flag)
}

func openIn(dir *os.Root, name string, flag int) (*os.File, error) {
	listed, err := dir.Lstat(name)
	if err != nil {
		return nil, err
	}
	if !listed.Mode().IsRegular() {
		return nil, ErrNotFile
	}
	file, err := dir.OpenFile(listed.Name(), flag|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if opened, err := file.Stat(); err != nil || !os.SameFile(listed, opened) {
		return nil, errors.Join(ErrNotFile, file.Close())
	}
	return file, nil
}

// Read returns a file of at most limit bytes.
func Read(path string, limit int) (string, error) {
	file, err := openFile(path, os.O_RDONLY)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	return readAll(file, limit)
}

func readAll(file *os.File, limit int) (string, error) {
	content, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(content) > limit {
		return "", ErrTooLarge
	}
	return string(content), err
}

// Create makes a new file below root, and the folders between them.
func Create(root, path, content string) error {
	if path == root || !Within(path, root) {
		return ErrNotFile
	}
	dir, err := makeFolder(root, filepath.Dir(path))
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	file, err := dir.OpenFile(filepath.Base(path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Close())
}

func makeFolder(root, path string) (*os.Root, error) {
	dir, err := safefs.OpenRoot("/", path)
	if path == root || !errors.Is(err, fs.ErrNotExist) {
		return dir, err
	}
	parent, err := makeFolder(root, filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	defer func() { _ = parent.Close() }()
	if err := parent.Mkdir(filepath.Base(path), 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return safefs.OpenRoot("/", path)
}

// Edit rewrites a file of at most limit bytes in place, which keeps its owner and mode.
func Edit(path string, limit int, edit func(string) (string, error)) error {
	file, err := openFile(path, os.O_RDWR)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	before, err := readAll(file, limit)
	if err != nil {
		return err
	}
	after, err := edit(before)
	if err != nil {
		return err
	}
	if err := overwrite(file, after); err != nil {
		return errors.Join(err, overwrite(file, before))
	}
	return nil
}

func overwrite(file *os.File, content string) error {
	if _, err := file.WriteAt([]byte(content), 0); err != nil {
		return err
	}
	return errors.Join(file.Truncate(int64(len(content))), file.Sync())
}

// List returns at most limit entries of a folder, and whether that is all of them.
func List(path string, limit int) (entries []fs.FileInfo, all bool, err error) {
	dir, err := safefs.OpenRoot("/", path)
	if err != nil {
		return nil, false, err
	}
	defer func() { _ = dir.Close() }()
	return listIn(dir, limit)
}

func listIn(dir *os.Root, limit int) (entries []fs.FileInfo, all bool, err error) {
	file, err := dir.Open(".")
	if err != nil {
		return nil, false, err
	}
	defer func() { _ = file.Close() }()
	if entries, err = file.Readdir(limit + 1); err != nil && !errors.Is(err, io.EOF) {
		return nil, false, err
	}
	return entries[:min(len(entries), limit)], len(entries) <= limit, nil
}
