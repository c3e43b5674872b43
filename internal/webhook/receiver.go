package webhook

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
)

const (
	// maxPause keeps a mistaken Retry-After from silencing a webhook for good.
	maxPause = 24 * time.Hour
	// receiverActor stands in the change log for a receiver that ended its own webhook.
	receiverActor = "(webhook receiver)"
)

// retryAfter reads the header's two forms, seconds and a date. It is not positive if the header asks for no wait.
func retryAfter(header string, now time.Time) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return min(time.Duration(seconds)*time.Second, maxPause)
	}
	if date, err := http.ParseTime(header); err == nil {
		return min(date.Sub(now), maxPause)
	}
	return 0
}

// stillAt selects a webhook unless an admin has pointed it elsewhere since it was read.
func stillAt(db *gorm.DB, hook *models.Webhook) *gorm.DB {
	return db.Model(&models.Webhook{}).Where("id = ? AND url = ?", hook.ID, hook.URL)
}

// pause holds back all of a webhook's messages, since a receiver's limit is not on one of them.
func (c *courier) pause(ctx context.Context, hook *models.Webhook, wait time.Duration) error {
	if wait <= 0 {
		return nil
	}
	return stillAt(c.db.WithContext(ctx), hook).Update("paused_until", gorm.Expr("GREATEST(paused_until, ?)", time.Now().Add(wait))).Error
}

func (c *courier) disable(ctx context.Context, hook *models.Webhook) error {
	return change.Plain(ctx, c.db.DB, receiverActor, func(tx change.Tx) error {
		result := stillAt(tx.DB, hook).Where("enabled").Update("enabled", false)
		if result.RowsAffected == 0 {
			return result.Error
		}
		before, after := *hook, *hook
		before.Enabled, after.Enabled = true, false
		return tx.Record("webhook.update", hook.ID, before, after)
	})
}
