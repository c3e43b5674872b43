package connect

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/internal/cli/hook"
	"github.com/gatehouse-agents/gatehouse/internal/yamledit"
)

var (
	hermesHooks = []string{"hooks", "pre_tool_call"}
	// callbackTimeout bounds every hook, at 30 seconds unless it is set.
	callbackTimeout = []string{"plugins", "hook_callback_timeout"}
	hookSeconds     = int(hook.Hermes.Timeout.Seconds())
	callbackSeconds = strconv.Itoa(hookSeconds + 10)
)

func addHermesHook(text, command string, u undo) (string, error) {
	doc, err := yamledit.Parse([]byte(text))
	if err != nil {
		return "", err
	}
	if err := raiseCallbackTimeout(doc, u); err != nil {
		return "", err
	}
	entry := yamledit.Pair("command", yamledit.String(command))
	entry.Content = append(entry.Content,
		yamledit.Bare("timeout"), yamledit.Bare(strconv.Itoa(hookSeconds)), yamledit.Bare("fail_closed"), yamledit.Bare("true"))
	switch list := doc.Get(hermesHooks...); {
	case yamledit.IsNull(list):
		noteMissing(doc, hermesHooks, u)
		err = doc.Set(hermesHooks, &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{entry}})
	case list.Kind != yaml.SequenceNode:
		err = fmt.Errorf("line %d: hooks.pre_tool_call must be a list", list.Line)
	case !slices.ContainsFunc(list.Content, func(item *yaml.Node) bool { return maps.Equal(fieldsOf(item), fieldsOf(entry)) }):
		earlier := list.Content
		if err = doc.Append(hermesHooks, entry); err == nil {
			err = dropHermesHooks(doc, earlier)
		}
	}
	return string(doc.Bytes()), err
}

func raiseCallbackTimeout(doc *yamledit.Document, u undo) error {
	if now := doc.Get(callbackTimeout...); !yamledit.IsNull(now) {
		if seconds, _ := strconv.ParseFloat(now.Value, 64); seconds > float64(hookSeconds) {
			return nil
		}
		before := now.Value
		if now.Style != 0 {
			before = strconv.Quote(before)
		}
		u.note(strings.Join(callbackTimeout, "."), before)
	}
	noteMissing(doc, callbackTimeout, u)
	return doc.Set(callbackTimeout, yamledit.Bare(callbackSeconds))
}

func noteMissing(doc *yamledit.Document, path []string, u undo) {
	for depth := 1; depth <= len(path); depth++ {
		if yamledit.IsNull(doc.Get(path[:depth]...)) {
			u.note(strings.Join(path[:depth], "."), "")
		}
	}
}

func removeHermesHook(text string, u undo) (string, error) {
	doc, err := yamledit.Parse([]byte(text))
	if err != nil {
		return "", err
	}
	if list := doc.Get(hermesHooks...); list != nil && list.Kind == yaml.SequenceNode {
		if err := dropHermesHooks(doc, list.Content); err != nil {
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
	for _, path := range [][]string{hermesHooks, hermesHooks[:1], callbackTimeout[:1]} {
		if now := doc.Get(path...); err == nil && now != nil && now.Value == "" && len(now.Content) == 0 && u.added(strings.Join(path, ".")) {
			err = doc.Delete(path...)
		}
	}
	return string(doc.Bytes()), err
}

// dropHermesHooks removes those of the list's first items that are the hook.
func dropHermesHooks(doc *yamledit.Document, items []*yaml.Node) error {
	for i, item := range slices.Backward(items) {
		if ours(fieldsOf(item)["command"]) {
			if err := doc.Remove(hermesHooks, i); err != nil {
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

const hermesConsents = "approvals"

// addHermesConsent approves this one hook. Hermes skips a hook that nobody has
// approved, and hooks_auto_accept would approve any other too.
func addHermesConsent(text, command string, u undo) (string, error) {
	f, err := parseJSON(text)
	if err != nil {
		return "", err
	}
	if err := f.makeList(hermesConsents, u); err != nil {
		return "", err
	}
	if slices.ContainsFunc(f.get(hermesConsents).Array(), func(consent gjson.Result) bool {
		return consent.Get("event").Str == hook.Hermes.Event && consent.Get("command").Str == command
	}) {
		return text, nil
	}
	f.insert(hermesConsents, "", fmt.Sprintf(`{"event":%q,"command":%s,"approved_at":%q}`,
		hook.Hermes.Event, jsonString(command), time.Now().UTC().Format(time.RFC3339)))
	return f.String(), nil
}

func removeHermesConsent(text string, u undo) (string, error) {
	f, err := parseJSON(text)
	if err != nil || !f.get(hermesConsents).IsArray() {
		return text, err
	}
	for i, consent := range slices.Backward(f.get(hermesConsents).Array()) {
		if ours(consent.Get("command").Str) {
			if err := f.remove(fmt.Sprintf("%s.%d", hermesConsents, i)); err != nil {
				return "", err
			}
		}
	}
	err = f.unmakeList(hermesConsents, u)
	return f.String(), err
}
