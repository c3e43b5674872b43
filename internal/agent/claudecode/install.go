package claudecode

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

const hooksPath = "hooks." + hookEvent

func (Agent) Edits(file string) []settings.Edit {
	return []settings.Edit{{Path: file, Add: addHook, Remove: removeHook}}
}

// ManagedEdits add a file of their own, so that a fleet tool need not merge it with the machine's other settings.
func (Agent) ManagedEdits(system string) []settings.Edit {
	return []settings.Edit{settings.OwnFile(managedFolder(system)+"/managed-settings.d/gatehouse.json", func(command string) string {
		text, _ := addHook("", command, settings.Undo{}) // An empty file is no obstacle.
		return text
	})}
}

func addHook(text, command string, u settings.Undo) (string, error) {
	f, err := settings.ParseJSON(text)
	if err != nil {
		return "", err
	}
	if f.Get("disableAllHooks").Bool() {
		return "", errors.New("disableAllHooks is set, so the hook would never run; take it out")
	}
	group := fmt.Sprintf(`{"matcher":"*","hooks":[{"type":"command","command":%s,"timeout":%.0f,"onFailure":"block"}]}`,
		settings.Quote(command), hookTimeout.Seconds())
	after := fmt.Sprintf(`{"matcher":"*","hooks":[{"type":"command","command":%s,"timeout":%d}]}`,
		settings.Quote(Agent{}.Terms().ReportCommand(command)), agent.ReportSeconds)
	err = cmp.Or(f.PutHook(hooksPath, group, u), f.PutHook("hooks."+successEvent, after, u), f.PutHook("hooks."+failureEvent, after, u))
	return f.String(), err
}

func removeHook(text string, u settings.Undo) (string, error) {
	f, err := settings.ParseJSON(text)
	if err != nil || !f.Get("hooks").IsObject() {
		return text, err
	}
	for _, event := range []string{failureEvent, successEvent, hookEvent} {
		f.DropHook("hooks."+event, u)
	}
	return f.String(), nil
}
