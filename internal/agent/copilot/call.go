package copilot

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/aymanbagabas/go-udiff"
	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
	"github.com/gatehouse-agents/gatehouse/internal/agent/toolcall"
)

// The event's spelling in the settings chooses the input's form. The second is Claude Code's, with Copilot's own arguments.
const hookEvent, borrowedEvent = "preToolUse", "PreToolUse"

// ownNames undoes the renaming of tools in the second form.
var ownNames = map[string]string{
	"Bash": "bash", "Read": "view", "Write": "create", "Edit": "edit", "Grep": "grep", "Glob": "glob",
	"WebFetch": "web_fetch", "WebSearch": "web_search", "AskUserQuestion": "ask_user", "TodoWrite": "update_todo", "Agent": "task",
}

func (a Agent) Parse(input []byte) (agent.Call, error) {
	c, err := agent.ParseCall(a, hookEvent, input, borrowedEvent)
	if err != nil {
		return c, err
	}
	c.Tool = cmp.Or(ownNames[c.Tool], c.Tool)
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(c.Sent, &fields) // It has been read once already.
	for key, text := range map[string]*string{"toolName": &c.Tool, "sessionId": &c.Session} {
		if value, ok := fields[key]; ok && json.Unmarshal(value, text) != nil {
			return agent.Call{}, fmt.Errorf("the input's %s is not text", key)
		}
	}
	own, isOwnForm := fields["toolArgs"]
	if isOwnForm {
		c.Input = own
	}
	var text string
	switch isText := json.Unmarshal(c.Input, &text) == nil; {
	case isText && (text == "" || json.Valid([]byte(text))):
		c.Input = json.RawMessage(text)
	case isText && (c.Tool == "apply_patch" || c.Tool == "edit" && !isOwnForm): // A patch comes bare.
		c.Tool, c.Input = "apply_patch", json.RawMessage(`{"patch":`+settings.Quote(text)+`}`)
	}
	args, err := toolcall.Parse(c.Input)
	file := args.Text("path")
	c.Diff = udiff.Unified(file, file, args.Text("old_str"), args.Text("new_str")) + udiff.Unified(file, file, "", args.Text("file_text")) + args.Text("input")
	return c, err
}

// Borrowed knows Copilot as it runs the hooks in a repository's settings for Claude Code.
func (a Agent) Borrowed(input []byte) (sent, checked bool) {
	project := os.Getenv("COPILOT_PROJECT_DIR")
	if project == "" {
		return false, false
	}
	// Another agent can inherit the variable, but its input has other fields.
	call := gjson.ParseBytes(input)
	isClaudes := slices.Contains([]string{borrowedEvent, "PostToolUse", "PostToolUseFailure"}, call.Get("hook_event_name").Str)
	if !isClaudes || !call.Get("timestamp").Exists() || call.Get("permission_mode").Exists() {
		return false, false
	}
	folder, _ := a.Terms().Folder() // Without one, the user has no hook.
	for _, site := range []agent.Site{{Managed: true}, {File: filepath.Join(folder, a.Terms().SettingsFile), Cwd: project}} {
		isOff := slices.ContainsFunc(a.Inspect(site), func(p agent.Problem) bool { return !p.Warning })
		if !isOff && installedCommand(hookFile(site)) != "" {
			return true, true
		}
	}
	return true, false
}
