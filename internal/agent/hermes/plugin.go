package hermes

import (
	_ "embed"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

// The hook is run by a plugin. Hermes's shell hooks go ahead when they fail, and its TUI and dashboard do not run them.
const (
	gatePlugin       = "gatehouse"
	gatePluginFolder = "plugins/" + gatePlugin
	gatePluginCode   = gatePluginFolder + "/__init__.py"
	gateManifest     = "name: " + gatePlugin + "\nkind: standalone\ndescription: Asks Gatehouse before each tool call.\nprovides_hooks: [" + hookEvent + ", post_tool_call]\n"
)

var (
	//go:embed plugin/gate.py
	gateSource string
	//go:embed plugin/describe.py
	describeSource string
)

// pluginFiles writes the plugin into a profile's folder.
func pluginFiles(folder string) []settings.Edit {
	code := settings.OwnFile(filepath.Join(folder, gatePluginCode), func(command string) string { // JSON's strings are Python's too.
		return strings.NewReplacer(`"{command}"`, settings.Quote(command), `"{timeout}"`, strconv.Itoa(hookTimeout)).Replace(gateSource)
	})
	code.Litter = filepath.Join(folder, gatePluginFolder, "__pycache__")
	return []settings.Edit{
		settings.OwnFile(filepath.Join(folder, gatePluginFolder, "describe.py"), func(string) string { return describeSource }),
		code,
		settings.OwnFile(filepath.Join(folder, gatePluginFolder, "plugin.yaml"), func(string) string { return gateManifest }),
	}
}
