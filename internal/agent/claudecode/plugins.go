package claudecode

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

// plugin is one copy of a plugin on this machine.
type plugin struct {
	// id is NAME@MARKETPLACE.
	id, root string
	// listing is its entry in its marketplace, which can declare what its manifest can.
	listing gjson.Result
}

func (p plugin) manifest() (gjson.Result, error) {
	return settings.ReadJSON(filepath.Join(p.root, ".claude-plugin", "plugin.json"))
}

// installedPlugins returns the plugins that Claude Code may load, switched on or not.
func installedPlugins(home string) (plugins []plugin, _ error) {
	folder := cmp.Or(os.Getenv("CLAUDE_CODE_PLUGIN_CACHE_DIR"), filepath.Join(home, "plugins"))
	installed, err := settings.ReadJSON(filepath.Join(folder, "installed_plugins.json"))
	marketplaces, unreadable := settings.ReadJSON(filepath.Join(folder, "known_marketplaces.json"))
	for id, installs := range installed.Get("plugins").Map() {
		name, from, _ := strings.Cut(id, "@")
		marketplace := marketplaces.Get(gjson.Escape(from))
		location := marketplace.Get("installLocation").Str
		catalog, _ := settings.ReadJSON(filepath.Join(location, ".claude-plugin", "marketplace.json")) // It may be long gone.
		listing := catalog.Get("plugins.#(name==" + settings.Quote(name) + ")")
		for _, install := range installs.Array() {
			plugins = append(plugins, plugin{id, install.Get("installPath").Str, listing})
		}
		// A marketplace that is a folder is read in place.
		kind, source := marketplace.Get("source.source").Str, listing.Get("source")
		switch {
		case kind != "directory" && kind != "file":
		case source.Type == gjson.String:
			plugins = append(plugins, plugin{id, filepath.Join(location, source.Str), listing})
		case !source.Exists():
			plugins = append(plugins, plugin{id: id})
		}
	}
	slices.SortStableFunc(plugins, func(a, b plugin) int { return strings.Compare(a.id, b.id) })
	return plugins, cmp.Or(err, unreadable)
}

// lookInPlugins looks for the skill PLUGIN:NAME. A folder among the skills of one of the roots can be a plugin too.
func (s *search) lookInPlugins(home string, roots []string, pluginName, name string) {
	plugins, err := installedPlugins(home)
	s.isThere(err)
	for _, root := range roots {
		for _, entry := range s.list(filepath.Join(root, "skills")) {
			plugins = append(plugins, plugin{id: entry.Name(), root: filepath.Join(root, "skills", entry.Name())})
		}
	}
	for _, p := range plugins {
		manifest, err := p.manifest()
		if id, _, _ := strings.Cut(p.id, "@"); id != pluginName && manifest.Get("name").Str != pluginName {
			continue
		}
		s.isThere(err)
		s.isComplete = s.isComplete && filepath.IsAbs(p.root)
		places := []string{"skills", "commands"}
		for _, declared := range []gjson.Result{manifest.Get("skills"), manifest.Get("commands"), p.listing.Get("skills"), p.listing.Get("commands")} {
			for _, place := range declared.Array() {
				// A table of commands gives them other names, or their text itself.
				s.isComplete = s.isComplete && place.Type == gjson.String
				places = append(places, place.Str)
			}
		}
		s.takeByAlias(filepath.Join(p.root, "SKILL.md"), name, p.root)
		for _, place := range places {
			s.lookInPlace(filepath.Join(p.root, place), name, p.root)
		}
	}
}

// lookInPlace looks at what a plugin declares: a folder of skills or commands, one skill, or one command.
func (s *search) lookInPlace(place, name, plugin string) {
	s.lookIn(place, name, plugin)
	s.takeByAlias(filepath.Join(place, "SKILL.md"), name, plugin)
	switch filepath.Base(place) {
	case name:
		s.take(filepath.Join(place, "SKILL.md"), plugin)
	case name + ".md":
		s.take(place, plugin)
	}
}

// hookFiles returns what declares the plugin's hooks, each in the form of a file of settings.
func (p plugin) hookFiles() (files []gjson.Result) {
	manifest, _ := p.manifest() // Without one, the usual place counts.
	for _, hooks := range slices.Concat(gjson.Parse(`["hooks/hooks.json"]`).Array(), manifest.Get("hooks").Array(), p.listing.Get("hooks").Array()) {
		if hooks.Type == gjson.String {
			hooks, _ = settings.ReadJSON(filepath.Join(p.root, hooks.Str))
		}
		files = append(files, hooks, gjson.Parse(`{"hooks":`+cmp.Or(hooks.Raw, "{}")+`}`))
	}
	return files
}
