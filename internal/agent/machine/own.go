package machine

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/gatehouse-agents/gatehouse/policy"
)

func holds(folder, file string) bool { return strings.HasPrefix(file+"/", folder+"/") }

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
		isWork := holds(entry, l.Machine.Home) || slices.ContainsFunc(l.cwds, func(cwd string) bool { return holds(entry, cwd) })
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
