package connect

import (
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

// hookCommand is the line that the agent runs. With --config the hook heeds no variable, which a project's own settings could set.
func hookCommand(host agent.Hook, program, config string) (_ string, err error) {
	words := []string{program, "hook", host.ID(), "--config", config}
	for i, word := range words {
		if words[i], err = syntax.Quote(word, syntax.LangPOSIX); err != nil {
			return "", fmt.Errorf("%q cannot be written in a command line: %w", word, err)
		}
	}
	return fmt.Sprintf(host.Terms().Command, strings.Join(words, " ")), nil
}

func (r *record) undoOf(file string) settings.Undo {
	if r.Settings[file] == nil {
		r.Settings[file] = settings.Undo{}
	}
	return r.Settings[file]
}

// blankPrefix marks the note of a file that held nothing but space, which an edit makes an object.
const blankPrefix = "blank:"

func planEdits(edits []settings.Edit, command string, u settings.Undo, mode fs.FileMode) (files []*file, _ error) {
	for _, c := range edits {
		f, err := edit(c.Path, mode, func(text string) (string, error) { return c.Add(text, command, u) })
		if err != nil {
			return nil, err
		}
		if !f.exists {
			u.Note(c.Path, "")
		} else if strings.TrimSpace(f.before) == "" {
			u.Note(blankPrefix+c.Path, f.before)
		}
		for folder := filepath.Dir(f.path); f.after != "" && !machine.Exists(folder); folder = filepath.Dir(folder) {
			u.Note(folder, "")
		}
		files = append(files, f)
	}
	return files, nil
}

// planRemoval returns the files that change, and leaves r with no settings.
func (r *record) planRemoval(editsOf func(file string) []settings.Edit) (files []*file, _ error) {
	for _, name := range slices.Sorted(maps.Keys(r.Settings)) {
		u := r.Settings[name]
		for _, c := range slices.Backward(editsOf(name)) {
			f, err := edit(c.Path, private, func(text string) (string, error) { return c.Remove(text, u) })
			if err != nil {
				return nil, err
			}
			if f.after == f.before {
				continue
			}
			isEmpty := strings.Trim(f.after, "{} \t\r\n") == ""
			if before, wasBlank := u[blankPrefix+c.Path]; isEmpty && wasBlank {
				f.after = before
			}
			if wasAdded := c.Own || u.Added(c.Path); wasAdded && isEmpty {
				f.after, f.doomed, f.litter = "", true, c.Litter
				for folder := filepath.Dir(f.path); u.Added(folder); folder = filepath.Dir(folder) {
					f.folders = append(f.folders, folder)
				}
			}
			files = append(files, f)
		}
	}
	clear(r.Settings)
	return files, nil
}

// unhook returns the files that it changed.
func (r *record) unhook(editsOf func(file string) []settings.Edit) (changed []string, _ error) {
	files, err := r.planRemoval(editsOf)
	if err != nil {
		return nil, err
	}
	if err := writeAll(files); err != nil {
		return nil, fmt.Errorf("remove the hook: %w", err)
	}
	return namesOf(files), nil
}

func namesOf(files []*file) (names []string) {
	for _, f := range files {
		names = append(names, f.name)
	}
	return names
}
