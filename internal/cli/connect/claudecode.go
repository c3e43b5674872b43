package connect

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/cli/hook"
)

const claudeHooks = "hooks.PreToolUse"

func addClaudeHook(text, command string, u undo) (string, error) {
	f, err := parseJSON(text)
	if err != nil {
		return "", err
	}
	if f.get("disableAllHooks").Bool() {
		return "", errors.New("disableAllHooks is set, so the hook would never run; take it out")
	}
	if err := f.makeList(claudeHooks, u); err != nil {
		return "", err
	}
	group := fmt.Sprintf(`{"matcher":"*","hooks":[{"type":"command","command":%s,"timeout":%.0f,"onFailure":"block"}]}`,
		jsonString(command), hook.ClaudeCode.Timeout.Seconds())
	if slices.ContainsFunc(f.get(claudeHooks).Array(), func(g gjson.Result) bool { return g.Get("@ugly").Raw == group }) {
		return text, nil
	}
	if err := dropClaudeHooks(f); err != nil {
		return "", err
	}
	f.insert(claudeHooks, "", group)
	return f.String(), nil
}

func removeClaudeHook(text string, u undo) (string, error) {
	f, err := parseJSON(text)
	if err != nil || !f.get(claudeHooks).IsArray() {
		return text, err
	}
	err = errors.Join(dropClaudeHooks(f), f.unmakeList(claudeHooks, u))
	return f.String(), err
}

// dropClaudeHooks keeps a group to which the user has added hooks of their own.
func dropClaudeHooks(f *jsonFile) error {
	for i, group := range slices.Backward(f.get(claudeHooks).Array()) {
		for j, handler := range slices.Backward(group.Get("hooks").Array()) {
			if !ours(handler.Get("command").Str) {
				continue
			}
			path := fmt.Sprintf("%s.%d", claudeHooks, i)
			if f.get(path+".hooks.#").Int() > 1 {
				path += fmt.Sprintf(".hooks.%d", j)
			}
			if err := f.remove(path); err != nil {
				return err
			}
		}
	}
	return nil
}
