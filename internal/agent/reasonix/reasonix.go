// Package reasonix knows how Reasonix is installed and configured.
package reasonix

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const keyName = "GATEHOUSE_TOKEN"

var (
	// Options are the session's settings. The preset above this one skips ask rules.
	Options = map[string]string{"tool_approval": "workspace-write"}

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

// Hidden lists what in the home must look empty to this run.
func (l Launch) Hidden() []string {
	if l.Memory {
		return commandPaths
	}
	return append(memoryPaths[:len(memoryPaths):len(memoryPaths)], commandPaths...)
}

// Files returns the home's configuration, by name.
func (l Launch) Files() (map[string]string, error) {
	type table = map[string]any
	deny := append([]string{}, deniedTools...)
	if !l.Memory {
		deny = append(deny, memoryTools...)
	}
	config, err := toml.Marshal(table{
		"config_version": 10, // it would try to migrate an older one
		"default_model":  "gatehouse/" + l.Model,
		"providers": []table{{
			"name": "gatehouse", "kind": "openai", "base_url": l.URL + "/v1",
			"models": []string{l.Model}, "api_key_env": keyName, "context_window": l.ContextWindow,
		}},
		"permissions": table{"mode": "ask", "ask": askedTools, "deny": deny},
		"sandbox":     table{"allow_write": append([]string{}, l.WritableRoots...)},
		"tools":       table{"mcp_call_timeout_seconds": 24 * 60 * 60}, // a built-in tool may wait for a person
		"lsp":         table{"enabled": false},                         // language servers start unasked
	})
	return map[string]string{"config.toml": string(config), ".env": keyName + "=" + l.Token + "\n"}, err
}

// Native returns the executable behind npm's launcher, which saves a run from
// needing Node.js. Any other path is returned as it is.
func Native(command string) string {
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

// IsQuestion reports whether a permission request is really a question for the user.
func IsQuestion(toolCallID string) bool { return strings.HasPrefix(toolCallID, "ask-") }

// Kind corrects the ACP kind of the tools that Reasonix calls "other". A title starts with the tool's name.
func Kind(title, kind string) string {
	switch name, _, _ := strings.Cut(title, " "); name {
	case "web_fetch":
		return "fetch"
	case "code_index":
		return "search"
	}
	return kind
}

// Usage reads the turn's token counts from one of Reasonix's own notifications.
func Usage(method string, params json.RawMessage) (input, output int64, ok bool) {
	var update struct {
		Status struct {
			Usage struct {
				Turn struct{ PromptTokens, CompletionTokens int64 }
			}
		}
	}
	if method != "_reasonix.io/session/status_update" || json.Unmarshal(params, &update) != nil {
		return 0, 0, false
	}
	turn := update.Status.Usage.Turn
	return turn.PromptTokens, turn.CompletionTokens, turn.PromptTokens > 0
}
