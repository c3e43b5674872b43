package claudecode

import (
	"errors"
	"fmt"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

const hooksPath = "hooks." + hookEvent

func (Agent) Edits(file string) []settings.Edit {
	return []settings.Edit{{Path: file, Add: addHook, Remove: removeHook}}
}

func (Agent) Inspect(agent.Site) []agent.Problem { return nil }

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
