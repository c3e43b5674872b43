package slack

import (
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/internal/redact"
	"github.com/gatehouse-agents/gatehouse/internal/redact/terminal"
	"github.com/gatehouse-agents/gatehouse/internal/webhook"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Slack allows 50 blocks, and 3,000 characters in each. Bytes are counted here, which are never fewer.
const (
	maxSections     = 40
	maxSectionBytes = 3000
	maxDetailBytes  = 8000
	maxLineRunes    = 500
)

// details returns a section for each thing that an answer rests on, or nil unless all can be shown.
func details(r *models.PermissionRequest, diff string) (sections []string) {
	if slices.ContainsFunc(r.Actions(), mayUseMasked) {
		return nil
	}
	size := 0
	for _, field := range fields(r, diff) {
		if field.text == "" {
			continue
		}
		masked := field.masked()
		if masked != field.text && strings.Contains(masked, redact.Hidden) {
			field.label += " (" + redact.Hidden + " hides what looks like a secret)"
		}
		text := field.label + ":\n" + quoted(masked)
		// What a mask hides counts too, or a long or cut text could pass for a short and whole one.
		length := max(len(text), len(field.text))
		if size += length; length > maxSectionBytes || size > maxDetailBytes || len(sections) == maxSections {
			return nil
		}
		sections = append(sections, text)
	}
	return sections
}

// mayUseMasked finds commands such as TOKEN=production; dropdb $TOKEN, whose mask hides what they do.
func mayUseMasked(a policy.Action) bool {
	return a.Type == policy.CommandLine && strings.ContainsAny(a.Resource, "$`") && redact.Secrets(a.Resource) != a.Resource
}

type field struct{ label, text string }

const argumentsLabel = "With the arguments"

// masked may cut arguments, but only those that are too long for a section anyway.
func (f field) masked() string {
	if f.label != argumentsLabel {
		return redact.Secrets(f.text)
	}
	shown, _ := approval.ShownArguments(f.text)
	return shown
}

// fields puts the agent's own account first, so that the request itself is next to the buttons.
func fields(r *models.PermissionRequest, diff string) []field {
	list := []field{{"The agent says", r.Description}}
	lead := "It asks to "
	for i, action := range r.Actions() {
		list = append(list, field{lead + webhook.Verb(action), action.Resource}, field{argumentsLabel, action.Arguments})
		if i == 0 || action.Cwd != r.Cwd {
			list = append(list, field{"In the folder", action.Cwd})
		}
		if i == 0 || action.Tool != r.Tool {
			list = append(list, field{"With the tool", action.Tool})
		}
		lead = "And to "
	}
	return append(list, field{"The change", diff}, field{"What that does", effects(r)}, field{"Why it asks", r.Reason}, field{"Warning", r.Warning})
}

// effects lists what is not yet allowed of what the commands do, which their text may not show.
func effects(r *models.PermissionRequest) string {
	var list []string
	for _, part := range r.Parts() {
		if part.Effect != "" && part.Result != policy.Allowed && !slices.Contains(list, part.Effect) {
			list = append(list, part.Effect)
		}
	}
	return strings.Join(list, "\n")
}

// quoted puts a bar before each line, so that none can pose as ours, and a break shows even where Slack joins lines.
func quoted(text string) string {
	return "│ " + literal.Replace(terminal.Lines(text, "│ "))
}

// clipped is for a line that no answer rests on.
func clipped(text string) string {
	runes := []rune(literal.Replace(terminal.Line(redact.Secrets(text))))
	if len(runes) > maxLineRunes {
		return string(runes[:maxLineRunes]) + "…"
	}
	return string(runes)
}

// literal deals with what Slack's apps may do even to plain text: link an address, or decode an entity.
var literal = strings.NewReplacer("://", "[:]//", "&lt;", `\x26lt;`, "&gt;", `\x26gt;`, "&amp;", `\x26amp;`)
