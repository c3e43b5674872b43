package agent

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent/hermes"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
)

// shell returns where a session's shell may be. A subagent's starts where its parent's is, and nothing says whose it is.
func (g *gate) shell(session string) hermes.Shell {
	g.mu.Lock()
	defer g.mu.Unlock()
	folders, known := g.folders[session]
	if !known && len(g.folders) == 0 {
		folders = []string{g.cwd}
	}
	return hermes.Shell{Folders: folders, Resolve: g.resolve}
}

// hermesChecks judges a call in one folder, so that nobody is asked twice.
func (g *gate) hermesChecks(session, name string, input json.RawMessage) ([]toolcall.Check, error) {
	shell := g.shell(session)
	// The run's own folder is empty, so a call reaches nothing from there unless it climbs out.
	moved := slices.DeleteFunc(slices.Clone(shell.Folders), func(folder string) bool { return isWithin(folder, g.cwd) })
	if len(moved) > 0 && !bytes.Contains(input, []byte("..")) {
		shell.Folders = moved
	}
	return shell.CertainChecks(name, input)
}

// follow notes where an allowed call may leave the shell.
func (g *gate) follow(session, name string, input json.RawMessage) {
	shell := g.shell(session)
	if after := shell.After(name, input); !slices.Equal(after, shell.Folders) {
		g.mu.Lock()
		defer g.mu.Unlock()
		if len(g.folders) >= recentCalls { // The sessions that are forgotten may be anywhere.
			clear(g.folders)
		}
		g.folders[session] = after
	}
}

// resolve knows only the roots, which alone have the same paths inside the sandbox.
func (g *gate) resolve(path string) (real string, exists bool) {
	inRoot := func(path string) bool {
		return slices.ContainsFunc(g.spec.Roots, func(root Root) bool { return isWithin(path, root.Path) })
	}
	if !inRoot(filepath.Clean(path)) {
		return "", false
	}
	if _, err := os.Stat(path); err != nil {
		return "", false
	}
	real, err := filepath.EvalSymlinks(path)
	return real, err == nil && inRoot(real)
}

func isWithin(path, folder string) bool { return strings.HasPrefix(path+"/", folder+"/") }
