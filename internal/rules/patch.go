package rules

import (
	"context"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
)

// Patch edits a rule as it is saved now, so that the fields which edit leaves alone keep others' changes.
func (s *Service) Patch(ctx context.Context, p auth.Principal, id string, edit func(*models.RuleSpec)) (*Saved, error) {
	return s.save(ctx, p, func(tx change.Tx) ([]*models.ACLRule, error) {
		rule, err := findRule(tx.DB, id)
		if err != nil {
			return nil, err
		}
		edit(&rule.RuleSpec)
		return updateRule(tx, id, rule.RuleSpec)
	})
}
