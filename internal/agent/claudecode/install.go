package claudecode

import (
	"errors"
	"fmt"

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
	err = f.PutHook(hooksPath, group, u)
	return f.String(), err
}

func removeHook(text string, u settings.Undo) (string, error) {
	f, err := settings.ParseJSON(text)
	if err != nil || !f.Get(hooksPath).IsArray() {
		return text, err
	}
	f.DropHook(hooksPath, u)
	return f.String(), nil
}
