package slack

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	slackapi "github.com/slack-go/slack"
	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/models"
)

const (
	// holdFor is how long a message waits for a sender that died. A live one is done within half of it.
	holdFor     = 4 * callTimeout
	maxBackoff  = time.Minute
	maxPause    = time.Hour
	giveUpAfter = 24 * time.Hour
)

// takeNext serves first whoever was served longest ago, so that one agent's flood does not hold up other people.
const takeNext = `UPDATE slack_messages SET held_until = now() + make_interval(secs => ?) WHERE id = (
	SELECT m.id FROM slack_messages m, slack_state
	WHERE stale_since IS NOT NULL AND held_until <= now()
		AND CASE WHEN m.timestamp = '' THEN posts_paused_until ELSE updates_paused_until END <= now()
	ORDER BY (SELECT max(held_until) FROM slack_messages WHERE link_id = m.link_id), m.id
	LIMIT 1 FOR NO KEY UPDATE OF m SKIP LOCKED) RETURNING *`

// sendStale holds no connection to the database while it waits for Slack.
func (s *Service) sendStale(ctx context.Context) error {
	for {
		var message models.SlackMessage
		if err := s.db.WithContext(ctx).Raw(takeNext, holdFor.Seconds()).Scan(&message).Error; err != nil || message.ID == "" {
			return err
		}
		s.stale.Ring("") // Another sender can take the next.

		// A post that a shutdown cut short would be made twice.
		ctx := context.WithoutCancel(ctx)
		if err := s.settle(ctx, &message, s.send(ctx, &message)); err != nil {
			return err
		}
	}
}

// send makes Slack show the request as it is now, whatever changes lie between.
func (s *Service) send(ctx context.Context, message *models.SlackMessage) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	card, err := s.cardOf(ctx, message)
	if err != nil {
		return err
	}
	isTooLate := message.Timestamp == "" && !card.canDeny
	if isTooLate || bytes.Equal(card.hash(), message.Shown) {
		return nil
	}
	message.Shown = nil // A call that fails may still have worked.
	err = s.show(ctx, message, card)
	if refusedWith(err, "invalid_blocks", "msg_blocks_too_long", "msg_too_long") {
		err = s.show(ctx, message, card.withoutDetails())
	}
	if err == nil {
		message.Shown = card.hash()
	}
	return err
}

func (s *Service) show(ctx context.Context, message *models.SlackMessage, card card) error {
	content := slackapi.MsgOptionCompose(slackapi.MsgOptionText(card.notification(), false), slackapi.MsgOptionBlocks(card.blocks()...))
	if message.Timestamp != "" {
		_, _, _, err := s.api.UpdateMessageContext(ctx, message.Channel, message.Timestamp, content)
		return err
	}
	channel, timestamp, err := s.api.PostMessageContext(ctx, message.Link.MemberID, content,
		slackapi.MsgOptionDisableLinkUnfurl(), slackapi.MsgOptionDisableMediaUnfurl())
	if err == nil {
		message.Channel, message.Timestamp = channel, timestamp
	}
	return err
}

// settle records how a send went. A message that was marked meanwhile stays stale.
func (s *Service) settle(ctx context.Context, message *models.SlackMessage, failure error) error {
	db := s.db.WithContext(ctx)
	columns := map[string]any{"channel": message.Channel, "timestamp": message.Timestamp, "shown": message.Shown, "held_until": fromNow(0)}
	limited, isLimited := errors.AsType[*slackapi.RateLimitedError](failure)
	switch {
	case isLimited:
		if err := pause(db, message, limited.RetryAfter); err != nil {
			return err
		}
	case failure == nil || isFinal(failure) || message.Failures > 0 && time.Since(*message.StaleSince) > giveUpAfter:
		columns["stale_since"], columns["failures"] = gorm.Expr("NULLIF(stale_since, ?)", message.StaleSince), 0
	default:
		columns["held_until"], columns["failures"] = fromNow(min(time.Second<<min(message.Failures, 10), maxBackoff)), message.Failures+1
	}
	if failure != nil && message.Failures == 0 {
		slog.WarnContext(ctx, "could not send a message to Slack", "request", message.RequestID, "error", failure)
	}
	return db.Model(&models.SlackMessage{}).Where("id = ? AND held_until = ?", message.ID, message.HeldUntil).Updates(columns).Error
}

// pause keeps every replica from the method that Slack has limited.
func pause(db *gorm.DB, message *models.SlackMessage, wait time.Duration) error {
	column := "updates_paused_until"
	if message.Timestamp == "" {
		column = "posts_paused_until"
	}
	return db.Exec("UPDATE slack_state SET "+column+" = GREATEST("+column+", ?)", fromNow(min(max(wait, time.Second), maxPause))).Error
}

func fromNow(wait time.Duration) any {
	return gorm.Expr("now() + make_interval(secs => ?)", wait.Seconds())
}

// isFinal reports whether the person or the message is gone. A bad token is not final, since an operator mends it.
func isFinal(err error) bool {
	return refusedWith(err, "channel_not_found", "user_not_found", "user_disabled", "is_archived", "message_not_found", "cant_update_message", "edit_window_closed")
}

func refusedWith(err error, codes ...string) bool {
	refusal, ok := errors.AsType[slackapi.SlackErrorResponse](err)
	return ok && slices.Contains(codes, refusal.Err)
}
