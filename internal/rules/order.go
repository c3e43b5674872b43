package rules

import (
	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
)

// The lists that admins order are tables of T with a unique, deferred position column.

type placed struct{ Position int64 }

// place is where an item stands as admins see it, counting from 1. Stored positions have gaps.
type place struct {
	Name     string `json:"name"`
	Position int64  `json:"position"`
}

func placeOf(table *gorm.DB, name string, position int64) (place, error) {
	at := place{Name: name}
	err := table.Where("position <= ?", position).Count(&at.Position).Error
	return at, err
}

func lastPosition[T any](tx *gorm.DB) (last int64, err error) {
	err = tx.Model(new(T)).Select("coalesce(max(position), 0)").Row().Scan(&last)
	return last, err
}

// move puts the row with this id just before another, or last if beforeID is empty.
func move[T any](tx change.Tx, action, id, name, beforeID string) error {
	table := func() *gorm.DB { return tx.Model(new(T)) }
	from, err := postgres.ByID[placed](table(), "item", id)
	if err != nil {
		return err
	}
	was, err := placeOf(table(), name, from.Position)
	if err != nil {
		return err
	}
	last, err := lastPosition[T](tx.DB)
	to := &placed{Position: last + 1}
	if err == nil && beforeID != "" {
		to, err = postgres.ByID[placed](table(), "item", beforeID)
	}
	if err != nil {
		return err
	}
	if err := table().Where("position >= ?", to.Position).Update("position", gorm.Expr("position + 1")).Error; err != nil {
		return err
	}
	if err := table().Where("id = ?", id).Update("position", to.Position).Error; err != nil {
		return err
	}
	is, err := placeOf(table(), name, to.Position)
	if err != nil {
		return err
	}
	return tx.Record(action, id, was, is)
}
