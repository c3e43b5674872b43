package webhook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"sort"
	"strings"
	"unicode/utf16"

	"github.com/gatehouse-agents/gatehouse/internal/gate/audit"
	"github.com/gatehouse-agents/gatehouse/internal/redact"
	"github.com/gatehouse-agents/gatehouse/internal/redact/terminal"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// maxSlackPart bounds the headline and the quote as they are sent. Slack splits a message past 4,000 characters.
const maxSlackPart = 1500

var verbs = map[policy.Type]string{
	policy.CommandLine: "run", policy.NetworkAccess: "connect to", policy.Function: "call", policy.FileAccess: "access", policy.DataAccess: "access",
}

// Verb says what an action does, to follow "asks to".
func Verb(a policy.Action) string { return cmp.Or(strings.ToLower(string(a.Access)), verbs[a.Type]) }

func requestMessage(r *models.PermissionRequest) models.WebhookMessage {
	who := fmt.Sprintf("%s (%s)", r.Caller.Name, cmp.Or(r.Caller.Owner.Name, r.UserID))
	verb, actions := Verb(r.Action), audit.Masked(r.Actions())
	own, also := actions[0], actions[1:]
	message := models.WebhookMessage{
		At: r.CreatedAt, Headline: who + " asks to " + verb + ":", Quote: quote(own), Path: r.ConsolePath(),
		Data: map[string]any{
			"id": r.ID, "status": r.Status, "userId": r.UserID, "callerId": r.CallerID, "callerName": r.Caller.Name,
			"permissionType": r.Type, "resource": own.Resource, "reason": redact.Secrets(r.Standing().Reason),
			"createdAt": r.CreatedAt, "expiresAt": r.ExpiresAt,
		},
	}
	for _, a := range also {
		message.Quote += "\nand " + Verb(a) + ": " + quote(a)
	}
	if own.Arguments != "" {
		message.Data["arguments"] = own.Arguments
	}
	if len(also) > 0 {
		message.Data["also"] = also
	}
	for name, value := range map[string]string{
		"access": string(r.Access), "cwd": r.Cwd, "tool": r.Tool, "projectId": r.ProjectID, "runId": r.RunID,
		"decidedBy": string(r.EndStage), "answeredByUserId": r.AnsweredByUserID, "comment": r.Comment,
	} {
		if value != "" {
			message.Data[name] = redact.Secrets(value)
		}
	}
	if r.EndedAt != nil {
		outcome := strings.ToLower(string(r.Status))
		if r.EndStage == policy.StageUser {
			outcome += " by " + r.AnsweredByUserID
		}
		message.At, message.Headline = *r.EndedAt, fmt.Sprintf("The request of %s to %s this is %s:", who, verb, outcome)
	}
	return message
}

func quote(a policy.Action) string {
	if a.Arguments == "" {
		return a.Resource
	}
	return a.Resource + " " + a.Arguments
}

// render returns a delivery's body. With no publicURL there is no link.
func render(delivery *models.WebhookDelivery, publicURL string) ([]byte, error) {
	message, link := delivery.Message, ""
	if publicURL != "" && message.Path != "" {
		link = publicURL + message.Path
	}
	if delivery.Webhook.Format == models.FormatSlack {
		return json.Marshal(map[string]any{"text": slackText(message, link), "parse": "none", "unfurl_links": false, "unfurl_media": false})
	}
	data := maps.Clone(message.Data)
	if link != "" {
		data["url"] = link
	}
	return json.Marshal(map[string]any{"type": delivery.EventType, "timestamp": message.At.UTC(), "data": data})
}

func slackText(message models.WebhookMessage, link string) string {
	text, left := fit(message.Headline)
	if left > 0 {
		text += "…"
	}
	if message.Quote != "" {
		quote, left := fit(message.Quote)
		text += "\n```\n" + quote + "\n```"
		if left > 0 {
			text += fmt.Sprintf("\n%d more characters are not shown here.", left)
		}
	}
	if link != "" {
		text += "\n<" + link + "|Open in Gatehouse>"
	}
	return text
}

// fit returns as much of text as fits once it is inert, and how many characters are left out. No escape is cut in two.
func fit(text string) (shown string, left int) {
	runes := []rune(text)
	count := sort.Search(min(len(runes), maxSlackPart), func(i int) bool {
		return len(utf16.Encode([]rune(inert(string(runes[:i+1]))))) > maxSlackPart
	})
	return inert(string(runes[:count])), len(runes) - count
}

var slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "``", "`\\x60")

// inert keeps an agent's text from mentioning people, making links, leaving its code block or hiding characters.
func inert(text string) string { return slackEscapes.Replace(terminal.Lines(text, "")) }
