package identity

import (
	"context"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/idempotency"
)

// CreateCallerOnce is CreateCaller under an idempotency key. Only a token's hash is stored, so a repeat gets a new token.
func (s *Service) CreateCallerOnce(ctx context.Context, p auth.Principal, key string, spec NewCaller) (*Issued, error) {
	return idempotency.Creation[*Issued]{
		Action: "caller.create", Input: spec,
		Create: func(ctx context.Context) (*Issued, error) { return s.CreateCaller(ctx, p, spec) },
		Recall: func(ids []string) (*Issued, error) {
			caller, err := s.Caller(ctx, p, ids[0])
			if err != nil {
				return nil, err
			}
			return s.RotateToken(ctx, p, caller.ID, caller.ExpiresAt)
		},
	}.Once(ctx, s.db.DB, p, key)
}
