// Package change is the one way to change a setting: in a transaction that
// records who changed what, and that raises the version of the snapshots that
// the change outdates.
//
// Locks are taken in one order: the global version, a project, users, the request clock.
package change

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/idempotency"
	"github.com/gatehouse-agents/gatehouse/internal/redact"
	"github.com/gatehouse-agents/gatehouse/models"
)

// Tx is a transaction on behalf of one user.
type Tx struct {
	*gorm.DB
	ActorUserID string
}

// Plain runs a change that no check depends on.
func Plain(ctx context.Context, db *gorm.DB, actorUserID string, apply func(Tx) error) (err error) {
	defer fault.While("change a setting", &err)
	return db.WithContext(ctx).Transaction(func(tx *gorm.DB) error { return apply(Tx{tx, actorUserID}) })
}

// Global runs a change to what everyone's checks depend on. Such changes run one at a time.
func Global(ctx context.Context, db *gorm.DB, actorUserID string, apply func(Tx) error) error {
	return Plain(ctx, db, actorUserID, func(tx Tx) error {
		if err := tx.Exec("UPDATE policy_state SET version = version + 1").Error; err != nil {
			return fmt.Errorf("raise the policy's version: %w", err)
		}
		return apply(tx)
	})
}

// ForUser runs a change to what one user's checks depend on. A user's changes run one at a time.
func ForUser(ctx context.Context, db *gorm.DB, actorUserID, userID string, apply func(Tx) error) error {
	return Plain(ctx, db, actorUserID, func(tx Tx) error {
		if err := tx.Outdate(userID); err != nil {
			return err
		}
		return apply(tx)
	})
}

// Outdate raises a user's version, and holds their row until the transaction ends.
func (tx Tx) Outdate(userID string) error {
	result := tx.Exec("UPDATE users SET version = version + 1 WHERE id = ?", userID)
	if result.Error != nil {
		return fmt.Errorf("raise a user's version: %w", result.Error)
	}
	if result.RowsAffected == 0 {
		return fault.NotFound.New("there is no user %q; users appear when they first sign in", userID)
	}
	return nil
}

// EnsureUser makes a user's row if there is none, so that a setting can name
// someone who has not signed in yet.
func EnsureUser(db *gorm.DB, userID string) error {
	if err := input.UserID(userID); err != nil {
		return err
	}
	if err := db.Exec("INSERT INTO users (id) VALUES (?) ON CONFLICT DO NOTHING", userID).Error; err != nil {
		return fmt.Errorf("add a user: %w", err)
	}
	return nil
}

// Record writes the admin event of a change, with the JSON form of the values.
// Before is nil for something new, and after for something removed.
func (tx Tx) Record(action, target string, before, after any) error {
	if err := idempotency.Note(tx.DB, action, target); err != nil {
		return err
	}
	event := models.AdminEvent{Timestamp: time.Now(), ActorUserID: tx.ActorUserID, Action: action, Target: target}
	var err error
	if event.Before, err = maskedJSON(before); err == nil {
		event.After, err = maskedJSON(after)
	}
	if err == nil {
		err = tx.Create(&event).Error
	}
	if err != nil {
		return fmt.Errorf("record the admin event %s: %w", action, err)
	}
	return nil
}

// RecordAfter is Record for a change that one statement makes, unless that failed.
func (tx Tx) RecordAfter(statement *gorm.DB, action, target string, before, after any) error {
	if statement.Error != nil {
		return fmt.Errorf("store the change %s: %w", action, statement.Error)
	}
	return tx.Record(action, target, before, after)
}

func maskedJSON(value any) (*string, error) {
	if !reflect.Indirect(reflect.ValueOf(value)).IsValid() {
		return nil, nil //nolint:nilnil // no value is stored as NULL
	}
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	// Each string is masked by itself, since JSON's escapes would disguise a secret's shape.
	var tree any
	if err := json.Unmarshal(text, &tree); err != nil {
		return nil, err
	}
	text, err = json.Marshal(maskStrings(tree))
	return new(string(text)), err
}

func maskStrings(value any) any {
	switch value := value.(type) {
	case string:
		return redact.Secrets(value)
	case []any:
		for i, item := range value {
			value[i] = maskStrings(item)
		}
	case map[string]any:
		for key, item := range value {
			value[key] = maskStrings(item)
		}
	}
	return value
}

// Set copies a value that an update gave, and leaves the field alone if it gave none.
func Set[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}
