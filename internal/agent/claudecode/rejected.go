package claudecode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
)

// rejected finds the usual mistakes for which Claude Code ignores a whole file of settings, and the hook with it.
func rejected(file layer) (problems []agent.Problem) {
	wrong := func(key, form string) {
		problems = append(problems, agent.Problem{
			Text:   fmt.Sprintf("Claude Code ignores all of %s, since %s is not %s.", file.path, key, form),
			Remedy: "Mend it. `claude doctor` lists every such mistake.",
		})
	}
	for _, want := range []struct {
		form  string
		holds func(gjson.Result) bool
		keys  string
	}{
		{"true or false", gjson.Result.IsBool, "disableAllHooks includeCoAuthoredBy alwaysThinkingEnabled enableAllProjectMcpServers sandbox.enabled"},
		{"text", func(v gjson.Result) bool { return v.Type == gjson.String }, "model apiKeyHelper outputStyle"},
		{"a number", func(v gjson.Result) bool { return v.Type == gjson.Number }, "cleanupPeriodDays"},
		{"an object", gjson.Result.IsObject, "env permissions statusLine sandbox enabledPlugins"},
		{"a list", gjson.Result.IsArray, "permissions.allow permissions.ask permissions.deny permissions.additionalDirectories"},
	} {
		for key := range strings.FieldsSeq(want.keys) {
			if value := file.Get(key); value.Exists() && !want.holds(value) {
				wrong(key, want.form)
			}
		}
	}
	modes := []string{"acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan"}
	if mode := file.Get("permissions.defaultMode"); mode.Exists() && !slices.Contains(modes, mode.Str) {
		wrong("permissions.defaultMode", "one of "+strings.Join(modes, ", "))
	}
	for i, group := range file.Get(hooksPath).Array() {
		if !group.Get("hooks").IsArray() {
			wrong(fmt.Sprintf("%s.%d.hooks", hooksPath, i), "a list")
		}
	}
	return problems
}
