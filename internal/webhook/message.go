package webhook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/mask"
	"github.com/gatehouse-agents/gatehouse/internal/terminal"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// maxQuote keeps a message well within what Slack shows whole.
const maxQuote = 1500

var verbs = map[policy.Type]string{
	policy.CommandLine: "run", policy.NetworkAccess: "connect to", policy.Function: "call", policy.FileAccess: "access", policy.DataAccess: "access",
}

func requestMessage(r *models.PermissionRequest) models.WebhookMessage {
	who := fmt.Sprintf("%s (%s)", r.Caller.Name, cmp.Or(r.Caller.Owner.Name, r.UserID))
	verb := cmp.Or(strings.ToLower(string(r.Access)), verbs[r.PermissionType])
	message := models.WebhookMessage{
		At: r.CreatedAt, Headline: who + " asks to " + verb + ":", Quote: mask.Secrets(r.Resource), Path: "/inbox?request=" + r.ID,
		Data: map[string]any{
			"id": r.ID, "status": r.Status, "userId": r.UserID, "callerId": r.CallerID, "callerName": r.Caller.Name,
			"permissionType": r.PermissionType, "resource": mask.Secrets(r.Resource), "reason": mask.Secrets(r.Standing().Reason),
			"createdAt": r.CreatedAt, "expiresAt": r.ExpiresAt,
		},
	}
	for name, value := range map[string]string{
		"access": string(r.Access), "cwd": r.Cwd, "tool": r.Tool, "projectId": r.ProjectID, "runId": r.RunID,
		"decidedBy": string(r.EndStage), "answeredByUserId": r.AnsweredByUserID, "comment": r.Comment,
	} {
		if value != "" {
			message.Data[name] = mask.Secrets(value)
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
	text := inert(message.Headline)
	if quote := []rune(message.Quote); len(quote) > 0 {
		shown := min(len(quote), maxQuote)
		text += "\n```\n" + inert(string(quote[:shown])) + "\n```"
		if shown < len(quote) {
			text += fmt.Sprintf("\n%d more characters are not shown here.", len(quote)-shown)
		}
	}
	if link != "" {
		text += "\n<" + link + "|Open in Gatehouse>"
	}
	return text
}

var slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "``", "`\\x60")

// inert keeps an agent's text from mentioning people, making links, leaving its code block or hiding characters.
func inert(text string) string { return slackEscapes.Replace(terminal.Lines(text, "")) }
