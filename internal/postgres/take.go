package postgres

import (
	"errors"
	"fmt"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
)

// ByID returns the row of query with this id, or a not_found fault that calls it noun.
func ByID[T any](query *gorm.DB, noun, id string) (*T, error) {
	if err := input.Text("the id", id, input.MaxName); err != nil {
		return nil, err
	}
	row := new(T)
	err := query.Take(row, "id = ?", id).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		return nil, fault.NotFound.New("there is no %s %q", noun, id)
	}
	if err != nil {
		return nil, fmt.Errorf("read the %s: %w", noun, err)
	}
	return row, nil
}
