package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/policy/internal/program"
	"github.com/gatehouse-agents/gatehouse/policy/internal/resource"
)

// MaxMachinePaths bounds each list of a Machine.
const MaxMachinePaths = 64

// maxMachineSize bounds the bytes in all of them.
const maxMachineSize = 64 << 10

// Machine is what a hook saw where the agent runs, which the text of a request cannot show. Its paths are absolute.
type Machine struct {
	// Home is what ~ stands for.
	Home string `json:"home,omitempty"`
	// Scratch are files and folders in the temporary folder that are the user's own, or do not exist yet.
	Scratch []string `json:"scratch,omitempty"`
	// Notes are where the agent keeps its plans, memory and saved output for this project.
	Notes []string `json:"notes,omitempty"`
	// Secrets are the secret files that were seen in what the request reads whole.
	Secrets []string `json:"secrets,omitempty"`
	// Existing are the files that are there, among those that Files marks as Doubtful.
	Existing []string `json:"existing,omitempty"`
	// Settings are the files that could switch the hook off. A write of one is held.
	Settings []string `json:"settings,omitempty"`
	// Links are those on the way to the request's files. What a link leads to needs
	// the allow, and a rule against the link's own name holds too.
	Links []Link `json:"links,omitempty"`
}

func (m *Machine) validate() (err error) {
	if m == nil {
		return nil
	}
	if max(len(m.Scratch), len(m.Notes), len(m.Secrets), len(m.Existing), len(m.Settings), len(m.Links)) > MaxMachinePaths {
		return fmt.Errorf("the machine's list of paths is %w: the limit is %d", ErrTooLarge, MaxMachinePaths)
	}
	if m.Size() > maxMachineSize {
		return fmt.Errorf("the machine's paths are %w: the limit is %d bytes", ErrTooLarge, maxMachineSize)
	}
	check := func(path string) error {
		if !resource.IsAbsolute(path) || strings.HasPrefix(path, "~") {
			return fmt.Errorf("the machine's path %q is not absolute", shorten(path))
		}
		return checkText("machine's path", path, maxPrefixLength)
	}
	if m.Home != "" {
		err = check(m.Home)
	}
	for _, path := range slices.Concat(m.Scratch, m.Notes, m.Secrets, m.Existing, m.Settings) {
		err = errors.Join(err, check(path))
	}
	for _, link := range m.Links {
		err = errors.Join(err, check(link.Path), check(link.Target))
	}
	return err
}

func (m *Machine) homeIsIn(folder string) bool {
	return m != nil && m.Home != "" && resource.ParsePath(m.Home, "").Within(resource.ParsePath(folder, ""))
}

// Size returns the bytes in the paths.
func (m *Machine) Size() (size int) {
	if m == nil {
		return 0
	}
	for _, path := range slices.Concat(m.Scratch, m.Notes, m.Secrets, m.Existing, m.Settings) {
		size += len(path)
	}
	for _, link := range m.Links {
		size += len(link.Path) + len(link.Target)
	}
	return size + len(m.Home)
}

// File is a path that a request may use.
type File struct {
	// Path is absolute, and may hold "..". In a Glob, * and ? are wildcards.
	Path   string
	Glob   bool
	Access Access
	// Certain means that the table says so, or that the request names it for itself.
	Certain bool
	// Whole means that all of the tree or the glob is read or moved, so a secret file there matters.
	Whole bool
	// Doubtful means that the command loses work only if this is a file, as in "git checkout api".
	Doubtful bool
}

// Files lists the paths that a request may use by the shipped program table, so that a hook
// knows where to look. It leaves out those in an unknown folder, and those that are computed.
func Files(r Request) ([]File, error) {
	e, err := Chain{}.prepared(r)
	if err != nil {
		return nil, err
	}
	var files []File
	seen := map[File]bool{}
	for i := range e.parts {
		p := &e.parts[i]
		whole := e.seen.join(p.spelt.text, p.spelt.dir)
		if p.of != FileAccess || whole == "" || strings.Contains(whole, resource.Expansion) {
			continue
		}
		file := File{Path: resource.Readable(whole), Glob: resource.HasWildcard(whole), Access: p.access, Certain: p.role == action && p.effect != program.Code}
		file.Whole, file.Doubtful = p.role == action && p.takesEverything(), p.effect == program.Restore
		if !seen[file] {
			files, seen[file] = append(files, file), true
		}
	}
	return files, nil
}

// IsSecret reports whether a default callback takes the path for a secret file.
func IsSecret(defaults Callback, path string) bool {
	lists, ok := defaults.(*defaultCallback)
	return ok && lists.isSecret(path)
}
