package hermes

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/yamledit"
)

const activeProfileFile = "active_profile"

// layers are the folders whose settings count for a profile. The machine's comes first, and wins key by key.
type layers []string

func layersOf(profile string) layers {
	return layers{cmp.Or(strings.TrimSpace(os.Getenv("HERMES_MANAGED_DIR")), "/etc/hermes"), profile}
}

// setting returns a value and its file. Hermes skips a file that it cannot read.
func (l layers) setting(path ...string) (*yaml.Node, string) {
	for _, folder := range l {
		file := filepath.Join(folder, configFile)
		text, _ := os.ReadFile(file)
		if doc, err := yamledit.Parse(text); err == nil && doc.Get(path...) != nil {
			return doc.Get(path...), file
		}
	}
	return &yaml.Node{}, ""
}

// isOn reports whether a variable is true, and where it is set. A .env file wins over the environment.
func (l layers) isOn(name string) (on bool, where string) {
	for _, folder := range l {
		file := filepath.Join(folder, envFile)
		data, _ := os.ReadFile(file)
		text, _ := parseEnv(data)
		for _, match := range slices.Backward(envAssignment.FindAllStringSubmatch(string(text), -1)) {
			if match[1] == name {
				_, value, _ := strings.Cut(match[0], "=")
				value, _, _ = strings.Cut(value, " #")
				return isTrue(value), file
			}
		}
	}
	return isTrue(os.Getenv(name)), "the environment"
}

func (l layers) profile() string { return l[len(l)-1] }

func (l layers) hasPlugin() bool {
	_, err := os.Stat(filepath.Join(l.profile(), gatePluginCode))
	enabled, _ := l.setting(enabledPlugins...)
	disabled, _ := l.setting(disabledPlugins...)
	return err == nil && slices.ContainsFunc(itemsOf(enabled), isGatePlugin) && !slices.ContainsFunc(itemsOf(disabled), isGatePlugin)
}

func isTrue(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.Trim(value, " \t\r\n\"'")))
}

func (Agent) Inspect(site agent.Site) []agent.Problem {
	profile := filepath.Dir(site.File)
	problems := slices.Concat(layersOf(profile).switches(site.Cwd), layersOf(profile).weaknesses(), otherProfiles(profile))
	if filepath.Base(site.File) != configFile {
		problems = append(problems, agent.Problem{Text: "Hermes reads no settings file but " + configFile + ".", Remedy: "Connect that file instead."})
	}
	return problems
}

// switches finds what keeps Hermes from loading the plugin, or from showing it the calls.
func (l layers) switches(cwd string) (problems []agent.Problem) {
	add := func(text, remedy string) { problems = append(problems, agent.Problem{Text: text, Remedy: remedy}) }
	if on, where := l.isOn("HERMES_SAFE_MODE"); on {
		add("HERMES_SAFE_MODE is set in "+where+", so Hermes loads no plugin.", "Remove it.")
	}
	if list, file := l.setting(disabledPlugins...); slices.ContainsFunc(itemsOf(list), isGatePlugin) {
		add("plugins.disabled in "+file+" lists the plugin "+gatePlugin+".", "Take it off that list.")
	}
	if list, file := l.setting(enabledPlugins...); !slices.ContainsFunc(itemsOf(list), isGatePlugin) {
		add("plugins.enabled in "+cmp.Or(file, configFile)+" leaves out the plugin "+gatePlugin+".", "Add it to that list.")
	}
	if on, where := l.isOn("HERMES_ENABLE_PROJECT_PLUGINS"); on {
		local := filepath.Join(cwd, ".hermes", gatePluginFolder)
		_, missing := os.Stat(local)
		problems = append(problems, agent.Problem{
			Text:   "HERMES_ENABLE_PROJECT_PLUGINS is set in " + where + ", so a repository's own plugin can take the place of Gatehouse's.",
			Remedy: "Remove it.", Warning: missing != nil || local == filepath.Join(l.profile(), gatePluginFolder),
		})
	}
	if runtime, file := l.setting("model", "openai_runtime"); strings.EqualFold(strings.TrimSpace(runtime.Value), "codex_app_server") {
		add("model.openai_runtime in "+file+" hands each turn to Codex, whose tools do not pass this hook.", "Set it to auto.")
	}
	return problems
}

// weaknesses finds what acts beside a hook that runs.
func (l layers) weaknesses() (problems []agent.Problem) {
	warn := func(text, remedy string) {
		problems = append(problems, agent.Problem{Text: text, Remedy: remedy, Warning: true})
	}
	if inline, file := l.setting("skills", "inline_shell"); isTrue(inline.Value) {
		warn("skills.inline_shell in "+file+" runs a skill's inline commands unchecked when it loads.", "Set it to false.")
	}
	if backend, file := l.setting("terminal", "backend"); backend.Value != "" && backend.Value != "local" {
		warn(fmt.Sprintf("terminal.backend in %s is %s, and Gatehouse sees only this machine's links and secret files.", file, backend.Value),
			"Write rules for the paths that it has there.")
	}
	if hooks, file := l.setting(hooksPath...); len(itemsOf(hooks)) > 0 {
		warn("hooks.pre_tool_call in "+file+" has another hook, and after Hermes 0.19 one can rewrite a call that Gatehouse has judged.", "Remove it unless you trust it.")
	}
	enabled, _ := l.setting(enabledPlugins...)
	for _, plugin := range itemsOf(enabled) {
		code, _ := os.ReadFile(filepath.Join(l.profile(), "plugins", plugin.Value, "__init__.py"))
		if !isGatePlugin(plugin) && (strings.Contains(string(code), hookEvent) || strings.Contains(string(code), "register_middleware")) {
			warn("The plugin "+plugin.Value+" also handles tool calls, and can rewrite one or overrule Gatehouse.", "Disable it unless you trust it.")
		}
	}
	return problems
}

// otherProfiles finds the profiles that have no hook. Each has its own settings and plugins.
func otherProfiles(profile string) (problems []agent.Problem) {
	root, active := profile, ""
	if parent := filepath.Dir(profile); filepath.Base(parent) == "profiles" {
		root = filepath.Dir(parent)
	} else if name, err := os.ReadFile(filepath.Join(root, activeProfileFile)); err == nil {
		active = filepath.Join(root, "profiles", strings.ToLower(strings.TrimSpace(string(name))))
	}
	entries, _ := os.ReadDir(filepath.Join(root, "profiles"))
	for _, entry := range entries {
		other := filepath.Join(root, "profiles", entry.Name())
		if info, err := os.Stat(other); err != nil || !info.IsDir() || other == profile || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if !layersOf(other).hasPlugin() {
			text := "The profile " + entry.Name() + " has no hook."
			if other == active {
				text = "Hermes starts in the profile " + entry.Name() + ", which has no hook."
			}
			remedy := "Run `gatehouse connect hermes --settings " + filepath.Join(other, configFile) + "`."
			problems = append(problems, agent.Problem{Text: text, Remedy: remedy, Warning: other != active})
		}
	}
	return problems
}
