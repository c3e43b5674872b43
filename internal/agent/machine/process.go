package machine

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Process is a running program. One that is gone, or cannot be seen, is the zero value.
type Process struct {
	ID, Parent int
	Args       []string
	Began      time.Time
}

// Above returns the processes that may be the hook's agent, the nearest first. At most two shells stand between them.
func Above() (processes []Process) {
	for pid := os.Getppid(); len(processes) < 3; pid = processes[len(processes)-1].Parent {
		processes = append(processes, ProcessOf(pid))
	}
	return processes
}

// Running returns the one of Above that runs a program, itself or as a script of Node's.
func Running(program string) (_ Process, isFound bool) {
	for _, p := range Above() {
		words := slices.DeleteFunc(slices.Clone(p.Args), func(word string) bool { return strings.HasPrefix(word, "-") })
		if len(words) > 1 && filepath.Base(words[0]) == "node" {
			words = words[1:]
		}
		if len(words) > 0 && strings.HasPrefix(filepath.Base(words[0]), program) {
			return p, true
		}
	}
	return Process{}, false
}

// Has reports whether it was given one of the words, alone or as WORD=VALUE.
func (p Process) Has(words ...string) bool {
	return slices.ContainsFunc(p.Args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(words, name)
	})
}

// Values returns what follows each use of a flag, up to the next flag.
func (p Process) Values(flag string) (values []string) {
	follows := false
	for _, arg := range p.Args {
		if value, isJoined := strings.CutPrefix(arg, flag+"="); isJoined || follows && !strings.HasPrefix(arg, "-") {
			values = append(values, value)
		} else {
			follows = arg == flag
		}
	}
	return values
}

// IsOlderThan reports whether a file, or a link on the way to it, has changed since the process began. No program can set that time back.
func (p Process) IsOlderThan(file string) bool {
	if info, err := os.Stat(file); err == nil && changed(info).After(p.Began) {
		return true
	}
	return slices.ContainsFunc(Upwards(file, ""), func(name string) bool {
		info, err := os.Lstat(name)
		return err == nil && info.Mode()&fs.ModeSymlink != 0 && changed(info).After(p.Began)
	})
}

// MayHaveSeenOther adds to IsOlderThan that the file may have been deleted, or have come with a hidden folder that was moved here.
func (p Process) MayHaveSeenOther(file string) bool {
	names := Upwards(file, "")
	i := slices.IndexFunc(names, mayExist)
	if i < 0 || p.IsOlderThan(names[i]) || !Exists(names[i]) {
		return true
	}
	folder := filepath.Dir(file)
	isInHidden := i == 0 && strings.HasPrefix(filepath.Base(folder), ".")
	return isInHidden && p.IsOlderThan(folder) && p.IsOlderThan(filepath.Dir(folder)) // A move changes both.
}
