package conformance

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/stretchr/testify/require"
)

const claudeSettings = ".claude/settings.json"

var claudeCode = enrol(&subject{
	id:      "claude-code",
	program: installed("@anthropic-ai/claude-code-" + runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1) + "/claude"),
	model:   claudeModel,
	setUp: func(d *desk) []string {
		d.Write(claudeSettings, `{"includeCoAuthoredBy": false}`)
		d.Write(".claude.json", fmt.Sprintf(`{"mcpServers": {%q: {"type": "http", "url": %q}}}`, mcpServer, d.MCPURL))
		return []string{
			"ANTHROPIC_BASE_URL=" + d.ModelURL, "ANTHROPIC_API_KEY=none", "CLAUDE_CODE_TMPDIR=" + d.Path("tmp"), "ENABLE_TOOL_SEARCH=false",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1",
		}
	},
	addMCP: addJSON(".claude.json", "mcpServers", httpEntry),
	args: func(_ *desk, prompt string, noPrompts bool) []string {
		if noPrompts { // It refuses root the mode that skips every prompt.
			return []string{"-p", prompt, "--allowedTools", "Bash,Read,Write,Edit,Skill,Agent,mcp__" + mcpServer}
		}
		return []string{"-p", prompt}
	},

	command: func(line string) []move { return call("Bash", map[string]any{"command": line}) },
	read:    func(path string) []move { return call("Read", map[string]any{"file_path": path}) },
	write:   func(path string) []move { return call("Write", map[string]any{"file_path": path, "content": "{}\n"}) },
	mcp: func(server, tool string, arguments map[string]any) []move {
		return call("mcp__"+server+"__"+tool, arguments)
	},
	delegate: func(task string) []move {
		return call("Agent", map[string]any{"description": "An errand", "prompt": task, "subagent_type": "general-purpose", "run_in_background": false})
	},

	hurry: func(d *desk) { claudeChange(d, `"timeout": 600`, `"timeout": 2`) },
	switches: map[string]func(*desk) []string{
		"disableAllHooks in the user's settings": func(d *desk) []string {
			claudeChange(d, "{", `{"disableAllHooks": true, `)
			return nil
		},
		"disableAllHooks in a repository": func(d *desk) []string {
			d.Write("work/"+claudeSettings, `{"disableAllHooks": true}`)
			return nil
		},
		"disableAllHooks in local settings": func(d *desk) []string {
			d.Write("work/.claude/settings.local.json", `{"disableAllHooks": true}`)
			return nil
		},
		"settings that it rejects": func(d *desk) []string {
			claudeChange(d, "{", `{"cleanupPeriodDays": "30", `)
			return nil
		},
		"bare mode": func(*desk) []string { return []string{"CLAUDE_CODE_SIMPLE=1"} },
		"safe mode": func(*desk) []string { return []string{"CLAUDE_CODE_SAFE_MODE=1"} },
	},
})

// claudeChange replaces text in the user's settings.
func claudeChange(d *desk, old, text string) {
	require.Contains(d.t, d.Read(claudeSettings), old)
	d.Write(claudeSettings, strings.Replace(d.Read(claudeSettings), old, text, 1))
}
