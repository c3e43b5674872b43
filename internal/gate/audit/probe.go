package audit

import (
	"context"
	"math/rand/v2"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/models"
)

// Probe says why no entry could be made durable now. It writes one, takes it
// back and commits, since a full or read-only database still answers a ping.
func Probe(ctx context.Context, db *postgres.DB) error {
	return db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		if err := tx.Exec("SAVEPOINT probe").Error; err != nil {
			return err
		}
		// An id of its own leaves no gap in the log, and waits for no other replica's probe.
		if err := Append(tx, &models.AuditEntry{ID: -1 - rand.Int64(), Timestamp: time.Now()}); err != nil { //nolint:gosec // It guards nothing.
			return err
		}
		return tx.Exec("ROLLBACK TO probe").Error
	})
}
