package webhook

import (
	"context"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/idempotency"
	"github.com/gatehouse-agents/gatehouse/models"
)

// CreateOnce is Create under an idempotency key. A repeat gets the secret too, since the first answer never came.
func (s *Service) CreateOnce(ctx context.Context, p auth.Principal, key string, spec Spec) (*Created, error) {
	return idempotency.Creation[*Created]{
		Action: "webhook.create", Input: spec,
		Create: func(ctx context.Context) (*Created, error) { return s.Create(ctx, p, spec) },
		Recall: func(ids []string) (*Created, error) {
			if err := p.RequireRole(auth.RoleAdmin); err != nil {
				return nil, err
			}
			hook, err := postgres.ByID[models.Webhook](s.db.WithContext(ctx), "webhook", ids[0])
			if err != nil {
				return nil, err
			}
			return &Created{Webhook: hook, Secret: hook.Secret}, nil
		},
	}.Once(ctx, s.db.DB, p, key)
}
