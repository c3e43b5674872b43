package codex

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

// Inspect reads files only. Requirements from a device profile or a ChatGPT workspace are out of its sight.
func (Agent) Inspect(site agent.Site) (problems []agent.Problem) {
	required := readLayer(filepath.Join(machineFolder, requirementsFile), "")
	layers := append(configLayers(site.File, site.Cwd), required)
	for _, l := range layers {
		if l.broken != nil {
			problems = append(problems, agent.Problem{Text: fmt.Sprintf("%s cannot be read: %v.", l.file, l.broken), Remedy: "Mend the file.", Warning: l.only != ""})
		}
	}
	if filepath.Base(site.File) != configFile && !site.Managed {
		problems = append(problems, agent.Problem{
			Text:   fmt.Sprintf("Codex reads %s only if --profile names it.", site.File),
			Remedy: "Connect " + configFile + " as well.", Warning: strings.HasSuffix(site.File, "."+configFile),
		})
	}
	problems = append(problems, unsafeValues(layers, hooksFeature, "so Codex runs no hook", "Take it out.", false)...)
	problems = append(problems, unsafeValues(layers, terminalSetting, "so Codex can type into a running program unchecked", "Set it to false.", true)...)
	searches := layers
	if _, isSafe := searchSetting(required.TOML); !isSafe && !site.Managed { // Whatever it allows, the user may choose "disabled".
		searches = layers[:len(layers)-1]
	}
	problems = append(problems, unsafeValues(searches, searchSetting, "so some models can search the web unchecked", `Allow only "disabled".`, true)...)
	if required.Get("allow_managed_hooks_only") != true {
		return append(problems, otherHooks(layers)...)
	}
	if !site.Managed {
		problems = append(problems, agent.Problem{
			Text:   required.file + " sets allow_managed_hooks_only, so Codex skips your hooks.",
			Remedy: "Have an admin run `gatehouse connect codex --managed`.",
		})
	}
	return append(problems, otherHooks([]layer{required})...)
}

// A setting gives its name in a file, which is empty if the file lacks it, and whether its value there is safe.
type setting func(*settings.TOML) (name string, isSafe bool)

// unsafeValues reports the value that wins, and warns of those that could override it.
func unsafeValues(layers []layer, read setting, effect, remedy string, isWarning bool) (problems []agent.Problem) {
	for _, l := range slices.Backward(layers) {
		name, isSafe := read(l.TOML)
		if name != "" && !isSafe {
			text := strings.TrimSpace(fmt.Sprintf("%s sets %s, %s %s", l.file, name, effect, l.only))
			problems = append(problems, agent.Problem{Text: text + ".", Remedy: remedy, Warning: isWarning || l.only != ""})
		}
		if name != "" && l.only == "" {
			break
		}
	}
	return problems
}

// feature looks under each name that Codex takes for one.
func feature(f *settings.TOML, names ...string) (name string, on bool) {
	for _, table := range []string{"features", "feature_requirements"} {
		for _, name := range names {
			if on, isSet := f.Get(table, name).(bool); isSet {
				return table + "." + name, on
			}
		}
	}
	return "", false
}

func hooksFeature(f *settings.TOML) (string, bool) { return feature(f, "hooks", "codex_hooks") }

func terminalSetting(f *settings.TOML) (string, bool) {
	name, on := feature(f, "unified_exec_tty")
	return name, !on
}

func searchSetting(f *settings.TOML) (string, bool) {
	if modes, isSet := f.Get("allowed_web_search_modes").([]any); isSet {
		return "allowed_web_search_modes", !slices.ContainsFunc(modes, func(mode any) bool { return mode != "disabled" })
	}
	if mode := f.Get("web_search"); mode != nil {
		return "web_search", mode == "disabled"
	}
	return "", false
}

// otherHooks warns of those that run beside Gatehouse's, since Codex takes their updatedInput without a new check.
func otherHooks(layers []layer) (problems []agent.Problem) {
	sources := map[string]bool{}
	for _, l := range layers {
		if _, others := handlers(callEvent, groups(l.TOML, callEvent)); len(others) > 0 {
			sources[l.file] = true
		}
		states, _ := l.Get("hooks", "state").(map[string]any)
		for key := range states {
			source, _, isForCalls := strings.Cut(key, ":"+labels[callEvent]+":")
			if isForCalls && !filepath.IsAbs(source) && l.Get("hooks", "state", key, "enabled") != false {
				sources["The plugin "+source] = true
			}
		}
		if filepath.Base(l.file) != configFile {
			continue
		}
		file := filepath.Join(filepath.Dir(l.file), "hooks.json")
		text, _ := os.ReadFile(file) // Codex runs nothing from one that it cannot read.
		list, _ := gjson.GetBytes(text, "hooks."+callEvent).Value().([]any)
		ours, others := handlers(callEvent, list)
		if len(others) > 0 {
			sources[file] = true
		}
		if len(ours) > 0 {
			problems = append(problems, agent.Problem{Text: file + " holds the hook too, so it may ask twice.", Remedy: "Take it out there.", Warning: true})
		}
	}
	for _, source := range slices.Sorted(maps.Keys(sources)) {
		problems = append(problems, agent.Problem{
			Text:   source + " has another " + callEvent + " hook, which can rewrite a call after Gatehouse has judged it.",
			Remedy: "Keep it only if you trust it.", Warning: true,
		})
	}
	return problems
}
