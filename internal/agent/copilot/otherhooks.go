package copilot

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

// otherHooks warns of what else has a say in a call.
func otherHooks(folder, repository string) (warnings []agent.Problem) {
	warn := func(text string) {
		warnings = append(warnings, agent.Problem{Text: text, Remedy: "Take it out, unless you rely on it.", Warning: true})
	}
	for _, file := range slices.Concat(
		matches(filepath.Dir(policyFile), "*.json"),
		matches(folder, "hooks/*.json", "settings.json", "config.json",
			"installed-plugins/*/*/hooks.json", "installed-plugins/*/*/hooks/hooks.json", "installed-plugins/*/*/com.github.copilot/hooks/hooks.json"),
		matches(repository, append(repositorySettings(), ".github/hooks/*.json")...),
	) {
		hooks := lookAt(file).Get("hooks")
		if hasOther(hooks.Get(hookEvent)) || hasOther(hooks.Get(borrowedEvent)) {
			warn("Another hook, in " + file + ", can change a call after Gatehouse has judged it.")
		}
		if hasOther(hooks.Get("permissionRequest")) || hasOther(hooks.Get("PermissionRequest")) {
			warn("Copilot may prompt for what Gatehouse has allowed, since " + file + " has a permissionRequest hook.")
		}
	}
	for _, file := range append(matches(folder, "extensions/*/extension.*js"), matches(repository, ".github/extensions/*/extension.*js")...) {
		warn("The extension " + file + " can change a call after Gatehouse has judged it.")
	}
	return warnings
}

// matches takes no sign in the folder's own name for a wildcard.
func matches(folder string, patterns ...string) (files []string) {
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(folder), pattern) // The patterns are this program's own.
		for _, name := range names {
			files = append(files, filepath.Join(folder, name))
		}
	}
	return files
}

// hasOther takes a list of hooks, or of groups of them as Claude Code has.
func hasOther(list gjson.Result) bool {
	return slices.ContainsFunc(list.Array(), func(entry gjson.Result) bool {
		if group := entry.Get("hooks"); group.IsArray() {
			return hasOther(group)
		}
		return !settings.IsHook(commandOf(entry))
	})
}
