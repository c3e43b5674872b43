package project

import (
	"context"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/idempotency"
	"github.com/gatehouse-agents/gatehouse/models"
)

// CreateOnce is Create under an idempotency key.
func (s *Service) CreateOnce(ctx context.Context, p auth.Principal, key, name string) (*models.Project, error) {
	return idempotency.Creation[*models.Project]{
		Action: "project.create", Input: name,
		Create: func(ctx context.Context) (*models.Project, error) { return s.Create(ctx, p, name) },
		Recall: func(ids []string) (*models.Project, error) { return s.Get(ctx, p, ids[0]) },
	}.Once(ctx, s.db.DB, p, key)
}
