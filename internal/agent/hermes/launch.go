package hermes

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// hookTimeout is the longest that Hermes waits for a hook, in seconds.
const hookTimeout = 300

// MemoryTools are blocked in the hook when memory is off, since older versions ignore the settings under ACP.
var MemoryTools = []string{"memory", "session_search", "skill_manage"}

// Launch is what a hosted run pins. Its paths are as Hermes sees them.
type Launch struct {
	// URL is the server, and Token the run's.
	URL, Token string
	// Model is empty to use the profile's own provider.
	Model         string
	ContextWindow int
	Memory        bool
	// Gatehouse is the executable that serves as the hook, and OverlayDir the folder that holds Overlay.
	Gatehouse, OverlayDir string
}

// Env is the variables that turn the gate on, and those that would outrank the overlay's settings.
func (l Launch) Env() []string {
	env := []string{
		"HERMES_MANAGED_DIR=" + l.OverlayDir, "HERMES_ACCEPT_HOOKS=1", "HERMES_SAFE_MODE=0", "HERMES_YOLO_MODE=0",
		"GATEHOUSE_HOOK_URL=" + l.hookURL(), "GATEHOUSE_TOKEN=" + l.Token,
		"HERMES_DISABLE_LAZY_INSTALLS=1", "TIRITH_ENABLED=false",
	}
	if l.Model != "" {
		env = append(env, "CUSTOM_BASE_URL="+l.URL+"/v1")
	}
	return env
}

func (l Launch) hookURL() string { return l.URL + "/hook/hermes" }

// Overlay returns the files, by name, that override the profile's for this run.
func (l Launch) Overlay() (map[string]string, error) {
	var errs []error
	quote := func(word string) string {
		quoted, err := syntax.Quote(word, syntax.LangPOSIX)
		errs = append(errs, err)
		return quoted
	}
	// The hook takes nothing from Hermes's environment, and any failure of it blocks.
	hook := fmt.Sprintf("export GATEHOUSE_HOOK_URL=%s GATEHOUSE_TOKEN=%s\n%s hook hermes || exit 2\n", quote(l.hookURL()), quote(l.Token), quote(l.Gatehouse))
	command := "/usr/bin/env -i /bin/sh " + quote(filepath.Join(l.OverlayDir, "hook.sh"))

	// Go's quoted strings are YAML 1.1's too.
	config := fmt.Sprintf(`hooks_auto_accept: true
hooks:
  pre_tool_call:
    - {command: %q, timeout: %d, fail_closed: true}
plugins: {hook_callback_timeout: %d}
approvals: {mode: "manual", timeout: %[2]d}
command_allowlist: []
terminal: {backend: "local"}
security: {allow_lazy_installs: false, tirith_enabled: false}
`, command, hookTimeout, hookTimeout+10)
	if l.Model != "" {
		// Hermes merges tables, so every key that can lead to another model needs a value, and only a list empties a table.
		config += fmt.Sprintf(`model: {provider: "custom", default: %q, base_url: %q, api_mode: "chat_completions", key_env: "GATEHOUSE_TOKEN", api_key: %q, context_length: %d}
providers: []
custom_providers: []
fallback_providers: []
fallback_model: []
delegation: {provider: "", model: "", base_url: "", api_mode: ""}
`, l.Model, l.URL+"/v1", l.Token, max(l.ContextWindow, 64000))
	}
	if !l.Memory {
		config += `memory: {memory_enabled: false, user_profile_enabled: false, provider: ""}
auxiliary: {background_review: {enabled: false}}
curator: {enabled: false}
agent: {disabled_toolsets: ["memory", "session_search"]}
`
	}
	return map[string]string{configFile: config, envFile: strings.Join(l.Env(), "\n") + "\n", "hook.sh": hook}, errors.Join(errs...)
}

// A profile's .env overrides the process's environment, so a run leaves these out of it.
var (
	gateVariable    = regexp.MustCompile(`(?i)^HERMES_(HOME|MANAGED\w*|CONFIG\w*|ENV\w*|IGNORE\w*|\w*PLUGIN\w*)$`)
	processVariable = regexp.MustCompile(`(?i)^(HERMES_(SAFE_MODE|YOLO_MODE|ACCEPT_HOOKS)|GATEHOUSE_\w*|\w+_PROXY|(DY)?LD_\w*|PYTHON\w*|BASH_ENV|ENV|PATH|HOME)$`)
)

// RunEnv returns the home's .env without what could switch the gate off, and
// the names in it that the overlay cannot undo.
func (h Home) RunEnv() (text string, unsafe []string, err error) {
	variables, err := view(h, loadEnv)
	kept := variables.without(func(name string) bool { return gateVariable.MatchString(name) || processVariable.MatchString(name) })
	return string(kept), slices.DeleteFunc(variables.names(), func(name string) bool { return !gateVariable.MatchString(name) }), err
}

// CopyFrom makes the home a private copy of a profile, or brings that copy up
// to date. The sessions that the copy has gathered stay.
func (h Home) CopyFrom(ctx context.Context, profile string, withEnv bool) error {
	if err := h.CreateEmpty(); err != nil {
		return err
	}
	template := TemplateIn(profile)
	template.withoutEnv, template.disposable = !withEnv, true
	return h.Refresh(ctx, template)
}
