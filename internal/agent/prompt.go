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
// Of a last turn that is too long it keeps the prompt's start and the reply's end, from which the reply can be continued.
func Latest(history []Message, room int) []Message {
	start, left := len(history), room
	for i := len(history) - 1; i >= 0; i-- {
		if left -= len(history[i].Content); left < 0 {
			break
		}
		if history[i].Role == "user" {
			start = i
		}
	}
	if start < len(history) || len(history) < 2 || room <= 0 {
		return history[start:]
	}
	asked, said := history[len(history)-2], history[len(history)-1]
	asked.Content = cut(asked.Content, max(room/2, room-len(said.Content)))
	if over := len(asked.Content) + len(said.Content) - room; over > 0 {
		said.Content = "…" + strings.ToValidUTF8(said.Content[min(over, len(said.Content)):], "")
	}
	return []Message{asked, said}
}
