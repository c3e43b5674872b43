package slack

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"
	"unicode"

	slackapi "github.com/slack-go/slack"
	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const (
	howToLink = "To answer requests here, open Gatehouse, go to Settings, Slack, and send the command that it shows. To stop, send /gatehouse unlink."
	// tellWithin bounds the wait for Slack to take the reason of a refusal.
	tellWithin = 2 * time.Minute
)

var results = map[string]policy.Result{approveAction: policy.Allowed, denyAction: policy.Denied}

func (s *Service) click(ctx context.Context, click slackapi.InteractionCallback) {
	for _, action := range click.ActionCallback.BlockActions {
		if _, isAnswer := results[action.ActionID]; !isAnswer {
			continue
		}
		// Slack will not send an acknowledged click again, so it outlives a shutdown.
		answering, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
		err := s.answer(answering, click, action)
		cancel()
		if err != nil {
			s.tell(ctx, click, "Your answer was not taken: "+reason(ctx, err))
		}
	}
}

// answer finds out who clicked. Whether they may answer is for the approval service to say.
func (s *Service) answer(ctx context.Context, click slackapi.InteractionCallback, action *slackapi.BlockAction) error {
	db := s.db.WithContext(ctx)
	message, err := postgres.ByID[models.SlackMessage](db.Preload("Link"), "message", action.Value)
	if err != nil {
		return err
	}
	link := message.Link
	if link == nil || link.MemberID != click.User.ID || link.WorkspaceID != click.Team.ID {
		return fault.Forbidden.New("this Slack account is not linked to the Gatehouse user whom this message asked; link it under Settings, Slack")
	}
	// Marking it stale also mends a message whose buttons should be gone.
	first := db.Exec("UPDATE slack_messages SET last_click = ?, stale_since = clock_timestamp() WHERE id = ? AND last_click < ?", action.ActionTs, message.ID, action.ActionTs)
	if first.Error != nil || first.RowsAffected == 0 {
		return first.Error
	}
	card, err := s.cardOf(ctx, message)
	if err != nil {
		return err
	}
	if card.linkOnly && action.ActionID == approveAction {
		return fault.Forbidden.New("this request cannot be shown whole in Slack; answer it in the Gatehouse inbox")
	}
	_, err = s.approvals.AnswerAs(ctx, link.UserID, approval.Answer{ID: message.RequestID, Comment: "in Slack"}, results[action.ActionID])
	return err
}

func (s *Service) tell(ctx context.Context, click slackapi.InteractionCallback, text string) {
	ctx, cancel := context.WithTimeout(ctx, tellWithin)
	defer cancel()
	for {
		_, err := s.api.PostEphemeralContext(ctx, click.Channel.ID, click.User.ID,
			slackapi.MsgOptionText("Your answer was not taken.", false), slackapi.MsgOptionBlocks(section(text)))
		limited, isLimited := errors.AsType[*slackapi.RateLimitedError](err)
		if !isLimited {
			if err != nil {
				slog.WarnContext(ctx, "could not tell a person in Slack why their answer was refused", "error", err)
			}
			return
		}
		select {
		case <-ctx.Done():
		case <-time.After(max(limited.RetryAfter, time.Second)):
		}
	}
}

// command returns the reply to /gatehouse. Slack may repeat a command, which then changes nothing more.
func (s *Service) command(ctx context.Context, command slackapi.SlashCommand) string {
	account := models.SlackAccount{MemberID: command.UserID, MemberName: command.UserName, WorkspaceID: command.TeamID, WorkspaceName: command.TeamDomain}
	// Pasting can bring spaces and marks of style along.
	words := strings.FieldsFunc(strings.ToLower(command.Text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	switch {
	case len(words) == 2 && words[0] == "link":
		link, err := s.claim(ctx, words[1], account)
		if err != nil {
			return "Not linked: " + reason(ctx, err)
		}
		return clipped(fmt.Sprintf("Now go back to Gatehouse and confirm this account, whose member ID is %s. It will answer as %s. If that is not you, send /gatehouse unlink.", account.MemberID, link.UserID))
	case len(words) == 1 && words[0] == "unlink":
		if _, err := s.unlink(ctx, "(Slack member "+account.MemberID+")", func(db *gorm.DB) *gorm.DB { return linksOf(db, account) }); err != nil {
			return "Still linked: " + reason(ctx, err)
		}
		return "This Slack account is now linked to nobody in Gatehouse."
	}
	return howToLink
}

// reason keeps in the log what is not fit to show.
func reason(ctx context.Context, err error) string {
	if !fault.Is(err) {
		slog.ErrorContext(ctx, "could not do what a person asked in Slack", "error", err)
	}
	return clipped(fault.MessageOr(err, "Gatehouse could not do that just now; try again, or use its console") + ".")
}
