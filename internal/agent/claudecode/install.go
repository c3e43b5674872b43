package claudecode

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

const hooksPath = "hooks." + hookEvent

func (Agent) Edits(file string) []settings.Edit {
	return []settings.Edit{{Path: file, Add: addHook, Remove: removeHook}}
}

// InForce looks only at this file, not at a project's settings or the machine's.
func (a Agent) InForce(file string) error {
	text, err := os.ReadFile(file)
	f, unreadable := settings.ParseJSON(string(text))
	if err := cmp.Or(err, unreadable); err != nil {
		return fmt.Errorf("read the settings: %w", err)
	}
	for _, command := range f.Get(hooksPath + ".#.hooks.#.command|@flatten").Array() {
		if settings.IsHook(command.Str) {
			return settings.Installed(a.Edits(file), command.Str)
		}
	}
	return settings.ErrNoHook
}

func addHook(text, command string, u settings.Undo) (string, error) {
	f, err := settings.ParseJSON(text)
	if err != nil {
		return "", err
	}
	if f.Get("disableAllHooks").Bool() {
		return "", errors.New("disableAllHooks is set, so the hook would never run; take it out")
	}
	if err := f.MakeList(hooksPath, u); err != nil {
		return "", err
	}
	group := fmt.Sprintf(`{"matcher":"*","hooks":[{"type":"command","command":%s,"timeout":%.0f,"onFailure":"block"}]}`,
		settings.Quote(command), hookTimeout.Seconds())
	if slices.ContainsFunc(f.Get(hooksPath).Array(), func(g gjson.Result) bool { return g.Get("@ugly").Raw == group }) {
		return text, nil
	}
	if err := dropHooks(f); err != nil {
		return "", err
	}
	f.Insert(hooksPath, "", group)
	return f.String(), nil
}

func removeHook(text string, u settings.Undo) (string, error) {
	f, err := settings.ParseJSON(text)
	if err != nil || !f.Get(hooksPath).IsArray() {
		return text, err
	}
	err = errors.Join(dropHooks(f), f.UnmakeList(hooksPath, u))
	return f.String(), err
}

// dropHooks keeps a group to which the user has added hooks of their own.
func dropHooks(f *settings.JSON) error {
	for i, group := range slices.Backward(f.Get(hooksPath).Array()) {
		for j, handler := range slices.Backward(group.Get("hooks").Array()) {
			if !settings.IsHook(handler.Get("command").Str) {
				continue
			}
			path := fmt.Sprintf("%s.%d", hooksPath, i)
			if f.Get(path+".hooks.#").Int() > 1 {
				path += fmt.Sprintf(".hooks.%d", j)
			}
			if err := f.Remove(path); err != nil {
				return err
			}
		}
	}
	return nil
}
