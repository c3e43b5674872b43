// Package machine looks at the files that a tool call uses, where the agent runs. It
// reads only names and links, and tells the chain what the call's text cannot show.
package machine

import (
	"errors"
	"io/fs"
	"os"
	"os/user"
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// maxPath is the longest path that a system opens.
const maxPath = 4096

// Place is where an agent runs.
type Place struct {
	Home string
	// Temp are the temporary folders.
	Temp []string
	// Notes are the folders of the agent's own notes, in which * is any one name.
	Notes []string
	// Settings are this hook's own files, and IsSettings knows any others that could switch a hook off.
	Settings   []string
	IsSettings func(path string) bool
}

// Here is the place of this process's user.
func Here() Place {
	home, _ := os.UserHomeDir() // Without one, a path with ~ is left to the server.
	return Place{Home: home, Temp: []string{os.TempDir(), "/tmp"}, IsSettings: func(string) bool { return false }}
}

// Seen is a tool call as it is on this machine.
type Seen struct {
	// Actions name the file that is really opened, and the folder where a command really runs.
	Actions []policy.Action
	Machine policy.Machine
	// Leads has a sentence for each link that the call passes through.
	Leads []string
}

// unresolved is needed by a call that could not be searched to its end.
var unresolved = policy.Action{Type: policy.Function, Resource: "hook.unresolved"}

// look is the state of one Look.
type look struct {
	Place
	Seen
	walker
	cwds []string
}

// Look fails only for a path that cannot be told to the server.
func (p Place) Look(actions []policy.Action) (*Seen, error) {
	l := &look{Place: p}
	for _, action := range actions {
		if err := l.resolve(action); err != nil {
			return nil, err
		}
	}
	if path.IsAbs(p.Home) {
		l.Machine.Home, _ = RealPath(p.Home)
	}
	files := filesOf(l.Actions, &policy.Machine{Home: l.Machine.Home})
	for _, file := range files {
		if err := l.examine(file); err != nil {
			return nil, err
		}
	}
	for _, link := range l.links {
		l.Leads = append(l.Leads, link.Path+" leads to "+link.Target+".")
	}
	if slices.ContainsFunc(files, func(file policy.File) bool { return file.Access == policy.Write }) {
		l.addOwnSettings()
	}
	if l.Machine.Home != "" && len(files) > 0 {
		_, _ = l.follow(p.Home) // A rule may name the home by its link.
	}
	if l.Machine.Links = l.links; l.gaveUp {
		l.Actions = append(l.Actions, unresolved)
	}
	return &l.Seen, nil
}

// Resolve returns the actions as Look names them, and searches nothing.
func (p Place) Resolve(actions []policy.Action) (_ []policy.Action, err error) {
	l := &look{Place: p}
	for _, action := range actions {
		err = errors.Join(err, l.resolve(action))
	}
	return l.Actions, err
}

// filesOf leaves out an action that is not valid, which the server will refuse.
func filesOf(actions []policy.Action, m *policy.Machine) (files []policy.File) {
	for _, a := range actions {
		if a.Type == policy.FileAccess || a.Type == policy.CommandLine {
			used, _ := policy.Files(policy.Request{Type: a.Type, Resource: a.Resource, Access: a.Access, Cwd: a.Cwd, Machine: m})
			files = append(files, used...)
		}
	}
	return slices.DeleteFunc(files, func(file policy.File) bool { return len(file.Path) > maxPath })
}

// resolve adds an action by its real path, so that an exact answer is not about wherever a link leads next.
func (l *look) resolve(a policy.Action) error {
	if cwd, ok := l.absolute(a.Cwd, ""); ok {
		a.Cwd = cwd
		real, _ := RealPath(cwd)
		l.cwds = append(l.cwds, real)
	}
	field := &a.Cwd
	if a.Type == policy.FileAccess {
		field = &a.Resource
	}
	written, ok := l.absolute(*field, a.Cwd)
	if hasPath := a.Type == policy.FileAccess || a.Type == policy.CommandLine && a.Cwd != ""; !ok || !hasPath {
		l.Actions = append(l.Actions, a)
		return nil
	}
	// Some programs drop "link/.." before they open a path, and others leave it to the system.
	real, err := l.follow(written)
	realCleaned, errCleaned := l.follow(path.Clean(written))
	readings := []string{real, realCleaned}
	if a.Type == policy.CommandLine && strings.Contains(a.Resource, "..") { // A shell's "cd .." leaves a link the way it came.
		readings = append(readings, path.Clean(written))
	}
	for _, *field = range readings {
		if !slices.Contains(l.Actions, a) {
			l.Actions = append(l.Actions, a)
		}
	}
	return errors.Join(err, errCleaned)
}

// absolute expands ~ and joins cwd, but keeps "..", whose meaning depends on links.
func (l *look) absolute(file, cwd string) (string, bool) {
	if first, rest, _ := strings.Cut(file, "/"); first == "~" {
		return l.Home + "/" + rest, path.IsAbs(l.Home)
	} else if strings.HasPrefix(first, "~") {
		if account, err := user.Lookup(first[1:]); err == nil {
			return account.HomeDir + "/" + rest, true
		}
	}
	if path.IsAbs(file) {
		return file, true
	}
	return cwd + "/" + file, path.IsAbs(cwd)
}

func (l *look) examine(file policy.File) error {
	for _, name := range l.expand(file) {
		for _, spelling := range slices.Compact([]string{name, path.Clean(name)}) {
			real, err := l.follow(spelling)
			if errors.Is(err, errLoop) { // It opens nothing, and rm must be able to name it.
				continue
			} else if err != nil {
				return err
			}
			l.describe(file, path.Clean(name), real)
			// The text of a glob does not show that it takes in a file that runs later.
			if file.Glob && file.Certain && file.Access == policy.Write && name != file.Path && policy.RunsLater(real) {
				l.gaveUp = l.gaveUp || !add(&l.Actions, policy.Action{Type: policy.FileAccess, Resource: real, Access: policy.Write})
			}
		}
	}
	return nil
}

func (l *look) describe(file policy.File, name, real string) {
	m := &l.Machine
	if own := l.scratchOf(real); own != "" {
		add(&m.Scratch, own)
	}
	if notes := l.notesOf(real); notes != "" {
		add(&m.Notes, notes)
	}
	if file.Whole {
		findSecrets(&m.Secrets, real)
		l.gaveUp = l.gaveUp || len(m.Secrets) == policy.MaxMachinePaths
	}
	if file.Doubtful && mayExist(real) && !add(&m.Existing, real) {
		l.gaveUp = true
	}
	writesSettings := file.Access == policy.Write && (l.IsSettings(name) || l.IsSettings(real))
	if writesSettings && !add(&m.Settings, real) {
		l.gaveUp = true
	}
}

// addOwnSettings names them where they really are, which may be a trusted folder of dotfiles.
func (l *look) addOwnSettings() {
	for _, file := range l.Settings {
		if real, err := RealPath(file); err == nil && path.IsAbs(file) && !add(&l.Machine.Settings, real) {
			l.gaveUp = true
		}
	}
}

// mayExist, unlike Exists, takes a broken link and a name that cannot be looked at for a file.
func mayExist(file string) bool {
	_, err := os.Lstat(file)
	return !errors.Is(err, fs.ErrNotExist)
}

// add reports false if the list is full.
func add[T comparable](list *[]T, item T) bool {
	if slices.Contains(*list, item) {
		return true
	}
	if len(*list) == policy.MaxMachinePaths {
		return false
	}
	*list = append(*list, item)
	return true
}
