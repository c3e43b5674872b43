// Package settings puts the hook into an agent's files and takes it out again, keeping every other byte.
package settings

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

// Edit is the change of one file, and its reverse. Both are harmless to repeat. A missing file is an empty text.
type Edit struct {
	Path   string
	Add    func(text, command string, u Undo) (string, error)
	Remove func(text string, u Undo) (string, error)
	// Own is set for a file that holds nothing of the user's, and is deleted with the hook.
	Own bool
	// Litter, if set, is a folder that the agent fills from such a file, and goes with it.
	Litter string
}

// OwnFile is the edit of a file that only Gatehouse writes.
func OwnFile(path string, text func(command string) string) Edit {
	return Edit{
		Path: path, Own: true,
		Add:    func(_, command string, _ Undo) (string, error) { return text(command), nil },
		Remove: func(string, Undo) (string, error) { return "", nil },
	}
}

// Undo holds, by name, what an edit replaced. It is "" for what the edit added.
type Undo map[string]string

// Note keeps the first value, which is the user's own.
func (u Undo) Note(name, before string) {
	if _, noted := u[name]; !noted {
		u[name] = before
	}
}

// Added reports whether the edit added the name.
func (u Undo) Added(name string) bool {
	before, noted := u[name]
	return noted && before == ""
}

// ErrNoHook says that the settings do not hold all that the hook needs.
var ErrNoHook = errors.New("the hook is missing, changed or out of date")

var hookLine = lazy.Regexp(`gatehouse\S* hook [a-z]| hook [a-z-]+ --config .*gatehouse/hooks/`)

// wrapping are the shell's own commands with which a failure of the hook is made to block.
var wrapping = []string{"exit", "echo", "printf", "set", "read"}

// IsHook reports whether a command is the hook, as connect writes it or as a person would, so that it never runs twice.
// A line that also runs something else is the user's own.
func IsHook(command string) bool {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil || !hookLine.MatchString(command) {
		return false
	}
	programs := 0
	for node := range syntax.Preorder(file) {
		call, ok := node.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			continue
		}
		if name := call.Args[0].Lit(); !slices.Contains(wrapping, name) && (name != "exec" || len(call.Args) > 1) {
			programs++
		}
	}
	return programs == 1
}

// Installed returns nil if the files hold all that the edits would add for a command.
func Installed(edits []Edit, command string) error {
	for _, edit := range edits {
		text, _ := os.ReadFile(edit.Path) // What cannot be read holds nothing.
		if after, err := edit.Add(string(text), command, Undo{}); err != nil || after != string(text) {
			return fmt.Errorf("%s: %w", edit.Path, cmp.Or(err, ErrNoHook))
		}
	}
	return nil
}

// Expand fills in $NAME, ${NAME} and ${NAME:-DEFAULT}.
func Expand(text string) string {
	return os.Expand(text, func(reference string) string {
		name, otherwise, _ := strings.Cut(reference, ":-")
		return cmp.Or(os.Getenv(name), otherwise)
	})
}
