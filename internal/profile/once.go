package profile

import (
	"context"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/idempotency"
)

// CreateOnce is Create under an idempotency key.
func (s *Service) CreateOnce(ctx context.Context, p auth.Principal, key string, in NewProfile) (*Access, error) {
	return idempotency.Creation[*Access]{
		Action: "profile.create", Input: in,
		Create: func(ctx context.Context) (*Access, error) { return s.Create(ctx, p, in) },
		Recall: func(ids []string) (*Access, error) { return s.Authorize(ctx, p, ids[0], See) },
	}.Once(ctx, s.db.DB, p, key)
}
