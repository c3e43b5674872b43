package demo

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
	"github.com/gatehouse-agents/gatehouse/internal/run/tools"
)

const (
	label    = "[Scripted demo model: it follows a script and understands nothing.] "
	examples = `Try: Replace "old words" with "new words", Add: a line, or a question.`
	maxQuote = 400
)

// The script reads the prompt and a tool's result as a model does.
var (
	attachment  = regexp.MustCompile(`(?ms)^<attached>\n(.*?)^</attached>\n\n(.*)`)
	attachedRef = regexp.MustCompile(`(?m)^- (?:PAGE|SELECTION) ref=("(?:[^"\\]|\\.)*")`)
	pageText    = regexp.MustCompile(`(?s)<(PAGE|SELECTION)>\n(.*?)\n</(?:PAGE|SELECTION)>`)
)

// script does one thing for each message, and says how it went.
func script(request scripted.Request) scripted.Reply {
	var prompt, result string
	for _, message := range request.Messages {
		if message.Role == "user" {
			prompt = message.Text
		}
	}
	if last := request.Last(); last.Role == "tool" {
		result = last.Text
	}
	next := choose(prompt, result)
	if next.tool == "" {
		return scripted.Say(label + next.says)
	}
	reply, offered := next.call(request, prompt)
	if !offered {
		return scripted.Say(label + "I would call " + next.tool + ", but it is not on offer. Is its skill switched on?")
	}
	reply.Text = label + next.says + "\n\n"
	return reply
}

type step struct {
	says, tool string
	arguments  map[string]any
}

// choose takes the result of the step before, if there was one.
func choose(prompt, result string) step {
	ref, words := attachedPage(prompt)
	wanted := wishOf(words)
	if theSelected.MatchString(wanted.passage) {
		switch read := pageText.FindStringSubmatch(result); {
		case result == "":
			wanted.kind = toRead
		case read != nil && read[1] == "SELECTION":
			wanted.passage, result = read[2], ""
		case read != nil:
			return step{says: "Nothing is selected. " + examples}
		}
	}
	switch {
	case result != "":
		return step{says: outcome(result)}
	case ref == "":
		return step{"With no page attached, I write a note in your workspace.", "notes_create", map[string]any{
			"path":    fmt.Sprintf("demo-%s.md", time.Now().Format("2006-01-02-150405.000")),
			"content": "# A note from the demo\n\nAn agent wrote this, once it was allowed to.\n",
		}}
	case wanted.kind == toRead:
		return step{"I read what you attached.", tools.PageRead, map[string]any{"ref": ref}}
	case wanted.kind == toReplace:
		return step{"I replace that passage.", notesName + "__edit_page", map[string]any{"id": ref, "passage": wanted.passage, "replacement": wanted.text}}
	}
	says := "I add your words to the page."
	if wanted.kind == unknown {
		says = "My script has no such request, so " + says + " " + examples
	}
	return step{says, notesName + "__append_to_page", map[string]any{"id": ref, "text": "- " + wanted.text}}
}

// attachedPage returns the ref of the prompt's first page or selection, if it has one, and the user's own words.
func attachedPage(prompt string) (ref, words string) {
	found := attachment.FindStringSubmatch(prompt)
	if found == nil {
		return "", ""
	}
	if first := attachedRef.FindStringSubmatch(found[1]); first != nil {
		ref, _ = strconv.Unquote(first[1]) // What is not a ref counts as none.
	}
	return ref, strings.TrimSpace(found[2])
}

// call names the tool as this agent's model must.
func (s step) call(request scripted.Request, prompt string) (_ scripted.Reply, offered bool) {
	for _, name := range request.Tools {
		if name == s.tool || strings.HasSuffix(name, "_"+s.tool) {
			return scripted.Call(name, s.arguments), true
		}
	}
	// Reasonix reaches them all through one tool, and learns their names from the prompt.
	environment, _, _ := strings.Cut(prompt, "</environment>")
	return scripted.Call("use_capability", map[string]any{
		"action": "call", "capability_id": "mcp-tool:" + agent.ToolServer + "/" + s.tool, "arguments": s.arguments,
	}), slices.Contains(request.Tools, "use_capability") && strings.Contains(environment, s.tool)
}

func outcome(result string) string {
	switch read := pageText.FindStringSubmatch(result); {
	case read != nil: // A selection comes before its page.
		return "It says:\n\n" + quote(read[2])
	case strings.Contains(result, "Saved as version"):
		return "The page is changed."
	case strings.Contains(result, "Created /"):
		return "The note is written. The receipt lists the file, and who approved it."
	}
	return "That did not work:\n\n" + quote(result)
}

func quote(text string) string {
	if letters := []rune(text); len(letters) > maxQuote {
		text = string(letters[:maxQuote]) + "…"
	}
	return "> " + strings.ReplaceAll(text, "\n", "\n> ")
}
