package rules

import (
	"context"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/policyfile/condition"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
)

// Callbacks returns them in the order that they run.
func (s *Service) Callbacks(ctx context.Context, p auth.Principal) (_ []*models.Callback, err error) {
	defer fault.While("list the callbacks", &err)
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return nil, err
	}
	return loadCallbacks(s.db.WithContext(ctx))
}

func loadCallbacks(db *gorm.DB) (callbacks []*models.Callback, err error) {
	err = db.Order("position").Find(&callbacks).Error
	return callbacks, err
}

// CreateCallback appends a callback.
func (s *Service) CreateCallback(ctx context.Context, p auth.Principal, spec models.CallbackSpec) (*models.Callback, error) {
	callback := &models.Callback{ID: models.NewID(), CallbackSpec: spec}
	return callback, s.edit(ctx, p, func(tx change.Tx) error {
		if err := condition.Check(spec); err != nil {
			return err
		}
		others, err := loadCallbacks(tx.DB)
		if err != nil {
			return err
		}
		if len(others) >= condition.MaxCallbacks {
			return fault.LimitExceeded.New("there are already %d callbacks; delete one, or join two conditions with ||", len(others))
		}
		if len(others) > 0 {
			callback.Position = others[len(others)-1].Position + 1
		}
		if err := tx.Create(callback).Error; err != nil {
			return err
		}
		return tx.Record("callback.create", callback.ID, nil, callback)
	})
}

// UpdateCallback edits a callback as it is saved now, keeping its id and its place.
func (s *Service) UpdateCallback(ctx context.Context, p auth.Principal, id string, edit func(*models.CallbackSpec)) (*models.Callback, error) {
	return s.editCallback(ctx, p, id, func(tx change.Tx, callback *models.Callback) error {
		before := *callback
		edit(&callback.CallbackSpec)
		if err := condition.Check(callback.CallbackSpec); err != nil {
			return err
		}
		if err := tx.Save(callback).Error; err != nil {
			return err
		}
		return tx.Record("callback.update", id, before, callback)
	})
}

// MoveCallback puts a callback just before another, or last if beforeID is empty.
func (s *Service) MoveCallback(ctx context.Context, p auth.Principal, id, beforeID string) (*models.Callback, error) {
	return s.editCallback(ctx, p, id, func(tx change.Tx, callback *models.Callback) error {
		return move[models.Callback](tx, "callback.move", id, callback.Name, beforeID)
	})
}

// DeleteCallback removes a callback, and returns it as it was.
func (s *Service) DeleteCallback(ctx context.Context, p auth.Principal, id string) (*models.Callback, error) {
	return s.editCallback(ctx, p, id, func(tx change.Tx, callback *models.Callback) error {
		if err := tx.Delete(callback).Error; err != nil {
			return err
		}
		return tx.Record("callback.delete", id, callback, nil)
	})
}

func (s *Service) editCallback(ctx context.Context, p auth.Principal, id string, apply func(change.Tx, *models.Callback) error) (callback *models.Callback, err error) {
	err = s.edit(ctx, p, func(tx change.Tx) error {
		if callback, err = postgres.ByID[models.Callback](tx.DB, "callback", id); err != nil {
			return err
		}
		return apply(tx, callback)
	})
	return callback, err
}
