package identity

import (
	"context"
	"fmt"
	"strings"

	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/models"
)

const maxNamesakes = 20

// UsersNamed returns those whom a person may mean by the text. The user with exactly that id comes first.
func (s *Service) UsersNamed(ctx context.Context, p auth.Principal, text string) ([]*models.User, error) {
	if err := p.RequireRole(auth.RoleAuditor); err != nil {
		return nil, err
	}
	users := []*models.User{}
	if text = strings.TrimSpace(text); text == "" {
		return users, nil
	}
	err := s.db.WithContext(ctx).
		Where(`lower(?) IN (lower(id COLLATE "default"), lower(name), lower(email))`, text).
		Order(clause.OrderBy{Expression: clause.Expr{SQL: "id <> ?, id", Vars: []any{text}}}).
		Limit(maxNamesakes).Find(&users).Error
	if err != nil {
		return nil, fmt.Errorf("looking up users by name: %w", err)
	}
	return users, nil
}
