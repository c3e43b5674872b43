// Package gemini gates Gemini CLI on someone's machine.
package gemini

import (
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/lazy"
	"github.com/gatehouse-agents/gatehouse/models"
)

// ID is the agent's id.
const ID = "gemini"

// Agent is an agent.Managed.
type Agent struct{}

func (Agent) ID() string   { return ID }
func (Agent) Name() string { return "Gemini CLI" }

const hookEvent, ownFolder, settingsFile = "BeforeTool", ".gemini", "settings.json"

func (Agent) Terms() agent.Terms {
	return agent.Terms{
		Program: "gemini", Timeout: hookTimeout, AskTimeout: 5 * time.Minute,
		HomeVariable: "GEMINI_CLI_HOME", BelowVariable: ownFolder, HomeFolder: ownFolder, SettingsFile: settingsFile,
		Command: failClosed, Notes: notes, NeedsUsersCopy: true,
		Gaps: []string{
			"It runs no hook under `--acp`, which editors use, or in a container under `--sandbox`.",
			"Your settings or a trusted repository's can switch the hook off, even a managed one.",
			"It keeps its own prompts for calls that Gatehouse allows, unless you start it with `--yolo`.",
			"In a folder that it does not trust, only the hook in your extension runs, which `--extensions` can leave out. Until you connect, a managed hook does not block there.",
			"It goes ahead if it cannot start `bash` for the hook, as when its working folder is gone.",
			"It reads a file that you mention with `@` unchecked, and a search that names no folder also covers folders added to the workspace.",
		},
	}
}

func (a Agent) Parse(input []byte) (agent.Call, error) { return agent.ParseCall(a, hookEvent, input) }

// failedCommand is a line in the result of a command that has no error all the same.
var failedCommand = lazy.Regexp(`(?m)^(Exit Code|Signal): \w+$`)

func (Agent) Outcome(c agent.Call) models.ToolCallOutcome {
	response := gjson.GetBytes(c.Sent, "tool_response")
	return agent.FailedIf(response.Get("error").IsObject() || c.Tool == "run_shell_command" && failedCommand.MatchString(response.Get("llmContent").Str))
}

func (Agent) SwitchFiles() []string {
	return []string{
		".gemini/settings.json", ".gemini/.env", ".gemini/trustedFolders.json", ".gemini/extensions/extension-enablement.json",
		".gemini/extensions/gatehouse/gemini-extension.json", ".gemini/extensions/gatehouse/hooks/hooks.json",
		".gemini/extensions/gatehouse/.gemini-extension-install.json",
		"/etc/gemini-cli/settings.json", "/etc/gemini-cli/system-defaults.json", "GeminiCli/settings.json", "GeminiCli/system-defaults.json",
	}
}

// notes are the plans, memory and saved tool output of this project. Its transcripts, in tmp/PROJECT/chats, are not among them.
func notes(c agent.Call) []string {
	chats := filepath.Dir(c.Transcript)
	project := filepath.Base(filepath.Dir(chats))
	if filepath.Base(chats) != "chats" || !filepath.IsLocal(project) || project == "." || project == "*" {
		return nil
	}
	folder := "tmp/" + project
	return []string{folder + "/*/plans", folder + "/memory", folder + "/tool-outputs"}
}
