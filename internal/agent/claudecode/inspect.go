package claudecode

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

const (
	useManaged = "have an admin run `gatehouse connect claude-code --managed`"
	// macProfile is where a Mac's device management puts settings.
	macProfile = "/Library/Managed Preferences/com.anthropic.claudecode.plist"
)

func (Agent) Inspect(site agent.Site) []agent.Problem {
	return inspect(site, readLayers(site, managedFolder(runtime.GOOS)))
}

func inspect(site agent.Site, l layers) []agent.Problem {
	var problems []agent.Problem
	for _, file := range l.managed {
		if file.err != nil {
			problems = append(problems, agent.Problem{Text: fmt.Sprintf("The machine's settings cannot be read: %v.", file.err), Remedy: "Have an admin mend the file."})
		}
	}
	if path, off := deciding("disableAllHooks", l.policies()...); off.Type == gjson.True {
		problems = append(problems, agent.Problem{Text: "disableAllHooks is set in " + path + ", so no hook runs.", Remedy: "Have an admin take it out."})
	}
	if site.Managed {
		problems = append(problems, l.displaced()...)
	} else {
		problems = slices.Concat(problems, l.lockedOut(), l.disabled(), l.modes(), l.wrapped(), rejected(l.user))
	}
	return append(problems, l.rewriters(site)...)
}

// displaced finds a source of managed settings that comes before the machine's files, which Claude Code then skips.
func (l layers) displaced() (problems []agent.Problem) {
	const remedy = `Have an admin add the hook there, or set managedSourcesBehavior to "merge" there.`
	hasHook := slices.ContainsFunc(l.remote.Get(hooksPath+".#.hooks.#.command|@flatten").Array(), func(c gjson.Result) bool { return settings.IsHook(c.Str) })
	if len(l.remote.Map()) > 0 && !hasHook && l.remote.Get("managedSourcesBehavior").Str != "merge" {
		problems = append(problems, agent.Problem{Text: "Your organization's settings on claude.ai take the place of the machine's, which hold the hook.", Remedy: remedy})
	}
	if _, err := os.Stat(macProfile); err == nil {
		problems = append(problems, agent.Problem{Text: "The profile " + macProfile + " may take the place of the files that hold the hook.", Remedy: remedy, Warning: true})
	}
	return problems
}

// lockedOut finds the managed settings under which no user's hook runs. Claude Code takes a value of the wrong type for true.
func (l layers) lockedOut() (problems []agent.Problem) {
	locked := func(key, path string) {
		problems = append(problems, agent.Problem{Text: fmt.Sprintf("%s is set in %s, so your own hooks do not run.", key, path), Remedy: "To keep that setting, " + useManaged + "."})
	}
	if path, only := deciding("allowManagedHooksOnly", l.policies()...); only.Exists() && only.Type != gjson.False && only.Type != gjson.Null {
		locked("allowManagedHooksOnly", path)
	}
	for _, file := range l.policies() { // Lists add up, and any other value replaces what came before.
		strict := file.Get("strictPluginOnlyCustomization")
		if strict.Type == gjson.False {
			break
		}
		if strict.IsArray() && strict.Get(`#(=="hooks")`).Exists() || !strict.IsArray() && strict.Type != gjson.Null {
			locked("strictPluginOnlyCustomization", file.path)
			break
		}
	}
	return problems
}

// disabled follows disableAllHooks. Managed and local settings can set it back, but neither a user's nor a project's can undo the other.
func (l layers) disabled() (problems []agent.Problem) {
	files := []layer{l.user, l.project}
	if path, _ := deciding("disableAllHooks", l.policies()...); path != "" {
		return nil
	} else if path, _ := deciding("disableAllHooks", l.local...); path != "" {
		files = l.local
	}
	for _, file := range files {
		if file.Get("disableAllHooks").Type == gjson.True {
			problems = append(problems, agent.Problem{Text: "disableAllHooks is set in " + file.path + ", so the hook does not run.", Remedy: "Take it out, or " + useManaged + "."})
		}
	}
	return problems
}

// variable returns where a variable is set and its value. Settings win over the environment.
func variable(name string, among ...layer) (where, value string) {
	if path, value := deciding("env."+name, among...); path != "" {
		return path, value.String()
	}
	return "this shell", os.Getenv(name)
}

// modes finds the variables that start Claude Code with none of the user's hooks. A repository cannot set them.
func (l layers) modes() (problems []agent.Problem) {
	trusted := append(l.policies(), l.user, l.state)
	for _, mode := range []struct {
		variable, name string
		among          []layer
	}{{"CLAUDE_CODE_SIMPLE", "bare", trusted}, {"CLAUDE_CODE_SAFE_MODE", "safe", trusted}, {"CLAUDE_CODE_RESTRICTED", "restricted", nil}} {
		where, value := variable(mode.variable, mode.among...)
		if slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value))) {
			problems = append(problems, agent.Problem{
				Text:   fmt.Sprintf("%s is set in %s, and in %s mode your hooks do not run.", mode.variable, where, mode.name),
				Remedy: "Unset it, or " + useManaged + ".",
			})
		}
	}
	return problems
}

// wrapped finds a program that is run in the hook's place. The user's own is taken to pass the hook on, and a repository's is not.
func (l layers) wrapped() []agent.Problem {
	where, prefix := variable("CLAUDE_CODE_SHELL_PREFIX", slices.Concat(l.policies(), l.personal(), []layer{l.state})...)
	if prefix == "" {
		return nil
	}
	return []agent.Problem{{
		Text:    "CLAUDE_CODE_SHELL_PREFIX is set in " + where + ", so the hook runs only if that program passes it on.",
		Remedy:  "Unset it, or " + useManaged + ".",
		Warning: !slices.ContainsFunc(append(slices.Clip(l.local), l.project), func(file layer) bool { return file.path == where }),
	}}
}

// rewriters warns of the other hooks that can change a call after this one has judged it. It shows no command, which may hold a secret.
func (l layers) rewriters(site agent.Site) (problems []agent.Problem) {
	files := l.policies()
	if !site.Managed || len(l.lockedOut()) == 0 {
		files = append(files, l.personal()...)
	}
	warn := func(where string) {
		problems = append(problems, agent.Problem{
			Text:   "Another hook, in " + where + ", can rewrite a call after Gatehouse has judged it.",
			Remedy: "Make sure that it returns no updatedInput, or take it out.", Warning: true,
		})
	}
	for _, file := range files {
		if canRewrite(file.Result) {
			warn(file.path)
		}
	}
	plugins, _ := installedPlugins(filepath.Dir(site.File)) // What Claude Code cannot read, it does not load.
	for _, p := range plugins {
		if _, enabled := deciding("enabledPlugins."+gjson.Escape(p.id), files...); enabled.Bool() && slices.ContainsFunc(p.hookFiles(), canRewrite) {
			warn("the plugin " + p.id)
		}
	}
	return slices.Compact(problems)
}

// canRewrite reports whether settings or a plugin's file of hooks hold one that is given a call before it runs.
func canRewrite(file gjson.Result) bool {
	handlers := append(settings.OtherHooks(file.Get(hooksPath)), settings.OtherHooks(file.Get("hooks.PermissionRequest"))...)
	return len(file.Get("modules").Array()) > 0 || slices.ContainsFunc(handlers, func(handler gjson.Result) bool {
		kind := handler.Get("type").Str
		return kind != "prompt" && kind != "agent" // A model's verdict holds no input.
	})
}
