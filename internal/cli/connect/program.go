package connect

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatehouse-agents/gatehouse/internal/cli/hook"
)

// program says where a host keeps its settings, and how the hook goes in and out of them.
type program struct {
	homeVariable, homeFolder, settingsFile string
	// command wraps the hook's command line so that any failure of it ends in status 2.
	command func(line string) string
	// changes lists the files to change, given the settings file. They are written in this order.
	changes func(settings string) []change
}

// change is the edit of one file, and its reverse. Both are harmless to repeat.
type change struct {
	path   string
	add    func(text, command string, u undo) (string, error)
	remove func(text string, u undo) (string, error)
}

var programs = map[*hook.Host]program{
	hook.ClaudeCode: {
		"CLAUDE_CONFIG_DIR", ".claude", "settings.json",
		func(line string) string { return line + " || exit 2" },
		func(settings string) []change { return []change{{settings, addClaudeHook, removeClaudeHook}} },
	},
	hook.Hermes: {
		"HERMES_HOME", ".hermes", "config.yaml",
		func(line string) string { return `/bin/sh -c '"$0" "$@" || exit 2' ` + line }, // Hermes uses no shell.
		func(settings string) []change {
			consent := filepath.Join(filepath.Dir(settings), "shell-hooks-allowlist.json")
			return []change{{consent, addHermesConsent, removeHermesConsent}, {settings, addHermesHook, removeHermesHook}}
		},
	},
}

// settingsPath returns the file that was named, or else the user's own.
func (p program) settingsPath(named string) (string, error) {
	if named != "" {
		return filepath.Abs(named)
	}
	if home := os.Getenv(p.homeVariable); home != "" {
		return filepath.Abs(filepath.Join(home, p.settingsFile))
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w; name the file with --settings", err)
	}
	return filepath.Abs(filepath.Join(home, p.homeFolder, p.settingsFile))
}

var hookLine = regexp.MustCompile(`gatehouse\S* hook (claude-code|hermes)\b| hook (claude-code|hermes) --config .*gatehouse/hooks/`)

// ours reports whether a command is the hook, as Add writes it or as a person would, so that it never runs twice.
// A line that also runs something else is the user's own.
func ours(command string) bool {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil || !hookLine.MatchString(command) {
		return false
	}
	programs := 0
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() != "exit" {
			programs++
		}
	}
	return programs == 1
}
