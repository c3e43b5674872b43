package opencode

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

//go:embed plugin.ts
var plugin string

const (
	settingsFile, pluginFile = "opencode.json", "plugins/gatehouse.ts"

	// commandMark is where the plugin takes the hook's command line.
	commandMark = `"@COMMAND@"`

	// pluginEntry keeps opencode from starting without the plugin, since it refuses settings that name a missing file.
	// --pure, which skips plugins, sets the variable, and so spoils the name. The words before ".." are for its message.
	pluginEntry = `["./` + pluginFile + `",{"required":"{file:Gatehouse needs its plugin, and forbids --pure/../` + pluginFile + `{env:OPENCODE_PURE}}"}]`

	// lockPath is a rule for every tool, which the plugin takes away as it loads.
	lockPath, lock = `permission.\*\*\*`, `"deny"`

	// opencode writes this into settings that lack it, and nobody would take that out again.
	schemaPath, schema = "$schema", `"https://opencode.ai/config.json"`
)

func (Agent) Edits(file string) []settings.Edit {
	return []settings.Edit{
		settings.OwnFile(filepath.Join(filepath.Dir(file), pluginFile), func(command string) string {
			return strings.Replace(plugin, commandMark, settings.Quote(command), 1)
		}),
		{Path: file, Add: addPlugin, Remove: removePlugin},
	}
}

func (a Agent) ManagedEdits(system string) []settings.Edit {
	return a.Edits(filepath.Join(managedFolder(system), settingsFile))
}

func managedFolder(system string) string {
	if system == "darwin" {
		return "/Library/Application Support/opencode"
	}
	return "/etc/opencode"
}

func addPlugin(text, _ string, u settings.Undo) (string, error) {
	f, err := settings.ParseJSONC(text)
	if err != nil {
		return "", err
	}
	if !slices.ContainsFunc(f.Get("plugin").Array(), func(entry gjson.Result) bool { return entry.Get("@ugly").Raw == pluginEntry }) {
		if err := addEntry(f, u); err != nil {
			return "", err
		}
	}
	if all := f.Get("permission"); all.Type == gjson.String {
		if err := f.Set("permission", ruleForAll(all.Raw), u); err != nil {
			return "", err
		}
	}
	err = f.Set(lockPath, lock, u)
	return f.String(), err
}

func addEntry(f *settings.JSON, u settings.Undo) error {
	if !f.Get(schemaPath).Exists() {
		if err := f.Set(schemaPath, schema, u); err != nil {
			return err
		}
	}
	if err := f.MakeList("plugin", u); err != nil {
		return err
	}
	dropEntries(f)
	f.Insert("plugin", "", pluginEntry)
	return nil
}

// ruleForAll is the long form of "permission": ACTION, which has room for the lock.
func ruleForAll(action string) string { return `{"*":` + action + `}` }

func removePlugin(text string, u settings.Undo) (string, error) {
	f, err := settings.ParseJSONC(text)
	if err != nil {
		return text, err
	}
	if _, noted := u[lockPath]; !noted { // Settings copied from another machine bring a lock that nothing would lift.
		f.Remove(lockPath)
	}
	f.Unset(lockPath, lock, u)
	f.Unset("permission", ruleForAll(u["permission"]), u)
	if f.Get("plugin").IsArray() {
		dropEntries(f)
		f.UnmakeList("plugin", u)
	}
	f.Unset(schemaPath, schema, u)
	return f.String(), nil
}

func dropEntries(f *settings.JSON) {
	for i, entry := range slices.Backward(f.Get("plugin").Array()) {
		if nameOf(entry) == "./"+pluginFile {
			f.Remove(fmt.Sprintf("plugin.%d", i))
		}
	}
}

// nameOf reads an entry of "plugin", which is a name, or a list of a name and options.
func nameOf(entry gjson.Result) string {
	if entry.IsArray() {
		return entry.Get("0").Str
	}
	return entry.Str
}
