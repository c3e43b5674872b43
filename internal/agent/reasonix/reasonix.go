// Package reasonix hosts Reasonix.
package reasonix

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

const keyName = "GATEHOUSE_TOKEN"

// thinkingDeepSeek leaves out deepseek-chat, which the protocol would switch to thinking,
// and the older and distilled models, whose hosts may refuse the fields that it adds.
var thinkingDeepSeek = lazy.Regexp(`(?i)deepseek-(reasoner|flash|pro\b|v3[.p-][2-9]\b|v[4-9])`)

var (
	// By default Reasonix asks about almost nothing, and "*" matches no tool.
	askedTools = []string{
		"Bash", "Edit", "web_fetch", "read_file", "view_image", "grep", "glob", "ls", "code_index",
		"move_file", "multi_edit", "notebook_edit", "delete_range", "delete_symbol",
	}
	deniedTools = []string{"install_source", "install_skill"}
	memoryTools = []string{"remember", "forget", "memory", "history", "list_sessions", "read_session"}

	// What in a home starts commands unasked. A final slash marks a folder.
	commandPaths = []string{"settings.json", "plugins/"}
	// What in a home reaches the model from one conversation to the next.
	memoryPaths = []string{"memory/", "REASONIX.md", "AGENTS.md", "CLAUDE.md"}
)

// Launch is what a hosted run pins. Its paths are as Reasonix sees them.
type Launch struct {
	Home string
	// URL is the server, and Token the run's.
	URL, Token    string
	Model         string
	ContextWindow int
	Memory        bool
	// WritableRoots are also the only folders under /tmp that its shell sees.
	WritableRoots []string
}

// Env is the variables that Reasonix needs beyond the usual ones.
func (l Launch) Env() []string {
	env := []string{"REASONIX_HOME=" + l.Home, "REASONIX_TELEMETRY=0"}
	if !l.Memory { // 0.x reads the first, and 1.x the second
		env = append(env, "REASONIX_MEMORY=off", "REASONIX_EXPERIMENT_NO_MEMORY=1")
	}
	return env
}

// Files returns the home's configuration, by name.
func (l Launch) Files() (map[string]string, error) {
	type table = map[string]any
	deny := append([]string{}, deniedTools...)
	if !l.Memory {
		deny = append(deny, memoryTools...)
	}
	provider := table{
		"name": "gatehouse", "kind": "openai", "base_url": l.URL + "/v1",
		"models": []string{l.Model}, "api_key_env": keyName, "context_window": l.ContextWindow,
	}
	if thinkingDeepSeek.MatchString(l.Model) { // It would know by the provider's host, which it does not see.
		provider["reasoning_protocol"] = "deepseek"
	}
	config, err := toml.Marshal(table{
		"config_version": 10, // it would try to migrate an older one
		"default_model":  "gatehouse/" + l.Model,
		"providers":      []table{provider},
		"permissions":    table{"mode": "ask", "ask": askedTools, "deny": deny},
		"sandbox":        table{"allow_write": append([]string{}, l.WritableRoots...)},
		"tools":          table{"mcp_call_timeout_seconds": 24 * 60 * 60}, // a built-in tool may wait for a person
		"lsp":            table{"enabled": false},                         // language servers start unasked
	})
	return map[string]string{"config.toml": string(config), ".env": keyName + "=" + l.Token + "\n"}, err
}

// native returns the executable behind npm's launcher, which saves a run from
// needing Node.js. Any other path is returned as it is.
func native(command string) string {
	if filepath.Base(command) != "reasonix.js" {
		return command
	}
	binary := filepath.Join("@reasonix", "cli-"+runtime.GOOS+"-"+strings.Replace(runtime.GOARCH, "amd64", "x64", 1), "bin", "reasonix")
	for _, modules := range []string{"../node_modules", "../.."} { // a global install, then a local one
		if path, err := filepath.EvalSymlinks(filepath.Join(filepath.Dir(command), modules, binary)); err == nil {
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				return path
			}
		}
	}
	return command
}
