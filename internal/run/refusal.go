package run

import (
	"context"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/internal/agent"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/gate"
	"github.com/gatehouse-agents/gatehouse/internal/redact"
	"github.com/gatehouse-agents/gatehouse/internal/run/gateway"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const (
	maxRefusalTitle   = 600
	maxRetoldRefusals = 10
)

func refusalOf(title, reason string) models.RunNotice {
	return models.RunNotice{
		Kind: models.NoticeRefused, Title: new(input.Cut(redact.Secrets(title), maxRefusalTitle)), Reason: new(input.Cut(reason, 2*input.MaxNote)),
	}
}

// checkCall is check, and shows a refusal in the conversation.
func (t *turn) checkCall(ctx context.Context, in gate.Input) (*models.Decision, error) {
	decision, err := t.check(ctx, in)
	title := in.Description
	if !strings.Contains(title, in.Resource) { // Some agents give only the tool's name.
		title = strings.TrimSpace(title + " " + in.Resource)
	}
	switch {
	case ctx.Err() != nil:
	case err != nil:
		t.events.notice(refusalOf(title, redact.Secrets(fault.MessageOr(err, "the permission check failed"))))
	case decision.Result == policy.Denied:
		notice := refusalOf(title, decision.Reason)
		if request := decision.Request; request != nil {
			if request.Status == models.RequestCancelled {
				break
			}
			if request.Comment != "" {
				notice.Reason, notice.Comment = new(strings.TrimSuffix(*notice.Reason, ": "+request.Comment)), &request.Comment
			}
			if t.events.showed(request.ID) {
				notice.RequestID = &request.ID
			}
		}
		t.events.notice(notice)
	}
	return decision, err
}

// passOn gives the model the reason that ACP's reply cannot carry.
func (t *turn) passOn(model *gateway.Relay, call agent.RefusedCall) {
	notice := refusalOf(call.Title, call.Reason)
	if !call.Checked {
		t.events.notice(notice)
	}
	model.Tell(call.CallID, "Gatehouse adds: "+inWords(notice))
}

// earlierRefusals begins a prompt with the refusals of the last completed run and of any since.
// An agent's session lacks their reasons, and the model never heard of one that ended a turn.
func (t *turn) earlierRefusals(ctx context.Context) (string, error) {
	var lines []string
	err := t.db.WithContext(ctx).Raw(`SELECT text FROM run_events WHERE notice ->> 'kind' = @kind AND run_id IN (
		SELECT id FROM runs WHERE conversation_id = @conversation AND id >= (
			SELECT coalesce(max(id), '') FROM runs WHERE conversation_id = @conversation AND status = 'COMPLETED')
	) ORDER BY run_id DESC, number DESC LIMIT @limit`,
		map[string]any{"kind": models.NoticeRefused, "conversation": t.run.ConversationID, "limit": maxRetoldRefusals}).Scan(&lines).Error
	if len(lines) == 0 {
		return "", err
	}
	slices.Reverse(lines)
	// The agent chose each title, perhaps as a page told it to. None may end the list and go on as the user.
	list := strings.ReplaceAll(strings.Join(lines, "\n- "), "<", `\u003c`)
	return "<refused-before-this-prompt>\n- " + list + "\n</refused-before-this-prompt>\n\n", err
}
