package rules

import (
	"context"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/idempotency"
	"github.com/gatehouse-agents/gatehouse/models"
)

// CreateOnce is Create under an idempotency key.
func (s *Service) CreateOnce(ctx context.Context, p auth.Principal, key string, specs []models.RuleSpec) (*Saved, error) {
	return idempotency.Creation[*Saved]{
		Action: "aclRule.create", Input: specs,
		Create: func(ctx context.Context) (*Saved, error) { return s.Create(ctx, p, specs) },
		Recall: func(ids []string) (*Saved, error) {
			return s.save(ctx, p, func(tx change.Tx) (rules []*models.ACLRule, err error) {
				rules = make([]*models.ACLRule, len(ids))
				for i, id := range ids {
					if rules[i], err = findRule(tx.DB, id); err != nil {
						return nil, err
					}
				}
				return rules, nil
			})
		},
	}.Once(ctx, s.db.DB, p, key)
}

// CreateCallbackOnce is CreateCallback under an idempotency key.
func (s *Service) CreateCallbackOnce(ctx context.Context, p auth.Principal, key string, spec models.CallbackSpec) (*models.Callback, error) {
	return idempotency.Creation[*models.Callback]{
		Action: "callback.create", Input: spec,
		Create: func(ctx context.Context) (*models.Callback, error) { return s.CreateCallback(ctx, p, spec) },
		Recall: func(ids []string) (*models.Callback, error) {
			if err := p.RequireRole(auth.RoleAdmin); err != nil {
				return nil, err
			}
			return postgres.ByID[models.Callback](s.db.WithContext(ctx), "callback", ids[0])
		},
	}.Once(ctx, s.db.DB, p, key)
}
