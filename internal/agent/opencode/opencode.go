// Package opencode gates opencode on someone's machine, through a plugin that runs the hook.
package opencode

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/machine"
	"github.com/gatehouse-agents/gatehouse/models"
)

// ID is the agent's id.
const ID = "opencode"

// Agent is an agent.Managed.
type Agent struct{}

func (Agent) ID() string   { return ID }
func (Agent) Name() string { return "opencode" }

// opencode waits for a plugin without end, so hookTimeout is the plugin's own limit.
const hookEvent, hookTimeout = "tool.execute.before", 10 * time.Minute

func (Agent) Terms() agent.Terms {
	return agent.Terms{
		Program: "opencode", Timeout: hookTimeout, AskTimeout: 5 * time.Minute, Command: "%s", Notes: notes,
		HomeVariable: "XDG_CONFIG_HOME", BelowVariable: "opencode", HomeFolder: ".config/opencode", SettingsFile: settingsFile,
		Gaps: []string{
			"Plugins, formatters and language servers run unchecked, and a repository can add them.",
			"What you start yourself is not checked: a file mentioned with `@`, a `!` command, and those in a slash command.",
			"A damaged plugin is skipped, and sessions of the server's `/api/session` routes run no plugin. " +
				"Their tools are denied, unless a later permission rule, such as a repository's, allows them, or such a session is prompted before it has loaded the settings.",
			"The machine's settings are skipped by those sessions, and under `" + managedVariable + "`.",
		},
	}
}

func (a Agent) Parse(input []byte) (agent.Call, error) {
	c, err := agent.ParseCall(a, hookEvent, input)
	c.Diff = diffOf(c)
	return c, err
}

// surroundings are what the plugin sends beside the usual fields.
type surroundings struct {
	// Worktree is the top of the repository, or "/" outside one.
	Worktree   string   `json:"worktree"`
	MCPServers []string `json:"mcp_servers"`
}

func surroundingsOf(c agent.Call) (s surroundings, _ error) {
	if json.Unmarshal(c.Sent, &s) != nil {
		return s, errors.New("the input's worktree or mcp_servers cannot be read")
	}
	s.Worktree = cmp.Or(s.Worktree, "/")
	return s, nil
}

func (Agent) Reply(_ agent.Call, v *agent.Verdict) any {
	if v == nil || v.Allowed {
		return map[string]string{"decision": "allow"}
	}
	return map[string]string{"decision": "deny", "reason": v.Reason}
}

// Outcome is as the plugin found it.
func (Agent) Outcome(c agent.Call) models.ToolCallOutcome {
	return agent.FailedIf(gjson.GetBytes(c.Sent, "failed").Bool())
}

// notes are the plans and the saved long output. The folder above them also holds credentials.
func notes(c agent.Call) (folders []string) {
	add := func(base, below string) {
		if real, err := machine.RealPath(base); err == nil && filepath.IsAbs(base) {
			folders = append(folders, filepath.Join(real, below))
		}
	}
	home, _ := os.UserHomeDir() // Without one, the path is not absolute.
	data := filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local/share")), "opencode")
	add(data, "plans")
	add(data, "tool-output")
	if s, err := surroundingsOf(c); err == nil && s.Worktree != "/" {
		add(s.Worktree, ".opencode/plans")
	}
	return folders
}

// SwitchFiles hold or name plugins and custom tools too, which run in the same process as the hook's plugin.
func (Agent) SwitchFiles() []string {
	files := []string{settingsFile, settingsFile + "c", ".config/opencode/" + settingsFile, ".config/opencode/config.json", ".config/opencode/" + pluginFile}
	for _, folder := range []string{".opencode", ".config/opencode"} {
		for _, code := range codeFolders {
			files = append(files, folder+"/"+code+"/*")
		}
	}
	return append(files, managedFolder("linux")+"/"+pluginFile, managedFolder("darwin")+"/"+pluginFile)
}
