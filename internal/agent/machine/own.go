package machine

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/gatehouse-agents/gatehouse/internal/safefs"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// RepositoryOf returns the top of the git repository that holds a folder, or else the folder.
func RepositoryOf(folder string) (top string, found bool) {
	for top = folder; top != path.Dir(top); top = path.Dir(top) {
		if _, err := os.Lstat(top + "/.git"); err == nil {
			return top, true
		}
	}
	return folder, false
}

// CoversAHome adds this user's home, wherever it is, to the usual places that the server refuses too.
func CoversAHome(folder string) bool {
	if (policy.Prefix{Type: policy.FileAccess, Prefix: folder}).CoversAHome() {
		return true
	}
	home, _ := os.UserHomeDir() // Without one, the usual places are all there is to go by.
	home, err := filepath.EvalSymlinks(home)
	return err == nil && filepath.IsAbs(home) && safefs.Inside(home, folder)
}

// scratchOf returns the entry of a temporary folder that holds a file, if that is the user's own or is new.
// One that holds the home or the working folder is somebody's work, and no scratch space.
func (l *look) scratchOf(file string) string {
	for _, temp := range l.Temp {
		temp, err := RealPath(temp)
		below, isBelow := strings.CutPrefix(file, temp+"/")
		if err != nil || !isBelow || temp == l.Machine.Home || (policy.Prefix{Type: policy.FileAccess, Prefix: temp}).CoversAHome() {
			continue
		}
		name, _, _ := strings.Cut(below, "/")
		entry := temp + "/" + name
		isWork := safefs.Inside(l.Machine.Home, entry) || slices.ContainsFunc(l.cwds, func(cwd string) bool { return safefs.Inside(cwd, entry) })
		if !isWork && !strings.ContainsAny(name, "*?") && isOwnOrNew(entry) {
			return entry
		}
	}
	return ""
}

func isOwnOrNew(file string) bool {
	info, err := os.Lstat(file)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Getuid()
}

// notesOf returns the folder of notes that holds a file.
func (l *look) notesOf(file string) string {
	names := strings.Split(file, "/")
	for _, notes := range l.Notes {
		wanted := strings.Split(notes, "/")
		isNamed := func(want, name string) bool { return want == name || want == "*" && !strings.ContainsAny(name, "*?") }
		if path.IsAbs(notes) && len(names) >= len(wanted) && slices.EqualFunc(wanted, names[:len(wanted)], isNamed) {
			return strings.Join(names[:len(wanted)], "/")
		}
	}
	return ""
}
