package machine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"
)

// maxLinks is more than any system follows.
const maxLinks = 64

var errLoop = errors.New("goes through a loop of symbolic links")

// RealPath resolves the links in an absolute path as the system would. Unlike
// filepath.EvalSymlinks it goes on where a file, or a link's target, does not exist yet.
func RealPath(path string) (string, error) { return resolveLinks(path, func(string) {}) }

// resolveLinks tells passed of each link on the way.
func resolveLinks(path string, passed func(link string)) (string, error) {
	real, rest := splitRoot(path)
	followed := 0
	for rest != "" {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(real, name)
		target, err := os.Readlink(next)
		if err != nil || isPerProcess(next) {
			real = next
			continue
		}
		if followed++; followed > maxLinks {
			return "", fmt.Errorf("%s %w", path, errLoop)
		}
		if passed(next); filepath.IsAbs(target) {
			real, target = splitRoot(target)
		}
		rest = filepath.ToSlash(target) + "/" + rest
	}
	leadsToBytes := followed > 0 && !utf8.ValidString(real)
	// JSON has lost, or would lose, the bytes that name the file.
	if strings.Contains(path, "\ufffd") || leadsToBytes {
		return "", fmt.Errorf("the path %q is not valid UTF-8", real)
	}
	return real, nil
}

func splitRoot(path string) (root, rest string) {
	volume := filepath.VolumeName(path)
	return volume + string(filepath.Separator), filepath.ToSlash(path[len(volume):])
}

// isPerProcess reports whether a link leads elsewhere for the agent than for the hook.
func isPerProcess(link string) bool {
	return strings.HasPrefix(link, "/proc/") || strings.HasPrefix(link, "/dev/std") || link == "/dev/fd"
}

// Upwards lists a folder and those above it, as far as top or else the root.
func Upwards(folder, top string) (folders []string) {
	for below := ""; folder != below; below, folder = folder, filepath.Dir(folder) {
		if folders = append(folders, folder); folder == top {
			break
		}
	}
	return folders
}

// Exists reports whether a path leads to a file, as an agent that tries to open it would find.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
