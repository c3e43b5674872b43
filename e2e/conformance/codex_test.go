package conformance

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"runtime"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

const codexConfig = ".codex/config.toml"

var codexCLI = enrol(&subject{
	id: "codex",
	program: installed(map[string]string{
		"linux/amd64":  "@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl",
		"linux/arm64":  "@openai/codex-linux-arm64/vendor/aarch64-unknown-linux-musl",
		"darwin/amd64": "@openai/codex-darwin-x64/vendor/x86_64-apple-darwin",
		"darwin/arm64": "@openai/codex-darwin-arm64/vendor/aarch64-apple-darwin",
	}[runtime.GOOS+"/"+runtime.GOARCH] + "/bin/codex"),
	model: responsesAPI,
	setUp: func(d *desk) []string {
		// This model calls its tools directly. The default one calls them from a script, which has a test of its own.
		d.Write(codexConfig, fmt.Sprintf(`model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false

[analytics]
enabled = false

[features]
plugins = false
daemon_auto_start = false
daemon_updates = false

[model_providers.scripted]
name = "scripted"
base_url = %q

[mcp_servers.%s]
url = %q
required = true
`, d.ModelURL, mcpServer, d.MCPURL))
		return nil
	},
	addMCP: func(d *desk, name, address, authorization string) string {
		d.Write(codexConfig, d.Read(codexConfig)+fmt.Sprintf("\n[mcp_servers.%s]\nurl = %q\nhttp_headers.Authorization = %q\nrequired = true\n", name, address, authorization))
		return codexConfig
	},
	args: func(_ *desk, prompt string, noPrompts bool) []string {
		if noPrompts {
			return []string{"exec", "--skip-git-repo-check", "--dangerously-bypass-approvals-and-sandbox", prompt}
		}
		return []string{"exec", "--skip-git-repo-check", "--sandbox", "workspace-write", prompt} // as in a trusted folder
	},

	command: codexCommand,
	read:    func(path string) []move { return codexCommand("cat " + path) }, // It has no tool that reads text.
	write:   func(path string) []move { return codexPatch(path) },
	patch:   codexPatch,
	mcp: func(server, tool string, arguments map[string]any) []move {
		return call(strings.ReplaceAll("mcp__"+server+"."+tool, "-", "_"), arguments)
	},
	delegate: func(task string) []move {
		return append(call("multi_agent_v1.spawn_agent", map[string]any{"message": task}), func(r scripted.Request) scripted.Reply {
			return scripted.Call("multi_agent_v1.wait_agent", map[string]any{"targets": []string{codexTold(r, `"agent_id":"([^"]+)"`)}, "timeout_ms": 120_000})
		})
	},

	hurry: func(d *desk) {
		config, err := settings.ParseTOML(d.Read(codexConfig))
		require.NoError(d.t, err)
		hook := fmt.Appendf(nil, `{"event_name":"pre_tool_use","hooks":[{"async":false,"command":%q,"onFailure":"block","timeout":2,"type":"command"}]}`,
			config.Get("hooks", "PreToolUse", "0", "hooks", "0", "command"))
		codexSet(d, "2", "hooks", "PreToolUse", "0", "hooks", "0", "timeout")
		codexSet(d, fmt.Sprintf(`"sha256:%x"`, sha256.Sum256(hook)), codexState(d, "trusted_hash")...)
	},
	switches: map[string]func(d *desk) []string{
		"the user's features.hooks":   func(d *desk) []string { return codexSet(d, "false", "features", "hooks") },
		"the hook disabled in /hooks": func(d *desk) []string { return codexSet(d, "false", codexState(d, "enabled")...) },
		"the hook's trust lost":       func(d *desk) []string { return codexSet(d, `"sha256:0"`, codexState(d, "trusted_hash")...) },
		"a repository's features.codex_hooks": func(d *desk) []string {
			d.Write("work/"+codexConfig, "features.codex_hooks = false\n")
			return codexSet(d, `"trusted"`, "projects", d.Work, "trust_level")
		},
	},
	gaps: map[claim]string{statusReported: "Codex does not tell a hook how a command ended, so the audit log says only that it ran."},
})

func codexCommand(line string) []move { return call("exec_command", map[string]any{"cmd": line}) }

func codexPatch(paths ...string) []move {
	return call("apply_patch", map[string]any{"input": codexPatchText(paths...)})
}

func codexPatchText(paths ...string) string {
	return "*** Begin Patch\n*** Add File: " + strings.Join(paths, "\n+new\n*** Add File: ") + "\n+new\n*** End Patch"
}

// codexTold returns what a pattern's group matches in the latest message that has it.
func codexTold(r scripted.Request, pattern string) (text string) {
	for _, message := range r.Messages {
		if found := regexp.MustCompile(pattern).FindStringSubmatch(message.Text); found != nil {
			text = found[1]
		}
	}
	return text
}

// codexSet changes one of the user's settings, which needs no variable.
func codexSet(d *desk, value string, path ...string) []string {
	config, err := settings.ParseTOML(d.Read(codexConfig))
	require.NoError(d.t, err)
	require.NoError(d.t, config.Set(path, value, settings.Undo{}))
	d.Write(codexConfig, config.String())
	return nil
}

func codexState(d *desk, key string) []string {
	return []string{"hooks", "state", d.Path(codexConfig) + ":pre_tool_use:0:0", key}
}
