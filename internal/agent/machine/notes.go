package machine

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// NoteFile is where one run of the hook leaves a note for the next. An agent cannot write there unasked.
func NoteFile(kind string, keys ...string) (name string, ok bool) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "gatehouse", kind, Digest(keys...)), err == nil
}

// MakeRoomFor makes a new note's folder, and forgets the notes there that are older than keep.
func MakeRoomFor(note string, keep time.Duration) {
	folder := filepath.Dir(note)
	_ = os.MkdirAll(folder, 0o700) // Writing the note fails too.
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keep {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

// Digest differs for any other list of texts.
func Digest(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}
