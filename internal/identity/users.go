package identity

import (
	"context"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/page"
	"github.com/gatehouse-agents/gatehouse/models"
)

// Viewer returns p's user, with the role of p's token.
func (s *Service) Viewer(ctx context.Context, p auth.Principal) (*models.User, error) {
	if err := p.RequireRole(auth.RoleUser); err != nil {
		return nil, err
	}
	user, err := postgres.ByID[models.User](s.db.WithContext(ctx), "user", p.UserID)
	if err != nil {
		return nil, err
	}
	user.Role = p.Role
	return user, nil
}

// Users lists those whose id, name or email holds search.
func (s *Service) Users(ctx context.Context, p auth.Principal, search string, request page.Request) (*page.Of[models.User], error) {
	if err := p.RequireRole(auth.RoleAuditor); err != nil {
		return nil, err
	}
	query := s.db.WithContext(ctx).Where("strpos(lower(concat_ws(' ', name, email, id) COLLATE \"default\"), lower(?)) > 0", search)
	return page.Up(query, request, "id", func(u *models.User) string { return u.ID })
}

// UserUpdate changes the fields that are not nil.
type UserUpdate struct {
	UserID            string
	Disabled          *bool
	CanCreateCurators *bool
}

// UpdateUser is for admins. Disabling a user also cancels their pending requests, and ends what they allowed others.
func (s *Service) UpdateUser(ctx context.Context, p auth.Principal, update UserUpdate) (user *models.User, err error) {
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return nil, err
	}
	disabling := update.Disabled != nil && *update.Disabled
	if update.UserID == p.UserID && disabling {
		return nil, fault.InvalidInput.New("you cannot disable yourself; another admin can")
	}
	err = change.Plain(ctx, s.db.DB, p.UserID, func(tx change.Tx) error {
		if disabling {
			if err := approval.WithdrawAllows(tx, update.UserID, ""); err != nil {
				return err
			}
		}
		if err := tx.Outdate(update.UserID); err != nil {
			return err
		}
		before, err := postgres.ByID[models.User](tx.DB, "user", update.UserID)
		if err != nil {
			return err
		}
		user = new(*before)
		change.Set(&user.Disabled, update.Disabled)
		change.Set(&user.CanCreateCurators, update.CanCreateCurators)
		if err := tx.Select("disabled", "can_create_curators").Updates(user).Error; err != nil {
			return err
		}
		if user.Disabled {
			if err := approval.CancelAll(tx.DB, models.Check{UserID: user.ID}, "the user was disabled"); err != nil {
				return err
			}
			if err := postgres.Notify(tx.DB, usersChannel, ""); err != nil {
				return err
			}
		}
		return tx.Record("user.update", user.ID, before, user)
	})
	return user, err
}
