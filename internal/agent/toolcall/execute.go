package toolcall

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// unseenScript starts the line of a command that cannot be read. Text piped into a shell is not
// understood, so no rule allows the line, and a deny meets any of the words that follow.
const unseenScript = "echo command not shown | sh\n"

// executeChecks checks a call's command. Without one that can be read, its title is all there is to judge.
func executeChecks(call ACPCall, args Arguments) ([]policy.Action, error) {
	line, ok := commandLine(args)
	if !ok {
		line = unseenScript + call.Title
		for _, key := range slices.Sorted(maps.Keys(args)) {
			line += "\n" + key + ": " + wordsOf(args[key])
		}
	}
	return Command(Arguments{"command": line, "workdir": cmp.Or(args.Text("workdir"), args.Text("cwd"))}, call.Cwd)
}

// wordsOf writes a JSON value without the quotes and brackets that would hide its words from a deny.
func wordsOf(value any) string {
	var words []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			words = append(words, wordsOf(item))
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			words = append(words, wordsOf(value[key]))
		}
	default:
		return fmt.Sprint(value)
	}
	return strings.Join(words, " ")
}

func hasCommand(args Arguments) bool { return args["command"] != nil || args["cmd"] != nil }

// commandLine reads a command that is a line, a list of words, or either with args.
func commandLine(args Arguments) (line string, ok bool) {
	command := args["command"]
	if command == nil {
		command = args["cmd"]
	} else if args["cmd"] != nil {
		return "", false
	}
	words, isList := command.([]any)
	if !isList {
		words = []any{command}
	}
	more, isList := args["args"].([]any)
	if hasStrayArgs := !isList && args["args"] != nil; len(words) == 0 || hasStrayArgs {
		return "", false
	}
	// The first word stays unquoted, since some agents put a whole line there.
	if line, _ = words[0].(string); strings.TrimSpace(line) == "" {
		return "", false
	}
	rest := slices.Concat(words[1:], more)
	if len(rest) > 0 && strings.ContainsAny(line, "#'\"\\<\n") { // It could swallow the words after it.
		return "", false
	}
	for _, word := range rest {
		text, isText := word.(string)
		quoted, err := syntax.Quote(text, syntax.LangBash)
		if !isText || err != nil {
			return "", false
		}
		line += " " + quoted
	}
	return line, true
}
