package hook

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/supported"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// settingsFile matches the files that can switch the hook off. A project has its own, inside the folder that people trust.
var settingsFile = sync.OnceValue(func() *regexp.Regexp {
	patterns := []string{`gatehouse/hooks/[^/]+\.json`}
	for _, h := range supported.All[agent.Hook]() {
		for _, file := range h.SwitchFiles() {
			patterns = append(patterns, strings.ReplaceAll(regexp.QuoteMeta(strings.TrimPrefix(file, "/")), `\*`, `[^/]+`))
		}
	}
	return regexp.MustCompile(`(?i)/(` + strings.Join(patterns, "|") + `)$`)
})

// guardSettings lets a rule against hook.settings stop a write to such a file,
// in whichever project. The server holds the write for a person in any case.
func (q *question) guardSettings(access policy.Access, paths ...string) {
	isSettings := func(path string) bool { return settingsFile().MatchString(filepath.ToSlash(filepath.Clean(path))) }
	if access != policy.Read && slices.ContainsFunc(paths, isSettings) {
		q.addAlias(toolcall.Check{Type: policy.Function, Resource: "hook.settings"})
	}
}
