package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/gofrs/flock"
)

// cursorFile keeps an export's place between runs, as the id of an entry.
// It is written in place, since a file that is replaced would lose its lock.
type cursorFile struct {
	file *os.File
	lock *flock.Flock
}

// openCursorFile returns the file, and what it holds: nothing before the first run.
func openCursorFile(path string) (_ *cursorFile, place string, err error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, "", fmt.Errorf("--cursor-file: %w", err)
	}
	kept := &cursorFile{file, flock.New(path)}
	locked, err := kept.lock.TryLock()
	if err == nil && !locked {
		err = errors.New("another export is using it, and both would print the same entries")
	}
	var text []byte
	if err == nil {
		text, err = io.ReadAll(io.LimitReader(file, 1024))
	}
	if err != nil {
		kept.close()
		return nil, "", fmt.Errorf("%s: %w", path, err)
	}
	return kept, string(text), nil
}

// save records that the entries up to id have been written to out.
func (c *cursorFile) save(id int64, out io.Writer) error {
	if hasText(out) { // A power cut must not keep the place and lose the entries.
		if err := out.(*os.File).Sync(); err != nil { //nolint:forcetypeassert // Only a file has text.
			return err
		}
	}
	size, err := c.file.WriteAt(fmt.Appendln(nil, id), 0)
	if err != nil {
		return err
	}
	return errors.Join(c.file.Truncate(int64(size)), c.file.Sync())
}

func (c *cursorFile) close() {
	_, _ = c.lock.Close(), c.file.Close() // Each save has been synced.
}
