package hook

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/supported"
	"github.com/gatehouse-agents/gatehouse/internal/cli/connect"
)

// settingsFile matches the files that can switch a hook off. A project has its own, inside the folder that people trust.
var settingsFile = sync.OnceValue(func() *regexp.Regexp {
	patterns := []string{`gatehouse/hooks/[^/]+\.json`}
	for _, h := range supported.All[agent.Hook]() {
		for _, file := range h.SwitchFiles() {
			patterns = append(patterns, strings.ReplaceAll(regexp.QuoteMeta(strings.TrimPrefix(file, "/")), `\*`, `[^/]+`))
		}
	}
	return regexp.MustCompile(`(?i)/(` + strings.Join(patterns, "|") + `)$`)
})

// PlaceOf returns where a call is made. installed are the files that connect wrote for this hook.
func PlaceOf(h agent.Hook, c agent.Call, installed []string) machine.Place {
	place, terms := machine.Here(), h.Terms()
	place.IsSettings = func(path string) bool { return settingsFile().MatchString(path) }
	// A path that is not known stays empty, and so names nothing.
	folder, _ := terms.Folder()
	self, _ := os.Executable()
	place.Settings = append([]string{self, filepath.Join(filepath.Dir(self), "gatehouse"), filepath.Join(filepath.Dir(self), connect.Companion)}, installed...)
	for _, edit := range h.Edits(filepath.Join(folder, terms.SettingsFile)) {
		place.Settings = append(place.Settings, edit.Path)
	}
	for _, file := range h.SwitchFiles() {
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
