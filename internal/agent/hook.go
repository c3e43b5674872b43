package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent/mcpconfig"
	"github.com/gatehouse-agents/gatehouse/internal/agent/settings"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Hook gates an agent on someone's machine.
type Hook interface {
	Agent
	Terms() Terms
	// Parse reads what the agent gave its hook.
	Parse(input []byte) (Call, error)
	// Actions returns what must be allowed first. A call that it cannot read is an error, and is blocked.
	Actions(Call) ([]policy.Action, error)
	// Reply is the verdict in the agent's form, to be sent as JSON, or nil for no output. A call with no actions has a nil verdict.
	Reply(Call, *Verdict) any
	// Edits install and remove the hook, given the settings file. They are written in this order.
	Edits(file string) []settings.Edit
	// Inspect returns what keeps the agent from running a hook whose edits are all in place, or weakens it.
	Inspect(Site) []Problem
	// SwitchFiles could switch the hook off, so policy/runslater.txt must hold each. They are in any
	// folder unless they start with a slash, and * is any one name.
	SwitchFiles() []string
}

// Refusal is a Reply for an agent that can lose a hook's output. The hook ends in status 2, with this text on standard error.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Managed is a Hook whose agent has machine-wide settings, which neither a user nor a repository can switch off.
type Managed interface {
	Hook
	// ManagedEdits stand in for Edits, for every user of a system such as "linux" or "darwin".
	ManagedEdits(system string) []settings.Edit
}

// Borrower is a Hook whose agent also runs the hooks in another agent's settings.
type Borrower interface {
	Hook
	// Borrowed reports whether it sent this input to another agent's hook, and whether its own hook checks the call too.
	Borrowed(input []byte) (sent, checked bool)
}

// MCPClient is a Hook that can tell where an MCP call goes.
type MCPClient interface {
	Hook
	// CallsGateway is asked about a call whose one action is an MCP function. On a yes, the hook checks nothing.
	CallsGateway(Call, mcpconfig.Gateway) bool
}

// Watcher is an MCPClient whose answer rests on files that the agent's own work could hide the loss of.
type Watcher interface {
	MCPClient
	// Watch is asked about every call that is checked, so it must be quick.
	Watch(Call) mcpconfig.Watch
}

// Site is where an agent is about to start, with this process's variables.
type Site struct {
	// File is the user's settings file. It holds the hook, unless the machine's settings do.
	File    string
	Managed bool
	Cwd     string
	// Version is the agent's, such as 1.2.3, or empty if it is not known.
	Version string
}

// Problem is a sentence on what is wrong, and one on what to do.
type Problem struct {
	Text, Remedy string
	// Warning is set if the hook runs all the same.
	Warning bool
}

// Stop is one problem that keeps the hook from running, as a list.
func Stop(remedy, format string, args ...any) []Problem {
	return []Problem{{Text: fmt.Sprintf(format, args...), Remedy: remedy}}
}

// Warn is one problem with which the hook runs all the same, as a list.
func Warn(remedy, format string, args ...any) []Problem {
	return []Problem{{Text: fmt.Sprintf(format, args...), Remedy: remedy, Warning: true}}
}

// Historian is a Hook whose agent keeps transcripts, as files of JSON Lines.
type Historian interface {
	Hook
	// HistoryFolder is where they are, inside the agent's folder.
	HistoryFolder() string
	// Recorded returns the tool calls on one line.
	Recorded(line []byte) ([]Recorded, error)
}

// Recorded is a tool call that was made.
type Recorded struct {
	Call
	ID   string
	Time time.Time
}

// Terms say how an agent runs its hook.
type Terms struct {
	// Program is the agent's command, which prints its version for --version.
	Program string
	// Oldest is the first version that can be gated, and TooOld says what an earlier one does.
	Oldest, TooOld string
	// Gaps say, a sentence each, where the agent goes ahead unchecked whatever its settings.
	Gaps []string
	// Timeout is how long the agent is sure to wait for a hook, and AskTimeout how long a person has to answer.
	Timeout, AskTimeout time.Duration
	// SettingsFile is in BelowVariable of the folder that HomeVariable names, or else in HomeFolder of the user's home.
	HomeVariable, BelowVariable, HomeFolder, SettingsFile string
	// Command is a format that wraps the hook's command line, so that any failure of it blocks the call.
	Command string
	// RepliesOnFailure has a failed hook print a denial too, for an agent that ignores the status.
	RepliesOnFailure bool
	// NeedsUsersCopy is set if the agent skips the machine's hook in places where it runs a user's, and runs two equal hooks once.
	// A user's settings then hold the machine's command too.
	NeedsUsersCopy bool
	// Notes, if set, returns where the agent keeps its notes for a call's project: in that folder, or by a real absolute path. * is any one name.
	Notes func(Call) []string
	// Allowed, if set, is told of each call that may go ahead.
	Allowed func(Call) error
}

// Folder returns where the agent keeps this user's settings.
func (t Terms) Folder() (string, error) {
	if folder := os.Getenv(t.HomeVariable); folder != "" {
		return filepath.Abs(filepath.Join(folder, t.BelowVariable))
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	return filepath.Abs(filepath.Join(home, t.HomeFolder))
}

// Call is a tool call, as a hook is told of it.
type Call struct {
	Event, Tool, Session, Cwd, Transcript string
	Input                                 json.RawMessage
	// Sent is all that the agent gave its hook.
	Sent json.RawMessage
	// Diff shows an edit whose Input toolcall.Diff cannot read.
	Diff string
}

// ParseCall reads the form of input that most agents give their hooks.
func ParseCall(a Agent, event string, input []byte, otherEvents ...string) (Call, error) {
	input = bytes.TrimPrefix(input, []byte("\ufeff"))
	// A struct would match keys in any letter case.
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(input, &fields); err != nil {
		return Call{}, errors.New("the input is not one JSON object in UTF-8")
	}
	c := Call{Event: event, Input: fields["tool_input"], Sent: input}
	for key, text := range map[string]*string{
		"hook_event_name": &c.Event, "tool_name": &c.Tool, "session_id": &c.Session, "cwd": &c.Cwd,
		"transcript_path": &c.Transcript,
	} {
		if value, ok := fields[key]; ok && json.Unmarshal(value, text) != nil {
			return Call{}, fmt.Errorf("the input's %s is not text", key)
		}
	}
	if c.Event != event && !slices.Contains(otherEvents, c.Event) {
		return Call{}, fmt.Errorf("the input is a %q event, and this hook is for %s's %s", c.Event, a.Name(), event)
	}
	return c, nil
}
