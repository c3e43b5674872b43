package gemini

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
	"github.com/gatehouse-agents/gatehouse/internal/lazy"
)

const (
	hooksPath, hooksEnabled  = "hooks." + hookEvent, "hooksConfig.enabled"
	reportEvent, reportsPath = "AfterTool", "hooks.AfterTool"
	// hookName names both the hook and the extension.
	hookName = "gatehouse"
	// longestWait is the most milliseconds that a timer takes. Gemini CLI goes ahead when
	// they are up, so only the deadline in failClosed may end the wait.
	longestWait = math.MaxInt32

	manifest = `{"name": "` + hookName + `", "version": "1.0.0", "description": "Asks Gatehouse before each tool call."}` + "\n"
)

// Edits install the hook twice, and Gemini CLI runs it once. It drops the one in the settings
// in a folder that it does not trust, and the one in the extension under --extensions.
func (Agent) Edits(file string) []settings.Edit {
	extension := filepath.Join(filepath.Dir(file), "extensions", hookName)
	return []settings.Edit{
		{Path: file, Add: addHook, Remove: removeHook},
		settings.OwnFile(filepath.Join(extension, "gemini-extension.json"), func(string) string { return manifest }),
		settings.OwnFile(filepath.Join(extension, "hooks", "hooks.json"), func(command string) string {
			return fmt.Sprintf(`{"hooks":{%q:[%s],%q:[%s]}}`+"\n", hookEvent, groupOf(command), reportEvent, reportGroupOf(command))
		}),
	}
}

// ManagedEdits also keep hooks switched on, since these settings outrank all others.
func (Agent) ManagedEdits(system string) []settings.Edit {
	return []settings.Edit{{
		Path: systemSettings(system),
		Add: func(text, command string, u settings.Undo) (string, error) {
			return edit(text, func(f *settings.JSON) error { return cmp.Or(putHook(f, command, u), f.Set(hooksEnabled, "true", u)) })
		},
		Remove: func(text string, u settings.Undo) (string, error) {
			return edit(text, func(f *settings.JSON) error {
				f.Unset(hooksEnabled, "true", u)
				f.DropHook(reportsPath, u)
				f.DropHook(hooksPath, u)
				return nil
			})
		},
	}}
}

func addHook(text, command string, u settings.Undo) (string, error) {
	return edit(text, func(f *settings.JSON) error { return putHook(f, command, u) })
}

func removeHook(text string, u settings.Undo) (string, error) {
	return edit(text, func(f *settings.JSON) error {
		f.DropHook(reportsPath, u)
		f.DropHook(hooksPath, u)
		return nil
	})
}

func edit(text string, change func(*settings.JSON) error) (string, error) {
	f, err := settings.ParseJSONC(text)
	if err != nil {
		return "", err
	}
	before := f.String()
	if err := change(f); err != nil || f.String() == before {
		return text, err
	}
	return f.String(), nil
}

var variable = lazy.Regexp(`\$[\w{]`)

func putHook(f *settings.JSON, command string, u settings.Undo) error {
	if variable.MatchString(strings.Replace(command, replyVariable, "", 1)) {
		return errors.New("a path in the hook's command has a $, which Gemini CLI would take for a variable; use a folder without one")
	}
	return cmp.Or(f.PutHook(hooksPath, groupOf(command), u), f.PutHook(reportsPath, reportGroupOf(command), u))
}

// groupOf keeps bash from reading a start-up file (which it does at level 0, when its input is a socket) and from
// taking options. Text printed by the one, or noexec in the other, would leave Gemini CLI with no verdict.
func groupOf(command string) string {
	return fmt.Sprintf(`{"matcher":"*","hooks":[{"name":%q,"type":"command","command":%s,"timeout":%d,"env":{"BASH_ENV":"","SHELLOPTS":"","SHLVL":"1"}}]}`,
		hookName, settings.Quote(command), longestWait)
}

// reportGroupOf has a name of its own, so that calls are still reported, and flagged, if the check is disabled by its name.
func reportGroupOf(command string) string {
	return fmt.Sprintf(`{"matcher":"*","hooks":[{"name":"%s-report","type":"command","command":%s,"timeout":%d,"env":{"BASH_ENV":"","SHELLOPTS":"","SHLVL":"1"}}]}`,
		hookName, settings.Quote(Agent{}.Terms().ReportCommand(command)), agent.ReportSeconds*1000)
}
