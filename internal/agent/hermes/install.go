package hermes

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
	"github.com/gatehouse-agents/gatehouse/internal/yamledit"
)

const consentFile, consentsPath = "shell-hooks-allowlist.json", "approvals"

var (
	hooksPath       = []string{"hooks", hookEvent}
	enabledPlugins  = []string{"plugins", "enabled"}
	disabledPlugins = []string{"plugins", "disabled"}
	// callbackTimeout bounds every plugin after 0.19, at 30 seconds unless it is set.
	callbackTimeout = []string{"plugins", "hook_callback_timeout"}
	callbackSeconds = strconv.Itoa(hookTimeout + 10)
)

func (Agent) Edits(file string) []settings.Edit {
	folder := filepath.Dir(file)
	return append(pluginFiles(folder),
		settings.Edit{Path: filepath.Join(folder, consentFile), Add: needsNoConsent, Remove: removeConsent},
		settings.Edit{Path: file, Add: enablePlugin, Remove: removePlugin})
}

// enablePlugin also takes out a shell hook that runs Gatehouse, which would have each call checked twice.
func enablePlugin(text, _ string, u settings.Undo) (string, error) {
	doc, err := yamledit.Parse([]byte(text))
	if err != nil {
		return "", err
	}
	if err := raiseCallbackTimeout(doc, u); err != nil {
		return "", err
	}
	switch list := doc.Get(enabledPlugins...); {
	case yamledit.IsNull(list):
		noteMissing(doc, enabledPlugins, u)
		err = doc.Set(enabledPlugins, yamledit.Strings(gatePlugin))
	case list.Kind != yaml.SequenceNode:
		err = fmt.Errorf("line %d: plugins.enabled must be a list", list.Line)
	case !slices.ContainsFunc(list.Content, isGatePlugin):
		err = doc.Append(enabledPlugins, yamledit.String(gatePlugin))
	}
	if err == nil {
		err = dropItems(doc, hooksPath, isShellHook, u)
	}
	return string(doc.Bytes()), err
}

func raiseCallbackTimeout(doc *yamledit.Document, u settings.Undo) error {
	if now := doc.Get(callbackTimeout...); !yamledit.IsNull(now) {
		if seconds, err := strconv.ParseFloat(now.Value, 64); seconds > hookTimeout || err == nil && seconds == 0 { // 0 is no limit.
			return nil
		}
		before := now.Value
		if now.Style != 0 {
			before = strconv.Quote(before)
		}
		u.Note(strings.Join(callbackTimeout, "."), before)
	}
	noteMissing(doc, callbackTimeout, u)
	return doc.Set(callbackTimeout, yamledit.Bare(callbackSeconds))
}

func noteMissing(doc *yamledit.Document, path []string, u settings.Undo) {
	for depth := 1; depth <= len(path); depth++ {
		if yamledit.IsNull(doc.Get(path[:depth]...)) {
			u.Note(strings.Join(path[:depth], "."), "")
		}
	}
}

func removePlugin(text string, u settings.Undo) (string, error) {
	doc, err := yamledit.Parse([]byte(text))
	if err != nil {
		return "", err
	}
	if err := restoreCallbackTimeout(doc, u); err != nil {
		return "", err
	}
	if err := dropItems(doc, enabledPlugins, isGatePlugin, u); err != nil {
		return "", err
	}
	err = dropItems(doc, hooksPath, isShellHook, u)
	return string(doc.Bytes()), err
}

func restoreCallbackTimeout(doc *yamledit.Document, u settings.Undo) error {
	before, noted := u[strings.Join(callbackTimeout, ".")]
	if now := doc.Get(callbackTimeout...); !noted || now == nil || now.Value != callbackSeconds {
		return nil
	}
	if quoted, err := strconv.Unquote(before); err == nil {
		return doc.Set(callbackTimeout, yamledit.String(quoted))
	}
	if before == "" {
		return doc.Delete(callbackTimeout...)
	}
	return doc.Set(callbackTimeout, yamledit.Bare(before))
}

// dropItems takes items out of a list, and then the keys that were added for them and are now empty.
func dropItems(doc *yamledit.Document, path []string, drop func(*yaml.Node) bool, u settings.Undo) error {
	for i, item := range slices.Backward(itemsOf(doc.Get(path...))) {
		if drop(item) {
			if err := doc.Remove(path, i); err != nil {
				return err
			}
		}
	}
	for ; len(path) > 0; path = path[:len(path)-1] {
		if now := doc.Get(path...); now != nil && now.Value == "" && len(now.Content) == 0 && u.Added(strings.Join(path, ".")) {
			if err := doc.Delete(path...); err != nil {
				return err
			}
		}
	}
	return nil
}

func itemsOf(list *yaml.Node) []*yaml.Node {
	if list == nil || list.Kind != yaml.SequenceNode {
		return nil
	}
	return list.Content
}

func isGatePlugin(item *yaml.Node) bool { return item.Value == gatePlugin }

func isShellHook(item *yaml.Node) bool {
	var hook struct{ Command string }
	return item.Decode(&hook) == nil && settings.IsHook(hook.Command)
}

// needsNoConsent leaves the file as it is: only a shell hook has an entry there.
func needsNoConsent(text, _ string, _ settings.Undo) (string, error) { return text, nil }

func removeConsent(text string, u settings.Undo) (string, error) {
	f, err := settings.ParseJSON(text)
	if err != nil || !f.Get(consentsPath).IsArray() {
		return text, nil //nolint:nilerr // Hermes finds no consent in such a file either.
	}
	for i, consent := range slices.Backward(f.Get(consentsPath).Array()) {
		if settings.IsHook(consent.Get("command").Str) {
			f.Remove(fmt.Sprintf("%s.%d", consentsPath, i))
		}
	}
	f.UnmakeList(consentsPath, u)
	return f.String(), nil
}
