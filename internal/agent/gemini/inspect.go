package gemini

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/internal/safefs"
)

// Inspect counts the working folder's settings unless it is distrusted, since one key press trusts it.
func (Agent) Inspect(site agent.Site) []agent.Problem {
	all := readLayers(site.File, site.Cwd)
	outside := slices.DeleteFunc(slices.Clone(all), func(l layer) bool { return l.file == workspaceSettings(site.Cwd) && l.file != site.File })
	distrusted := distrust(site, outside)
	if distrusted != "" {
		all = outside
	}
	return slices.Concat(switches(all), copies(site, all, distrusted), surroundings(site, all), planFolder(site, all), otherHooks(site, all))
}

func switches(all layers) (problems []agent.Problem) {
	if enabled, file := all.winner(hooksEnabled); isOff(enabled) {
		problems = agent.Stop("Take that setting out.", "%s in %s switches all hooks off.", hooksEnabled, file)
	}
	for _, l := range all {
		if l.err != nil {
			problems = append(problems, agent.Stop("Mend the file.", "Settings cannot be read: %v.", l.err)...)
		}
		if slices.ContainsFunc(l.Get("hooksConfig.disabled").Array(), func(name gjson.Result) bool { return expanded(name) == hookName }) {
			problems = append(problems, agent.Stop(`Take "gatehouse" off that list.`, "hooksConfig.disabled in %s switches the hook off.", l.file)...)
		}
		// Of hooks with one name and command, only the first runs.
		if slices.ContainsFunc(l.Get(hooksPath+".#.hooks|@flatten").Array(), func(handler gjson.Result) bool {
			return expanded(handler.Get("name")) == hookName && handler.Get("timeout").Int() != longestWait
		}) {
			problems = append(problems, agent.Stop("Take that copy out.", "%s has a copy of the hook with another timeout, after which a call goes ahead.", l.file)...)
		}
	}
	return problems
}

// copies sees to it that the hook in the settings or the one in the extension is loaded.
func copies(site agent.Site, all layers, distrusted string) []agent.Problem {
	if problems := managedCopy(); site.Managed && problems != nil {
		return problems
	}
	off := extensionOff(site, all)
	if off == nil {
		return nil
	}
	if distrusted != "" {
		return agent.Stop(off.Remedy, "%s, and by %s this folder is not trusted, so no hook runs here.", off.Text, distrusted)
	}
	if hooks, file := all.winner("hooks"); hooks.Exists() && !hooks.IsObject() {
		return agent.Stop(off.Remedy, "%s, and %s discards the hooks of other settings.", off.Text, file)
	}
	return agent.Warn(off.Remedy, "%s, so no hook runs in a folder that is not trusted.", off.Text)
}

func managedCopy() []agent.Problem {
	file := systemSettings(runtime.GOOS)
	if other := os.Getenv(systemVariable); other != "" && filepath.Clean(other) != file {
		return agent.Stop("Unset it.", "%s puts another file in the place of %s.", systemVariable, file)
	}
	if loose := notRootsAlone(file); loose != "" {
		return agent.Stop("Give it to root, and let nobody else write it.", "%s is skipped, since others than root can change %s.", file, loose)
	}
	return nil
}

func surroundings(site agent.Site, all layers) (problems []agent.Problem) {
	if _, err := exec.LookPath("bash"); err != nil {
		problems = agent.Stop("Put bash on the PATH.", "There is no bash to run the hook, so every call goes ahead.")
	}
	// macOS has a sandbox that needs no container, and keeps the hook.
	sandbox, source := sandboxOf(site, all)
	if isSeatbelt := sandbox == "sandbox-exec" || runtime.GOOS == "darwin" && (sandbox == "true" || sandbox == "1"); !isSeatbelt &&
		!slices.Contains([]string{"", "false", "0"}, sandbox) {
		problems = append(problems, agent.Stop("Switch that off.", "%s starts it in a container, where it has no hooks.", source)...)
	}
	return problems
}

var sandboxLine = lazy.Regexp(`(?m)^\x{feff}?\s*(?:export\s+)?GEMINI_SANDBOX\s*[=:][ \t]*["']?([\w-]*)`)

func sandboxOf(site agent.Site, all layers) (sandbox, source string) {
	sandbox, isSet := os.LookupEnv("GEMINI_SANDBOX")
	source = "GEMINI_SANDBOX"
	if file, text := envFile(site); !isSet {
		for _, line := range sandboxLine.FindAllStringSubmatch(text, -1) {
			sandbox, source = line[1], "GEMINI_SANDBOX in "+file
		}
	}
	if sandbox = strings.ToLower(strings.TrimSpace(sandbox)); sandbox != "" {
		return sandbox, source
	}
	setting, file := all.winner("tools.sandbox")
	if !setting.IsObject() {
		return expanded(setting), "tools.sandbox in " + file
	}
	if enabled, file := all.winner("tools.sandbox.enabled"); enabled.Bool() {
		command, _ := all.winner("tools.sandbox.command")
		return cmp.Or(expanded(command), "true"), "tools.sandbox in " + file
	}
	return "", ""
}

// envFile returns the one file that Gemini CLI takes variables from: the nearest.
func envFile(site agent.Site) (file, text string) {
	for _, folder := range append(machine.Upwards(site.Cwd, ""), filepath.Dir(filepath.Dir(site.File))) {
		for _, file := range []string{filepath.Join(folder, ownFolder, ".env"), filepath.Join(folder, ".env")} {
			if text, err := os.ReadFile(file); err == nil {
				return file, string(text)
			}
		}
	}
	return "", ""
}

// planFolder matters because Gemini CLI skips its hooks while that folder is outside the project.
// It puts that right only as it starts, and only if planning is on.
func planFolder(site agent.Site, all layers) []agent.Problem {
	const setting, remedy = "general.plan.directory", "Take that setting out."
	folder, file := all.winner(setting)
	if expanded(folder) == "" {
		return nil
	}
	plans, _ := machine.RealPath(resolve(site.Cwd, expanded(folder)))
	project, _ := machine.RealPath(site.Cwd)
	if enabled, _ := all.winner("general.plan.enabled"); isOff(enabled) && !safefs.Inside(plans, project) {
		return agent.Stop(remedy, "%s in %s is outside the project, which stops all hooks.", setting, file)
	}
	return agent.Warn(remedy, "If %s in %s is made a link out of the project, all hooks stop.", setting, file)
}

func otherHooks(site agent.Site, all layers) (problems []agent.Problem) {
	for _, folder := range extensionFolders(filepath.Dir(site.File)) {
		file := filepath.Join(folder, "hooks", "hooks.json")
		content, _ := settings.ReadJSON(file)
		all = append(slices.Clip(all), layer{Result: content, file: file})
	}
	for _, l := range all {
		if len(settings.OtherHooks(l.Get(hooksPath))) > 0 {
			problems = append(problems, agent.Warn("Keep it only if you trust it.", "Another %s hook in %s can rewrite a call after it has been checked.", hookEvent, l.file)...)
		}
	}
	return problems
}
