package run

import (
	"context"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/idempotency"
	"github.com/gatehouse-agents/gatehouse/models"
)

const startAction = "run.start"

// StartOnce is Start under an idempotency key.
func (s *Service) StartOnce(ctx context.Context, p auth.Principal, key string, in Input) (*models.Run, error) {
	return idempotency.Creation[*models.Run]{
		Action: startAction, Input: in,
		Create: func(ctx context.Context) (*models.Run, error) { return s.Start(ctx, p, in) },
		Recall: func(ids []string) (*models.Run, error) { return s.Get(ctx, p, ids[0]) },
	}.Once(ctx, s.db.DB, p, key)
}
