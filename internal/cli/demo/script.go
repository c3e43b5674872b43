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
	maxQuote = 400
)

// The script reads the prompt as a model does, and picks a tool by these patterns.
var (
	attachment  = regexp.MustCompile(`(?ms)^<attached>\n(.*?)^</attached>\n\n(.*)`)
	attachedRef = regexp.MustCompile(`(?m)^- (?:PAGE|SELECTION) ref=("(?:[^"\\]|\\.)*")`)
	replacement = regexp.MustCompile(`(?is)(?:replace|change|把|将).*?["“](.+?)["”].*?["“](.*?)["”]`)
	addition    = regexp.MustCompile(`(?is)^(?:please |can you |could you )?(?:add|append|添加)(?:[^:：\n]{0,30}[:：])?\s*(\S.*)`)
	question    = regexp.MustCompile(`(?i)[?？]$|^(?:please )?(?:what|who|when|why|how|which|summari[sz]e|explain|describe|read|tell me)\b|^(?:总结|解释)`)
	pageText    = regexp.MustCompile(`(?s)<(?:PAGE|SELECTION)>\n(.*?)\n</(?:PAGE|SELECTION)>`)
)

// script makes one tool call for each message, and says how it went.
func script(request scripted.Request) scripted.Reply {
	last := request.Last()
	if last.Role == "tool" {
		return scripted.Say(label + outcome(last.Text))
	}
	next := choose(last.Text)
	reply, offered := next.call(request)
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

func choose(prompt string) step {
	ref, words := attachedPage(prompt)
	if ref == "" {
		return step{"With no page attached, I write a note in your workspace.", "notes_create", map[string]any{
			"path":    fmt.Sprintf("demo-%s.md", time.Now().Format("2006-01-02-150405.000")),
			"content": "# A note from the demo\n\nAn agent wrote this, once it was allowed to.\n",
		}}
	}
	if found := replacement.FindStringSubmatch(words); found != nil {
		return step{"I replace that passage.", notesName + "__edit_page", map[string]any{"id": ref, "passage": found[1], "replacement": found[2]}}
	}
	if found := addition.FindStringSubmatch(words); found != nil {
		words = found[1]
	} else if question.MatchString(words) {
		return step{"I read what you attached.", tools.PageRead, map[string]any{"ref": ref}}
	}
	return step{"I add your words to the page.", notesName + "__append_to_page", map[string]any{"id": ref, "text": "- " + words}}
}

// attachedPage returns the ref of the prompt's first page or selection, if it has one, and the user's own words.
func attachedPage(prompt string) (ref, words string) {
	found := attachment.FindStringSubmatch(prompt)
	if found == nil {
		return "", ""
	}
	if quoted := attachedRef.FindStringSubmatch(found[1]); quoted != nil {
		ref, _ = strconv.Unquote(quoted[1]) // What is not a ref counts as none.
	}
	return ref, strings.TrimSpace(found[2])
}

// call names the tool as this agent's model must.
func (s step) call(request scripted.Request) (_ scripted.Reply, offered bool) {
	for _, name := range request.Tools {
		if name == s.tool || strings.HasSuffix(name, "_"+s.tool) {
			return scripted.Call(name, s.arguments), true
		}
	}
	// Reasonix reaches them all through one tool, and learns their names from the prompt.
	environment, _, _ := strings.Cut(request.Last().Text, "</environment>")
	return scripted.Call("use_capability", map[string]any{
		"action": "call", "capability_id": "mcp-tool:" + agent.ToolServer + "/" + s.tool, "arguments": s.arguments,
	}), slices.Contains(request.Tools, "use_capability") && strings.Contains(environment, s.tool)
}

func outcome(result string) string {
	switch read := pageText.FindStringSubmatch(result); {
	case read != nil: // A selection comes before its page.
		return "It says:\n\n" + quote(read[1])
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
