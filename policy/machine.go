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
	check := func(path string) error {
		if !resource.IsAbsolute(path) || strings.HasPrefix(path, "~") {
			return fmt.Errorf("the machine's path %q is not absolute", shorten(path))
		}
		return checkText("machine's path", path, maxPrefixLength)
	}
	if m.Home != "" {
		err = check(m.Home)
	}
	for _, path := range slices.Concat(m.Secrets, m.Existing, m.Settings) {
		err = errors.Join(err, check(path))
	}
	for _, link := range m.Links {
		err = errors.Join(err, check(link.Path), check(link.Target))
	}
	for _, path := range slices.Concat(m.Scratch, m.Notes) {
		if err = errors.Join(err, check(path)); m.homeIsIn(path) || (Prefix{Type: FileAccess, Prefix: path}).CoversAHome() {
			err = errors.Join(err, fmt.Errorf("%q holds a home, so it is neither scratch space nor notes", shorten(path)))
		}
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

// locate reads a path. With a known home, a rule meets it whether it says ~ or spells the home out.
func (m *Machine) locate(text, cwd string) resource.Path {
	if m == nil || m.Home == "" {
		return resource.ParsePath(text, cwd)
	}
	path, home := resource.ParsePath(m.expand(text), m.expand(cwd)), resource.ParsePath(m.Home, "")
	if path.Twin == nil && len(home.Segments) > 1 && path.Within(home) {
		path.Twin = append([]string{resource.HomeRoot}, path.Segments[len(home.Segments):]...)
		path.Aliases = append(path.Aliases, path.Twin)
	}
	return path
}

func (m *Machine) expand(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return strings.TrimSuffix(m.Home, "/") + "/" + strings.TrimPrefix(path[1:], "/")
	}
	return path
}

func (m *Machine) isScratch(path *resource.Path) bool { return m != nil && liesIn(path, m.Scratch) }

func (m *Machine) has(path *resource.Path) bool { return m != nil && liesIn(path, m.Existing) }

func (m *Machine) isOwn(path *resource.Path) bool {
	return m != nil && (liesIn(path, m.Scratch) || liesIn(path, m.Notes))
}

func liesIn(path *resource.Path, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return path.Within(resource.ParsePath(folder, "")) })
}

// File is a path that a request may use.
type File struct {
	// Path is absolute, and may hold "..". In a Glob, * and ? are wildcards.
	Path   string
	Glob   bool
	Access Access
	// Whole means that all of the tree or the glob is read, so a secret file there matters.
	Whole bool
	// Doubtful means that the command loses work only if this is a file, as in "git checkout api".
	Doubtful bool
}

// Files lists the paths that a request may use by the shipped program table, so that a hook
// knows where to look. It leaves out those in an unknown folder, and those that are computed.
func Files(r Request) ([]File, error) {
	parts, err := Chain{}.partsOf(&r)
	var files []File
	seen := map[File]bool{}
	for i := range parts {
		p := &parts[i]
		whole := r.Machine.join(p.spelt.text, p.spelt.dir)
		if p.of != FileAccess || whole == "" || strings.Contains(whole, resource.Expansion) {
			continue
		}
		file := File{Path: resource.Readable(whole), Glob: resource.HasWildcard(whole), Access: p.access}
		file.Whole, file.Doubtful = p.role == action && p.readsEverything(), p.effect == program.Restore
		if !seen[file] {
			files, seen[file] = append(files, file), true
		}
	}
	return files, err
}

// IsSecret reports whether a default callback takes the path for a secret file.
func IsSecret(defaults Callback, path string) bool {
	lists, ok := defaults.(*defaultCallback)
	return ok && lists.isSecret(path)
}
