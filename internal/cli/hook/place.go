package hook

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/supported"
	"github.com/gatehouse-agents/gatehouse/internal/cli/connect"
)

// switchFiles can switch a hook off. A project has its own, inside the folder that people trust.
var switchFiles = sync.OnceValue(func() [][]string {
	files := [][]string{namesOf("gatehouse/hooks/*.json")}
	for _, h := range supported.All[agent.Hook]() {
		for _, file := range h.SwitchFiles() {
			files = append(files, namesOf(file))
		}
	}
	return files
})

// namesOf splits a path, in one letter case. By way of upper case, ſ is an s, as it is to macOS.
func namesOf(file string) []string {
	return strings.Split(strings.TrimPrefix(strings.ToLower(strings.ToUpper(file)), "/"), "/")
}

func isSwitchFile(file string) bool {
	names := namesOf(file)
	return slices.ContainsFunc(switchFiles(), func(end []string) bool {
		return len(end) <= len(names) && slices.EqualFunc(end, names[len(names)-len(end):], func(glob, name string) bool {
			matches, _ := path.Match(glob, name) // A test tries each glob.
			return matches
		})
	})
}

// PlaceOf returns where a call is made. installed are the files that connect wrote for this hook.
func PlaceOf(h agent.Hook, c agent.Call, installed []string) machine.Place {
	place, terms := machine.Here(), h.Terms()
	place.IsSettings = isSwitchFile
	// A path that is not known stays empty, and so names nothing.
	folder, _ := terms.Folder()
	self, _ := os.Executable()
	place.Settings = append([]string{self, filepath.Join(filepath.Dir(self), "gatehouse"), filepath.Join(filepath.Dir(self), connect.Companion)}, installed...)
	for _, edit := range h.Edits(filepath.Join(folder, terms.SettingsFile)) {
		place.Settings = append(place.Settings, edit.Path)
	}
	for _, file := range h.SwitchFiles() {
		// A variable may have moved the agent's folder, and given it another name.
		if below, ok := strings.CutPrefix(file, terms.HomeFolder+"/"); ok && !strings.Contains(below, "*") {
			place.Settings = append(place.Settings, filepath.Join(folder, below))
		}
		inProject := filepath.Join(c.Cwd, file)
		if real, err := filepath.EvalSymlinks(inProject); err == nil && real != inProject {
			place.Settings = append(place.Settings, inProject)
		}
	}
	if real, err := machine.RealPath(folder); err == nil && terms.Notes != nil && filepath.IsAbs(folder) {
		for _, notes := range terms.Notes(c) {
			if !filepath.IsAbs(notes) {
				notes = filepath.Join(real, notes)
			}
			place.Notes = append(place.Notes, notes)
		}
	}
	return place
}
