package opencode

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

// managedVariable names a folder that opencode reads in place of the machine's.
const managedVariable = "OPENCODE_TEST_MANAGED_CONFIG_DIR"

// codeFolders, in a folder of settings, hold what opencode loads into its own process.
var codeFolders = []string{"plugin", "plugins", "tool", "tools"}

func (a Agent) Inspect(site agent.Site) (problems []agent.Problem) {
	if os.Getenv("OPENCODE_PURE") != "" {
		problems = append(problems, agent.Problem{Text: "OPENCODE_PURE is for skipping plugins, so opencode will not start.", Remedy: "Unset it."})
	}
	files, folders := a.sources(site.Cwd)
	if site.Managed && os.Getenv(managedVariable) != "" {
		problems = append(problems, agent.Problem{Text: managedVariable + " hides the machine's settings.", Remedy: "Unset it."})
	}
	if !site.Managed && !slices.ContainsFunc(files, func(file string) bool { return isSameFile(file, site.File) }) {
		problems = append(problems, agent.Problem{
			Text: "opencode does not read " + site.File + " when it starts here.", Remedy: "Name it in OPENCODE_CONFIG, or connect without --settings.",
		})
	}
	others := listedPlugins(gjson.Parse(os.Getenv("OPENCODE_CONFIG_CONTENT")))
	for _, file := range files {
		config, err := settings.ReadJSON(file)
		if err != nil { // It may be valid once opencode has filled in its variables.
			problems = append(problems, agent.Problem{Text: err.Error() + ".", Remedy: "Mend it, or see for yourself which plugins it names.", Warning: true})
		}
		others = append(others, listedPlugins(config)...)
	}
	if others = append(others, codeIn(folders)...); len(others) > 0 {
		problems = append(problems, agent.Problem{
			Text:    "Other code runs inside opencode, unchecked, and can rewrite a call: " + strings.Join(slices.Compact(slices.Sorted(slices.Values(others))), ", ") + ".",
			Remedy:  "Keep only what you trust. A call that is rewritten after its check fails.",
			Warning: true,
		})
	}
	return problems
}

// sources returns the settings files that opencode reads when it starts in cwd, and the folders where it looks for code.
func (a Agent) sources(cwd string) (files, folders []string) {
	global, _ := a.Terms().Folder() // Without a home, the others are all there is.
	home, _ := os.UserHomeDir()
	folders = []string{global, filepath.Join(home, ".opencode"), os.Getenv("OPENCODE_CONFIG_DIR")}
	holders := []string{managedFolder(runtime.GOOS)}
	if off := strings.ToLower(os.Getenv("OPENCODE_DISABLE_PROJECT_CONFIG")); cwd != "" && off != "1" && off != "true" {
		top, inRepository := machine.RepositoryOf(cwd)
		if !inRepository {
			top = ""
		}
		for _, folder := range machine.Upwards(cwd, top) {
			holders, folders = append(holders, folder), append(folders, filepath.Join(folder, ".opencode"))
		}
	}
	folders = slices.DeleteFunc(folders, func(folder string) bool { return folder == "" })
	files = []string{filepath.Join(global, "config.json"), os.Getenv("OPENCODE_CONFIG")}
	for _, folder := range append(holders, folders...) {
		files = append(files, filepath.Join(folder, settingsFile), filepath.Join(folder, settingsFile+"c"))
	}
	return slices.Compact(slices.Sorted(slices.Values(files))), folders
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return a == b || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func listedPlugins(config gjson.Result) (names []string) {
	for _, entry := range config.Get("plugin").Array() {
		if name := nameOf(entry); name != "./"+pluginFile {
			names = append(names, withoutCredentials(name))
		}
	}
	return names
}

// withoutCredentials shortens a plugin's address, which may hold a token, to its last name.
func withoutCredentials(name string) string {
	if !strings.Contains(name, "://") {
		return name
	}
	name, _, _ = strings.Cut(name, "?")
	return name[strings.LastIndexAny(name, "/@")+1:]
}

func codeIn(folders []string) (files []string) {
	for _, folder := range folders {
		for _, code := range codeFolders {
			entries, _ := os.ReadDir(filepath.Join(folder, code)) // Most are not there.
			for _, entry := range entries {
				file := filepath.Join(folder, code, entry.Name())
				if slices.Contains([]string{".js", ".ts"}, filepath.Ext(file)) && !isOwnPlugin(file) {
					files = append(files, file)
				}
			}
		}
	}
	return files
}

// isOwnPlugin goes by the text, since a repository can give its own plugin the same name.
func isOwnPlugin(file string) bool {
	text, _ := os.ReadFile(file) // One that cannot be read is reported.
	before, after, _ := strings.Cut(plugin, commandMark)
	command, starts := strings.CutPrefix(string(text), before)
	command, ends := strings.CutSuffix(command, after)
	return starts && ends && gjson.Valid(command) && settings.IsHook(gjson.Parse(command).Str)
}
