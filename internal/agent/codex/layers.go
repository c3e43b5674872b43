package codex

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

// machineFolder is a variable for the tests.
var machineFolder = "/etc/codex"

const requirementsFile, managedFile, onceTrusted = "requirements.toml", "managed_config.toml", "once the folder is trusted"

// layer is one of Codex's settings files. One that is missing or broken is empty.
type layer struct {
	*settings.TOML
	file   string
	broken error
	// only says when Codex reads it, unless that is always.
	only string
}

func readLayer(file, only string) layer {
	l := layer{file: file, only: only}
	text, err := os.ReadFile(file)
	if l.TOML, l.broken = settings.ParseTOML(string(text)); l.broken != nil {
		l.TOML = &settings.TOML{}
	} else if !errors.Is(err, fs.ErrNotExist) {
		l.broken = err
	}
	return l
}

// configLayers are in order, so that a later one overrides an earlier one.
func configLayers(userFile, cwd string) []layer {
	home, user := filepath.Dir(userFile), readLayer(userFile, "")
	layers := []layer{readLayer(filepath.Join(machineFolder, configFile), ""), user}
	profiles, _ := fs.Glob(os.DirFS(home), "*."+configFile) // The pattern is sound.
	for _, profile := range profiles {
		layers = append(layers, readLayer(filepath.Join(home, profile), "with that --profile"))
	}
	only := onceTrusted
	for _, folder := range projectFolders(cwd) {
		switch cmp.Or(user.Get("projects", folder, "trust_level"), user.Get("projects", mainCheckout(folder), "trust_level")) {
		case "trusted":
			only = ""
		case "untrusted":
			only = onceTrusted
		}
		if file := filepath.Join(folder, homeFolder, configFile); file != userFile {
			layers = append(layers, readLayer(file, only))
		}
	}
	return append(layers, readLayer(filepath.Join(machineFolder, managedFile), ""))
}

// projectFolders lead from the top of the repository down to cwd.
func projectFolders(cwd string) []string {
	if !filepath.IsAbs(cwd) {
		return nil
	}
	cwd = filepath.Clean(cwd)
	top, _ := machine.RepositoryOf(cwd)
	folders := machine.Upwards(cwd, top)
	slices.Reverse(folders)
	return folders
}

// mainCheckout returns the repository whose trust a git worktree shares, or else the folder.
func mainCheckout(folder string) string {
	link, _ := os.ReadFile(filepath.Join(folder, ".git")) // Only a worktree or a submodule has a file there.
	if top, _, ok := strings.Cut(strings.TrimPrefix(string(link), "gitdir: "), "/.git/worktrees/"); ok {
		return top
	}
	return folder
}
