package copilot

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

const (
	hooksPath = "hooks." + hookEvent
	// policyFile is the same on Linux and macOS.
	policyFile = "/etc/github-copilot/policy.d/gatehouse.json"
)

func (Agent) Edits(file string) []settings.Edit {
	return []settings.Edit{{Path: file, Add: addHook, Remove: removeHook}}
}

func (a Agent) ManagedEdits(string) []settings.Edit { return a.Edits(policyFile) }

// entryOf gives a limit of 23 days, so that guard's own always ends the wait.
func entryOf(command string) string {
	return `{"type":"command","bash":` + settings.Quote(command) + `,"timeoutSec":2000000}`
}

func addHook(text, command string, u settings.Undo) (string, error) {
	f, err := settings.ParseJSON(text)
	switch {
	case err != nil:
		return "", err
	case strings.HasPrefix(text, "\ufeff"):
		return "", errors.New("a file of hooks that starts with a byte order mark is skipped; save it without one")
	case f.Get("disableAllHooks").Bool():
		return "", errors.New("disableAllHooks is set, so the hook would never run; take it out")
	}
	for _, list := range f.Get("hooks").ForEach {
		if !list.IsArray() && list.Type != gjson.Null {
			return "", errors.New(`each event in "hooks" must have the form [], or the whole file is skipped`)
		}
	}
	after := fmt.Sprintf(`{"type":"command","bash":%s,"timeoutSec":%d}`, settings.Quote(Agent{}.Terms().ReportCommand(command)), agent.ReportSeconds)
	err = cmp.Or(f.Set("version", "1", u), putEntry(f, hooksPath, entryOf(command), u),
		putEntry(f, "hooks."+successEvent, after, u), putEntry(f, "hooks."+failureEvent, after, u))
	return f.String(), err
}

func putEntry(f *settings.JSON, path, entry string, u settings.Undo) error {
	if err := f.MakeList(path, u); err != nil {
		return err
	}
	if !slices.ContainsFunc(f.Get(path).Array(), func(e gjson.Result) bool { return e.Get("@ugly").Raw == entry }) {
		dropEntries(f, path)
		f.Insert(path, "", entry)
	}
	return nil
}

func removeHook(text string, u settings.Undo) (string, error) {
	f, err := settings.ParseJSON(text)
	if err != nil || !f.Get("hooks").IsObject() {
		return text, err
	}
	for _, event := range []string{failureEvent, successEvent, hookEvent} {
		dropEntries(f, "hooks."+event)
		f.UnmakeList("hooks."+event, u)
	}
	f.Unset("version", "1", u)
	return f.String(), nil
}

func dropEntries(f *settings.JSON, path string) {
	for i, entry := range slices.Backward(f.Get(path).Array()) {
		if settings.IsHook(commandOf(entry)) {
			f.Remove(fmt.Sprintf("%s.%d", path, i))
		}
	}
}

func commandOf(entry gjson.Result) string {
	return cmp.Or(entry.Get("bash").Str, entry.Get("command").Str)
}

// installedCommand returns the hook's command, if the file holds it as connect writes it.
func installedCommand(file string) string {
	hooks, _ := settings.ReadJSON(file) // What cannot be read holds nothing.
	for _, entry := range hooks.Get(hooksPath).Array() {
		if command := commandOf(entry); settings.IsHook(command) && settings.Installed(Agent{}.Edits(file), command) == nil {
			return command
		}
	}
	return ""
}
