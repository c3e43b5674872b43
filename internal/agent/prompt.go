package agent

import (
	"fmt"
	"strings"
)

// historyBytes bounds the earlier turns that are retold to an agent that lost its session.
const historyBytes = 32 << 10

// prompt always starts with words of ours, since agents take a leading slash for a command.
func prompt(spec Spec, toolHint string, resumed bool) string {
	var b strings.Builder
	b.WriteString("<environment>\n")
	if len(spec.Roots) == 0 {
		b.WriteString("You have no folders to work in.\n")
	} else {
		b.WriteString("Your working directory is empty and read-only. Use absolute paths in these folders:\n")
	}
	for _, root := range spec.Roots {
		access := "read-only"
		if root.Writable {
			access = "read and write"
		}
		fmt.Fprintf(&b, "- %q (%s)\n", root.Path, access)
	}
	if len(spec.Tools) > 0 {
		fmt.Fprintf(&b, "The MCP server %s has these tools: %s.\n%s", ToolServer, strings.Join(spec.Tools, ", "), toolHint)
	}
	b.WriteString("</environment>\n\n")
	if history := Latest(spec.History, historyBytes); !resumed && len(history) > 0 {
		b.WriteString("<conversation-so-far>\n")
		for _, message := range history {
			fmt.Fprintf(&b, "%s: %s\n", message.Role, message.Content)
		}
		b.WriteString("</conversation-so-far>\n\n")
	}
	return b.String() + spec.Prompt
}

// Latest returns the last messages that fit in a number of bytes, starting with one of the user's.
func Latest(history []Message, room int) []Message {
	start := len(history)
	for i := len(history) - 1; i >= 0; i-- {
		if room -= len(history[i].Content); room < 0 {
			break
		}
		if history[i].Role == "user" {
			start = i
		}
	}
	return history[start:]
}
