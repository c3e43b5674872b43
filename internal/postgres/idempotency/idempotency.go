// Package idempotency lets a client repeat a creating mutation whose answer was lost, and get what it made the first time.
package idempotency

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
)

// Creation is a mutation that makes something.
type Creation[T any] struct {
	// Action is the name under which Create reports what it makes to Note.
	Action string
	// Input must be the same in a repeat.
	Input  any
	Create func(context.Context) (T, error)
	// Recall answers a repeat, from the ids of what was made. It checks permission as Create does.
	Recall func(ids []string) (T, error)
}

// attempt is a Create that is running under a key.
type attempt struct {
	userID, key, action string
	digest              []byte
	made                int
}

type attemptKey struct{}

// Once creates, unless p has already done so under this key. With no key it always creates.
func (c Creation[T]) Once(ctx context.Context, db *gorm.DB, p auth.Principal, key string) (none T, err error) {
	if key == "" {
		return c.Create(ctx)
	}
	if err := cmp.Or(p.RequireWriter(), input.Text("idempotencyKey", key, input.MaxName)); err != nil {
		return none, err
	}
	text, err := json.Marshal([]any{c.Action, c.Input})
	if err != nil {
		return none, fault.InvalidInput.Wrap(err, "the input cannot be stored under an idempotencyKey; check its dates")
	}
	digest := sha256.Sum256(text)
	this := &attempt{userID: p.UserID, key: key, action: c.Action, digest: digest[:]}

	ids, err := this.earlier(db.WithContext(ctx))
	if err != nil {
		return none, err
	}
	if len(ids) > 0 {
		return c.Recall(ids)
	}
	made, failure := c.Create(context.WithValue(ctx, attemptKey{}, this))
	if failure == nil {
		return made, nil
	}
	// A repeat that ran at the same time may have committed first.
	if ids, err = this.earlier(db.WithContext(ctx)); len(ids) == 0 {
		return none, cmp.Or(err, failure)
	}
	return c.Recall(ids)
}

// earlier returns the ids of what was made under the key, in order.
func (a *attempt) earlier(db *gorm.DB) (ids []string, err error) {
	var rows []struct {
		Digest []byte
		MadeID string
	}
	err = db.Raw("SELECT digest, made_id FROM idempotency_keys WHERE user_id = ? AND name = ? ORDER BY position", a.userID, a.key).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("look up an idempotency key: %w", err)
	}
	for _, row := range rows {
		if !bytes.Equal(row.Digest, a.digest) {
			return nil, fault.Conflict.New("this idempotencyKey was used with another input; give each operation its own")
		}
		ids = append(ids, row.MadeID)
	}
	return ids, nil
}

// Note stores the id of something that tx makes, if tx runs within Once for this action.
// Of two transactions under one key, the table's primary key lets only one commit.
func Note(tx *gorm.DB, action, id string) error {
	a, ok := tx.Statement.Context.Value(attemptKey{}).(*attempt)
	if !ok || a.action != action {
		return nil
	}
	if a.made == 0 {
		if err := tx.Exec("DELETE FROM idempotency_keys WHERE user_id = ? AND created_at < now() - interval '24 hours'", a.userID).Error; err != nil {
			return fmt.Errorf("remove old idempotency keys: %w", err)
		}
	}
	err := tx.Exec("INSERT INTO idempotency_keys (user_id, name, position, digest, made_id) VALUES (@user, @key, @position, @digest, @id)",
		map[string]any{"user": a.userID, "key": a.key, "position": a.made, "digest": a.digest, "id": id}).Error
	if err != nil {
		return fmt.Errorf("store an idempotency key: %w", err)
	}
	a.made++
	return nil
}
