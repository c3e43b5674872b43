package hermes

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/sandbox"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

//go:embed plugin/hosted.py
var hostedSource string

// prepare lays the run's settings and its one plugin over the profile.
func prepare(s *agent.Stage) error {
	env, unsafe, err := runHome(s).runEnv()
	if err != nil {
		return fmt.Errorf("read the profile's .env: %w", err)
	}
	if !s.Box.Confined() && len(unsafe) > 0 {
		return fault.Conflict.New("The profile's .env sets %s, which could turn its checks off. Remove that.", strings.Join(unsafe, ", "))
	}
	s.Mask(envFile, env)
	s.Hide("hooks/", ".op.env") // code and variables that Hermes would load
	if !s.Spec.Memory {
		s.Hide("memories/")
	}
	s.Protect(configFile)
	s.Protect(soulFile)
	s.PinOnly("plugins", "gatehouse", map[string]string{"plugin.yaml": "name: gatehouse\n", "__init__.py": hostedSource, "describe.py": describeSource})

	overlay := filepath.Join(s.Dir, "overlay")
	s.Note(os.Mkdir(overlay, 0o700))
	pinned := pinnedEnv(s, s.Box.ReadOnly(overlay, sandbox.Dir+"/overlay"))
	s.Note(
		os.WriteFile(filepath.Join(overlay, configFile), []byte(pinnedConfig(s)), 0o600),
		os.WriteFile(filepath.Join(overlay, envFile), []byte(strings.Join(pinned, "\n")+"\n"), 0o600))
	s.SetEnv(append(pinned, "HERMES_HOME="+s.HomePath)...)
	s.Args = append(s.Args, "acp")
	return nil
}

// pinnedEnv is the variables that turn the gate on, and those that would outrank the overlay's settings.
func pinnedEnv(s *agent.Stage, overlay string) []string {
	env := append(s.ProxyEnv(),
		"HERMES_MANAGED_DIR="+overlay, "HERMES_ACCEPT_HOOKS=0", "HERMES_SAFE_MODE=0", "HERMES_YOLO_MODE=0",
		"GATEHOUSE_HOOK_URL="+s.URL()+"/hook/"+ID, "GATEHOUSE_TOKEN="+s.Spec.Token,
		"HERMES_DISABLE_LAZY_INSTALLS=1", "TIRITH_ENABLED=false")
	if s.Config.Model != "" { // Otherwise it uses the profile's own provider.
		env = append(env, "CUSTOM_BASE_URL="+s.ModelURL())
	}
	return env
}

// gateConfig loads the plugin, and turns off what runs programs or reaches the network without a tool call.
// A server of the profile's must not pass for the built-in tools, which the plugin leaves to their own checks.
// Hermes merges tables, and only a list empties one. Versions after 0.19 would stop waiting
// for the plugin, and would ask again about a write of AGENTS.md, which the plugin has checked.
const gateConfig = `plugins: {enabled: ["gatehouse"], disabled: [], hook_callback_timeout: 0}
hooks: []
hooks_auto_accept: false
approvals: {mode: "manual", timeout: 300}
command_allowlist: []
terminal: {backend: "local"}
security: {allow_lazy_installs: false, tirith_enabled: false, protected_instruction_files: false}
skills: {inline_shell: false}
lsp: {enabled: false}
model_catalog: {enabled: false}
mcp_servers: {gatehouse: {enabled: false}}
`

// pinnedConfig returns the settings that override the profile's for this run.
func pinnedConfig(s *agent.Stage) string {
	// The Codex runtime has tools of its own, which no plugin sees. Nobody reads a session's title.
	model, auxiliary, rest := `openai_runtime: "auto"`, `title_generation: {enabled: false}`, ""
	if s.Config.Model != "" {
		// Every key that can lead to another model needs a value. Go's quoted strings are YAML 1.1's too.
		model += fmt.Sprintf(`, provider: "custom", default: %q, base_url: %q, api_mode: "chat_completions", key_env: "GATEHOUSE_TOKEN", api_key: %q, context_length: %d`,
			s.Config.Model, s.ModelURL(), s.Spec.Token, max(s.Config.ContextWindow, 64000))
		rest += `providers: []
custom_providers: []
fallback_providers: []
fallback_model: []
delegation: {provider: "", model: "", base_url: "", api_mode: ""}
`
	}
	if !s.Spec.Memory {
		auxiliary += `, background_review: {enabled: false}`
		rest += `memory: {memory_enabled: false, user_profile_enabled: false, provider: ""}
curator: {enabled: false}
agent: {disabled_toolsets: ["memory", "session_search"]}
`
	}
	return fmt.Sprintf("%smodel: {%s}\nauxiliary: {%s}\n%s", gateConfig, model, auxiliary, rest)
}

// A profile's .env overrides the process's environment, so a run leaves these out of it.
var (
	gateVariable    = lazy.Regexp(`(?i)^HERMES_(HOME|MANAGED\w*|CONFIG\w*|ENV\w*|IGNORE\w*|\w*PLUGIN\w*)$`)
	processVariable = lazy.Regexp(`(?i)^(HERMES_(SAFE_MODE|YOLO_MODE|ACCEPT_HOOKS)|GATEHOUSE_\w*|\w+_PROXY|(DY)?LD_\w*|PYTHON\w*|BASH_ENV|ENV|PATH|HOME)$`)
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
