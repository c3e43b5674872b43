package copilot

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
)

// mayRefuse reports whether the user has asked Copilot itself to guard such a call. An allow would lift that guard along with the prompt.
func (a Agent) mayRefuse(c agent.Call) bool {
	return gjson.GetBytes(c.Input, "requestSandboxBypass").Bool() || hasDenyFlag() || mayFetch(c) && a.deniesAddresses(c.Cwd)
}

// hasDenyFlag looks for --deny-tool and --deny-url.
func hasDenyFlag() bool {
	return slices.ContainsFunc(machine.Above(), func(p machine.Process) bool {
		return slices.ContainsFunc(p.Args, func(arg string) bool { return strings.HasPrefix(arg, "--deny-") })
	})
}

func mayFetch(c agent.Call) bool {
	line := gjson.GetBytes(c.Input, "command").Str
	return c.Tool == "web_fetch" || slices.ContainsFunc([]string{"://", "curl", "wget"}, func(sign string) bool { return strings.Contains(line, sign) })
}

func (a Agent) deniesAddresses(cwd string) bool {
	folder, _ := a.Terms().Folder() // Without one, the user has no settings.
	repository, _ := machine.RepositoryOf(cwd)
	files := []string{filepath.Join(folder, "settings.json")}
	for _, name := range repositorySettings() {
		files = append(files, filepath.Join(repository, name))
	}
	return slices.ContainsFunc(files, func(file string) bool { return len(lookAt(file).Get("deniedUrls").Array()) > 0 })
}
