package app

import (
	"context"
	"errors"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/postgres"
)

const retentionInterval = time.Hour

// retain removes what has outlived RetentionDays, at the start and then every hour.
func (a *App) retain(ctx context.Context) {
	now := postgres.NewAlarm()
	now.Ring("")
	now.Loop(ctx, retentionInterval, "remove old audit entries and requests", func(ctx context.Context) error {
		cutoff := time.Now().AddDate(0, 0, -a.Config.RetentionDays)
		return errors.Join(a.Chain.Seal(ctx), a.Chain.RemoveBefore(ctx, cutoff), a.Approvals.RemoveBefore(ctx, cutoff))
	})
}
