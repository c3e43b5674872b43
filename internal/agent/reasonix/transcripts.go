package reasonix

import (
	"io/fs"
	"path"
	"slices"
)

const (
	sessionsFolder = "sessions-v4"
	// contentStore holds the long messages of all sessions, with nothing to say whose each is.
	contentStore = sessionsFolder + "/.content-v1"
)

// transcripts leaves saved memories alone.
func transcripts(home fs.FS, keep []string) (paths []string, spared bool) {
	// Subagents and older versions write to the first, compaction to the second, and the third is rebuilt.
	paths = []string{"sessions", "archive", "cache/history-search"}
	for _, project := range entries(home, "projects") {
		if _, err := fs.Lstat(home, project+"/sessions"); err == nil {
			paths = append(paths, project+"/sessions")
		}
	}
	if _, err := fs.Lstat(home, contentStore); err == nil {
		return append(paths, sessionsFolder), false
	}
	caches := []string{sessionsFolder + "/.query-cache", sessionsFolder + "/.recovery-cache"}
	for _, folder := range append(caches, sessionsFolder) {
		for _, entry := range entries(home, folder) {
			if !slices.Contains(keep, path.Base(entry)) && !slices.Contains(caches, entry) {
				paths = append(paths, entry)
			}
		}
	}
	return paths, true
}

// entries opens only a real folder: the agent may have left a pipe in its place.
func entries(home fs.FS, folder string) (paths []string) {
	if info, err := fs.Lstat(home, folder); err != nil || !info.IsDir() {
		return nil
	}
	found, err := fs.ReadDir(home, folder)
	if err != nil {
		return []string{folder} // What cannot be sorted goes whole.
	}
	for _, entry := range found {
		paths = append(paths, folder+"/"+entry.Name())
	}
	return paths
}
