package approval

import (
	"context"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// RemoveBefore removes the requests that ended before cutoff, a few at a time.
func (s *Service) RemoveBefore(ctx context.Context, cutoff time.Time) (err error) {
	defer fault.While("remove old requests", &err)
	const perTransaction = 500
	for {
		removed, err := s.db.Pool.Exec(ctx, `DELETE FROM permission_requests WHERE id IN (
			SELECT id FROM permission_requests WHERE ended_at < $1 LIMIT $2 FOR UPDATE SKIP LOCKED)`, cutoff, perTransaction)
		if err != nil || removed.RowsAffected() < perTransaction {
			return err
		}
	}
}
