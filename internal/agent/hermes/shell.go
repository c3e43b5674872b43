package hermes

import (
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// maxFolders bounds how many folders one call is judged in.
const maxFolders = 8

// ErrFolderUnknown refuses a call whose meaning depends on where the shell is.
var ErrFolderUnknown = errors.New("an earlier command may have changed the shell's folder; give an absolute path, or for a command an absolute workdir")

// Shell is where Hermes's shell may be. It stays where a command leaves it, and the file tools start from there too.
type Shell struct {
	// Folders are where it may be, the likeliest first. With none, it may be anywhere.
	Folders []string
	// Home is empty if it is not known.
	Home string
	// Resolve follows the links in an absolute path, and reports whether it is known to exist.
	Resolve func(path string) (real string, exists bool)
}

// Checks judges a call in each folder that the shell may be in. If that is anywhere, the call must do the same in all.
func (s Shell) Checks(name string, input json.RawMessage) ([]policy.Action, error) {
	if len(s.Folders) == 0 {
		s.Folders = []string{"/one", "/another"}
		if _, differs, _ := s.inEachFolder(name, input); differs { // An error comes again below.
			return nil, ErrFolderUnknown
		}
		s.Folders = []string{""}
	}
	checks, _, err := s.inEachFolder(name, input)
	return checks, err
}

func (s Shell) inEachFolder(name string, input json.RawMessage) (checks []policy.Action, differs bool, err error) {
	onePath := s.searchesOnePath(name, input)
	readings := make([][]policy.Action, len(s.Folders))
	for i, folder := range s.Folders {
		if readings[i], err = Checks(name, input, folder); err != nil {
			return nil, false, err
		}
		if onePath != "" {
			readings[i] = toolcall.Files(policy.Read, folder, onePath)
		}
	}
	for i, check := range readings[0] {
		checks = append(checks, check)
		for _, reading := range readings[1:] {
			if other := reading[i]; differ(check, other) {
				checks, differs = append(checks, other), true
			}
		}
	}
	return checks, differs, nil
}

func differ(check, other policy.Action) bool {
	switch {
	case check == other:
		return false
	case check.Type == policy.CommandLine:
		return !startsWithAbsoluteCd(check.Resource)
	}
	return check.Resource != other.Resource || !toolcall.IsAnchored(check.Resource)
}

// searchesOnePath returns the path of a search if it exists as written, since Hermes then does not split it.
func (s Shell) searchesOnePath(name string, input json.RawMessage) string {
	if name != "search_files" {
		return ""
	}
	args, _ := toolcall.Parse(input) // Hermes reports the error.
	written := args.Text("path")
	for _, folder := range s.Folders {
		full := written
		if !toolcall.IsAnchored(written) {
			full = folder + "/" + written
		}
		if _, exists := s.Resolve(s.expandHome(full)); !exists {
			return ""
		}
	}
	return written
}

func (s Shell) expandHome(file string) string {
	if s.Home != "" && strings.HasPrefix(file+"/", "~/") {
		return s.Home + file[1:]
	}
	return file
}

// After returns the folders that the shell may be in once a call was allowed, which a shell hook is not told.
// Hermes may still refuse a line or cut it short, so only a cd on its own is sure to leave a folder.
func (s Shell) After(name string, input json.RawMessage) []string {
	args, err := toolcall.Parse(input)
	if err != nil || name != "terminal" {
		return s.Folders
	}
	moves, ok := movesOf(args.Text("command"), s.Home)
	if !ok {
		return nil
	}
	if workdir := args.Text("workdir"); workdir != "" { // Some versions stay there.
		moves.targets = slices.Insert(moves.targets, 0, s.expandHome(workdir))
	}
	for _, target := range moves.targets {
		s.Folders = s.enter(target, moves.alone && len(args) == 1)
	}
	return s.Folders
}

func (s Shell) enter(target string, sure bool) []string {
	if strings.HasPrefix(target, "~") {
		return nil
	}
	if len(s.Folders) == 0 {
		if real, exists := s.Resolve(path.Clean(target) + "/."); sure && exists && path.IsAbs(target) {
			return []string{real}
		}
		return nil
	}
	var entered, stayed, doubtful []string
	for _, from := range s.Folders {
		to := path.Join(from, target)
		if path.IsAbs(target) {
			to = path.Clean(target)
		}
		real, exists := s.Resolve(to + "/.")
		if exists {
			entered = append(entered, real)
		} else { // The line may make it first.
			doubtful = append(doubtful, to)
		}
		if !exists || !sure {
			stayed = append(stayed, from)
		}
	}
	var folders []string
	for _, folder := range slices.Concat(entered, stayed, doubtful) {
		if !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	if len(folders) > maxFolders {
		return nil
	}
	return folders
}
