package codex

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
)

var events = []string{callEvent, promptEvent, reportEvent}

// pin is a setting that the hook needs, with its value as TOML.
type pin struct {
	path  []string
	value string
}

// No hook sees what is typed into a terminal, nor a search that the model's server runs.
var (
	noTerminal  = pin{[]string{"features", "unified_exec_tty"}, "false"}
	userPins    = []pin{{[]string{"web_search"}, `"disabled"`}, noTerminal}
	managedPins = []pin{{[]string{"allowed_web_search_modes"}, `["disabled"]`}, noTerminal, {[]string{"features", "hooks"}, "true"}}
)

// Edits use config.toml, since Codex starts without any hook of a hooks.json in which one has a mistake.
func (Agent) Edits(file string) []settings.Edit {
	return installation{file: file, pins: userPins, needsTrust: true}.edits()
}

func (Agent) ManagedEdits(system string) []settings.Edit {
	if system != "linux" && system != "darwin" {
		return nil
	}
	return installation{file: filepath.Join(machineFolder, requirementsFile), pins: managedPins}.edits()
}

// installation is the hook in one file.
type installation struct {
	file       string
	pins       []pin
	needsTrust bool
}

func (in installation) edits() []settings.Edit {
	return []settings.Edit{{Path: in.file, Add: in.add, Remove: in.remove}}
}

func (in installation) add(text, command string, u settings.Undo) (string, error) {
	f, err := settings.ParseTOML(text)
	if err != nil {
		return "", err
	}
	if name, on := hooksFeature(f); name != "" && !on {
		return "", errors.New(name + " is false, so the hook would never run; take it out")
	}
	isNew := len(ourHandlers(f, callEvent)) == 0
	for _, p := range in.pins {
		// A value that was chosen after the hook went in stands, and Inspect warns of it.
		if value := f.Get(p.path...); value == nil || isNew && !p.is(value) {
			if err := f.Set(p.path, p.value, u); err != nil {
				return "", err
			}
		}
	}
	for _, event := range events {
		if err := in.addHook(f, event, command); err != nil {
			return "", err
		}
	}
	return f.String(), nil
}

func (p pin) is(value any) bool {
	wanted, _ := settings.ParseTOML("value = " + p.value) // It is this program's own.
	return reflect.DeepEqual(value, wanted.Get("value"))
}

func (in installation) addHook(f *settings.TOML, event, command string) error {
	handler, onFailure := map[string]any{"type": "command", "command": command, "timeout": int64(hookTimeout.Seconds()), "onFailure": "block"}, "onFailure = \"block\"\n"
	if event == reportEvent {
		command = Agent{}.Terms().ReportCommand(command)
		handler, onFailure = map[string]any{"type": "command", "command": command, "timeout": int64(agent.ReportSeconds)}, ""
	}
	ours := ourHandlers(f, event)
	if len(ours) != 1 || !reflect.DeepEqual(groups(f, event)[ours[0].group], map[string]any{"hooks": []any{handler}}) {
		if err := in.dropHooks(f, event); err != nil {
			return err
		}
		ours = []place{{event: event, group: len(groups(f, event))}}
		lines := fmt.Sprintf("[[hooks.%s.hooks]]\ntype = \"command\"\ncommand = %s\ntimeout = %d\n%s",
			event, settings.QuoteTOML(command), handler["timeout"], onFailure)
		if err := f.Append([]string{"hooks", event}, lines); err != nil {
			return err
		}
	}
	return in.trust(f, ours[0], command)
}

func (in installation) remove(text string, u settings.Undo) (string, error) {
	f, err := settings.ParseTOML(text)
	if err != nil {
		return text, err
	}
	for _, event := range slices.Backward(events) {
		err = errors.Join(err, in.dropHooks(f, event))
	}
	for _, p := range slices.Backward(in.pins) {
		err = errors.Join(err, f.Unset(p.path, p.value, u))
	}
	return f.String(), err
}

// dropHooks keeps a group to which the user has added hooks of their own.
func (in installation) dropHooks(f *settings.TOML, event string) error {
	for _, ours := range slices.Backward(ourHandlers(f, event)) {
		path := []string{"hooks", event, strconv.Itoa(ours.group)}
		sharesGroup := len(handlersOf(f.Get(path...))) > 1
		if sharesGroup {
			path = append(path, "hooks", strconv.Itoa(ours.handler))
		}
		if err := errors.Join(in.distrust(f, ours, sharesGroup), f.Remove(path)); err != nil {
			return err
		}
	}
	return nil
}

// place is where a handler stands among those of an event.
type place struct {
	event          string
	group, handler int
}

func groups(f *settings.TOML, event string) []any {
	list, _ := f.Get("hooks", event).([]any)
	return list
}

func handlersOf(group any) []any {
	fields, _ := group.(map[string]any)
	list, _ := fields["hooks"].([]any)
	return list
}

// handlers sorts the handlers of some groups into Gatehouse's and the others.
func handlers(event string, groups []any) (ours, others []place) {
	for i, group := range groups {
		for j, handler := range handlersOf(group) {
			fields, _ := handler.(map[string]any)
			if command, _ := fields["command"].(string); settings.IsHook(command) {
				ours = append(ours, place{event, i, j})
			} else {
				others = append(others, place{event, i, j})
			}
		}
	}
	return ours, others
}

func ourHandlers(f *settings.TOML, event string) []place {
	ours, _ := handlers(event, groups(f, event))
	return ours
}
