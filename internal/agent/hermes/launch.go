package hermes

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/sandbox"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// launch is what a hosted run pins. Its paths are as Hermes sees them.
type launch struct {
	*agent.Stage
	// gatehouse is the executable that serves as the hook, and overlayDir the folder that holds the overlay.
	gatehouse, overlayDir string
}

func prepare(s *agent.Stage) error {
	env, unsafe, err := Home{Store: filepath.Dir(s.HomeDir), Path: filepath.Base(s.HomeDir)}.runEnv()
	if err != nil {
		return fmt.Errorf("read the profile's .env: %w", err)
	}
	if !s.Box.Confined() && len(unsafe) > 0 {
		return fault.Conflict.New("The profile's .env sets %s, which could turn its checks off. Remove that.", strings.Join(unsafe, ", "))
	}
	s.Mask(envFile, env)
	s.Hide("plugins/", "hooks/", ".op.env") // code and variables that Hermes would load
	if !s.Spec.Memory {
		s.Hide("memories/")
	}
	s.Protect(configFile)
	s.Protect(soulFile)

	overlay := filepath.Join(s.Dir, "overlay")
	s.Note(os.Mkdir(overlay, 0o700))
	l := launch{Stage: s, overlayDir: s.Box.ReadOnly(overlay, sandbox.Dir+"/overlay")}
	if l.gatehouse, err = s.Box.Self(); err != nil {
		return fmt.Errorf("find the hook's program: %w", err)
	}
	files, err := l.overlay()
	for name, content := range files {
		s.Note(os.WriteFile(filepath.Join(overlay, name), []byte(content), 0o600))
	}
	s.SetEnv(append(l.env(), "HERMES_HOME="+s.HomePath)...)
	s.Args = append(s.Args, "acp")
	return err
}

// env is the variables that turn the gate on, and those that would outrank the overlay's settings.
func (l launch) env() []string {
	env := []string{
		"HERMES_MANAGED_DIR=" + l.overlayDir, "HERMES_ACCEPT_HOOKS=1", "HERMES_SAFE_MODE=0", "HERMES_YOLO_MODE=0",
		"GATEHOUSE_HOOK_URL=" + l.hookURL(), "GATEHOUSE_TOKEN=" + l.Spec.Token,
		"HERMES_DISABLE_LAZY_INSTALLS=1", "TIRITH_ENABLED=false",
	}
	if l.Config.Model != "" { // Otherwise it uses the profile's own provider.
		env = append(env, "CUSTOM_BASE_URL="+l.URL()+"/v1")
	}
	return env
}

func (l launch) hookURL() string { return l.URL() + "/hook/hermes" }

// overlay returns the files, by name, that override the profile's for this run.
func (l launch) overlay() (map[string]string, error) {
	var errs []error
	quote := func(word string) string {
		quoted, err := syntax.Quote(word, syntax.LangPOSIX)
		errs = append(errs, err)
		return quoted
	}
	// The hook takes nothing from Hermes's environment, and any failure of it blocks.
	hook := fmt.Sprintf("export GATEHOUSE_HOOK_URL=%s GATEHOUSE_TOKEN=%s\n%s hook hermes || exit 2\n", quote(l.hookURL()), quote(l.Spec.Token), quote(l.gatehouse))
	command := "/usr/bin/env -i /bin/sh " + quote(filepath.Join(l.overlayDir, "hook.sh"))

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
	if l.Config.Model != "" {
		// Hermes merges tables, so every key that can lead to another model needs a value, and only a list empties a table.
		config += fmt.Sprintf(`model: {provider: "custom", default: %q, base_url: %q, api_mode: "chat_completions", key_env: "GATEHOUSE_TOKEN", api_key: %q, context_length: %d}
providers: []
custom_providers: []
fallback_providers: []
fallback_model: []
delegation: {provider: "", model: "", base_url: "", api_mode: ""}
`, l.Config.Model, l.URL()+"/v1", l.Spec.Token, max(l.Config.ContextWindow, 64000))
	}
	if !l.Spec.Memory {
		config += `memory: {memory_enabled: false, user_profile_enabled: false, provider: ""}
auxiliary: {background_review: {enabled: false}}
curator: {enabled: false}
agent: {disabled_toolsets: ["memory", "session_search"]}
`
	}
	return map[string]string{configFile: config, envFile: strings.Join(l.env(), "\n") + "\n", "hook.sh": hook}, errors.Join(errs...)
}

// A profile's .env overrides the process's environment, so a run leaves these out of it.
var (
	gateVariable    = regexp.MustCompile(`(?i)^HERMES_(HOME|MANAGED\w*|CONFIG\w*|ENV\w*|IGNORE\w*|\w*PLUGIN\w*)$`)
	processVariable = regexp.MustCompile(`(?i)^(HERMES_(SAFE_MODE|YOLO_MODE|ACCEPT_HOOKS)|GATEHOUSE_\w*|\w+_PROXY|(DY)?LD_\w*|PYTHON\w*|BASH_ENV|ENV|PATH|HOME)$`)
)

// runEnv returns the home's .env without what could switch the gate off, and
// the names in it that the overlay cannot undo.
func (h Home) runEnv() (text string, unsafe []string, err error) {
	variables, err := view(h, loadEnv)
	kept := variables.without(func(name string) bool { return gateVariable.MatchString(name) || processVariable.MatchString(name) })
	return string(kept), slices.DeleteFunc(variables.names(), func(name string) bool { return !gateVariable.MatchString(name) }), err
}

// PrivateCopy is an agent.CopyHome.
func PrivateCopy(ctx context.Context, profile, stateDir string, withEnv bool) (string, error) {
	home := Home{Store: stateDir, Path: "profiles/" + filepath.Base(profile)}
	return home.Dir(), home.CopyFrom(ctx, profile, withEnv)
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
