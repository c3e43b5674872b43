package hermes

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
	"github.com/gatehouse-agents/gatehouse/internal/yamledit"
)

const consentFile, consentsPath = "shell-hooks-allowlist.json", "approvals"

var (
	hooksPath = []string{"hooks", hookEvent}
	// callbackTimeout bounds every hook, at 30 seconds unless it is set.
	callbackTimeout = []string{"plugins", "hook_callback_timeout"}
	callbackSeconds = strconv.Itoa(hookTimeout + 10)
)

func (Agent) Edits(file string) []settings.Edit {
	return []settings.Edit{
		{Path: filepath.Join(filepath.Dir(file), consentFile), Add: addConsent, Remove: removeConsent},
		{Path: file, Add: addHook, Remove: removeHook},
	}
}

func (Agent) Inspect(agent.Site) []agent.Problem { return nil }

func addHook(text, command string, u settings.Undo) (string, error) {
	doc, err := yamledit.Parse([]byte(text))
	if err != nil {
		return "", err
	}
	if err := raiseCallbackTimeout(doc, u); err != nil {
		return "", err
	}
	entry := yamledit.Pair("command", yamledit.String(command))
	entry.Content = append(entry.Content,
		yamledit.Bare("timeout"), yamledit.Bare(strconv.Itoa(hookTimeout)), yamledit.Bare("fail_closed"), yamledit.Bare("true"))
	switch list := doc.Get(hooksPath...); {
	case yamledit.IsNull(list):
		noteMissing(doc, hooksPath, u)
		err = doc.Set(hooksPath, &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{entry}})
	case list.Kind != yaml.SequenceNode:
		err = fmt.Errorf("line %d: hooks.pre_tool_call must be a list", list.Line)
	case !slices.ContainsFunc(list.Content, func(item *yaml.Node) bool { return maps.Equal(fieldsOf(item), fieldsOf(entry)) }):
		earlier := list.Content
		if err = doc.Append(hooksPath, entry); err == nil {
			err = dropHooks(doc, earlier)
		}
	}
	return string(doc.Bytes()), err
}

func raiseCallbackTimeout(doc *yamledit.Document, u settings.Undo) error {
	if now := doc.Get(callbackTimeout...); !yamledit.IsNull(now) {
		if seconds, _ := strconv.ParseFloat(now.Value, 64); seconds > hookTimeout {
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

func removeHook(text string, u settings.Undo) (string, error) {
	doc, err := yamledit.Parse([]byte(text))
	if err != nil {
		return "", err
	}
	if list := doc.Get(hooksPath...); list != nil && list.Kind == yaml.SequenceNode {
		if err := dropHooks(doc, list.Content); err != nil {
			return "", err
		}
	}
	before, noted := u[strings.Join(callbackTimeout, ".")]
	if now := doc.Get(callbackTimeout...); noted && now != nil && now.Value == callbackSeconds {
		if quoted, notQuoted := strconv.Unquote(before); notQuoted == nil {
			err = doc.Set(callbackTimeout, yamledit.String(quoted))
		} else if before == "" {
			err = doc.Delete(callbackTimeout...)
		} else {
			err = doc.Set(callbackTimeout, yamledit.Bare(before))
		}
	}
	for _, path := range [][]string{hooksPath, hooksPath[:1], callbackTimeout[:1]} {
		if now := doc.Get(path...); err == nil && now != nil && now.Value == "" && len(now.Content) == 0 && u.Added(strings.Join(path, ".")) {
			err = doc.Delete(path...)
		}
	}
	return string(doc.Bytes()), err
}

// dropHooks removes those of the list's first items that are the hook.
func dropHooks(doc *yamledit.Document, items []*yaml.Node) error {
	for i, item := range slices.Backward(items) {
		if settings.IsHook(fieldsOf(item)["command"]) {
			if err := doc.Remove(hooksPath, i); err != nil {
				return err
			}
		}
	}
	return nil
}

func fieldsOf(item *yaml.Node) map[string]string {
	fields := map[string]string{}
	for i := 1; item.Kind == yaml.MappingNode && i < len(item.Content); i += 2 {
		fields[item.Content[i-1].Value] = item.Content[i].Value
	}
	return fields
}

// addConsent approves this one hook. Hermes skips a hook that nobody has
// approved, and hooks_auto_accept would approve any other too.
func addConsent(text, command string, u settings.Undo) (string, error) {
	f, err := settings.ParseJSON(text)
	if err != nil {
		return "", err
	}
	if err := f.MakeList(consentsPath, u); err != nil {
		return "", err
	}
	if slices.ContainsFunc(f.Get(consentsPath).Array(), func(consent gjson.Result) bool {
		return consent.Get("event").Str == hookEvent && consent.Get("command").Str == command
	}) {
		return text, nil
	}
	f.Insert(consentsPath, "", fmt.Sprintf(`{"event":%q,"command":%s,"approved_at":%q}`,
		hookEvent, settings.Quote(command), time.Now().UTC().Format(time.RFC3339)))
	return f.String(), nil
}

func removeConsent(text string, u settings.Undo) (string, error) {
	f, err := settings.ParseJSON(text)
	if err != nil || !f.Get(consentsPath).IsArray() {
		return text, err
	}
	for i, consent := range slices.Backward(f.Get(consentsPath).Array()) {
		if settings.IsHook(consent.Get("command").Str) {
			f.Remove(fmt.Sprintf("%s.%d", consentsPath, i))
		}
	}
	f.UnmakeList(consentsPath, u)
	return f.String(), nil
}
