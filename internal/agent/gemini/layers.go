package gemini

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

const systemVariable = "GEMINI_CLI_SYSTEM_SETTINGS_PATH"

func systemSettings(system string) string {
	if system == "darwin" {
		return "/Library/Application Support/GeminiCli/" + settingsFile
	}
	return "/etc/gemini-cli/" + settingsFile
}

func systemFile() string { return cmp.Or(os.Getenv(systemVariable), systemSettings(runtime.GOOS)) }

// layer is one file of settings.
type layer struct {
	gjson.Result
	file string
	err  error
}

// layers are in rising rank.
type layers []layer

// readLayers returns the machine's defaults and the user's, the working folder's and the machine's settings.
func readLayers(userFile, cwd string) layers {
	system := systemFile()
	defaults := cmp.Or(os.Getenv("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"), filepath.Join(filepath.Dir(system), "system-defaults.json"))
	var all layers
	for _, file := range slices.Compact([]string{defaults, userFile, workspaceSettings(cwd), system}) {
		if (file == system || file == defaults) && notRootsAlone(file) != "" {
			continue
		}
		if content, err := settings.ReadJSON(file); err != nil || content.Exists() {
			all = append(all, layer{content, file, err})
		}
	}
	return all
}

func workspaceSettings(cwd string) string { return filepath.Join(cwd, ownFolder, settingsFile) }

// winner returns the value that counts at a path, and its file.
func (all layers) winner(path string) (gjson.Result, string) {
	for _, l := range slices.Backward(all) {
		if value := l.Get(path); value.Exists() {
			return value, l.file
		}
	}
	return gjson.Result{}, ""
}

// expanded is a value as text, with its variables filled in.
func expanded(value gjson.Result) string { return settings.Expand(value.String()) }

// extensionFolders are those of the user's extensions, switched on or not.
func extensionFolders(home string) (folders []string) {
	entries, _ := os.ReadDir(filepath.Join(home, "extensions")) // What cannot be read is not loaded either.
	for _, entry := range entries {
		folder := filepath.Join(home, "extensions", entry.Name())
		if installed, _ := settings.ReadJSON(filepath.Join(folder, ".gemini-extension-install.json")); installed.Get("type").Str == "link" {
			folder = installed.Get("source").Str
		}
		if info, err := os.Stat(folder); err == nil && info.IsDir() {
			folders = append(folders, folder)
		}
	}
	return folders
}

// isOff reports whether a setting that is on by default is given as anything but true.
func isOff(value gjson.Result) bool {
	return value.Exists() && !strings.EqualFold(expanded(value), "true")
}

// notRootsAlone returns the file, or the first folder above it, that someone other than root can change.
// Gemini CLI skips the machine's settings if there is one.
func notRootsAlone(file string) string {
	real, err := filepath.EvalSymlinks(file)
	if err != nil {
		return ""
	}
	for _, name := range []string{file, real} {
		for below := ""; name != below; below, name = name, filepath.Dir(name) {
			info, err := os.Stat(name)
			if err != nil {
				return name
			}
			if owner, ok := info.Sys().(*syscall.Stat_t); !ok || owner.Uid != 0 || info.Mode()&0o022 != 0 {
				return name
			}
		}
	}
	return ""
}
