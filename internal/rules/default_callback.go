package rules

import (
	"context"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/policyfile/defaults"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/seeds"
)

// DefaultCallback is the document that the default callback decides by.
type DefaultCallback struct {
	Document string `json:"document"`
	Edited   bool   `json:"edited"`
}

func defaultCallbackOf(stored *string) *DefaultCallback {
	if stored == nil {
		return &DefaultCallback{Document: seeds.DefaultCallbackDocument()}
	}
	return &DefaultCallback{Document: *stored, Edited: true}
}

// DefaultCallback returns the document in force.
func (s *Service) DefaultCallback(ctx context.Context, p auth.Principal) (_ *DefaultCallback, err error) {
	defer fault.While("read the default callback", &err)
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return nil, err
	}
	var state models.PolicyState
	if err := s.db.WithContext(ctx).Take(&state).Error; err != nil {
		return nil, err
	}
	return defaultCallbackOf(state.DefaultCallback), nil
}

// SetDefaultCallback replaces the document. Nil, or a shipped text, returns to the one that ships with the server.
// If expected is given, it must be the document in force.
func (s *Service) SetDefaultCallback(ctx context.Context, p auth.Principal, document, expected *string) (*DefaultCallback, error) {
	document = defaults.Edited(document)
	return defaultCallbackOf(document), s.edit(ctx, p, func(tx change.Tx) error { return setDefaultCallback(tx, document, expected) })
}

func setDefaultCallback(tx change.Tx, document, expected *string) error {
	if document != nil {
		if err := defaults.CheckText(*document); err != nil {
			return err
		}
	}
	if _, err := defaults.Compile(document); err != nil {
		return fault.InvalidInput.New("the default callback is not valid: %v", err)
	}
	var before models.PolicyState
	if err := tx.Take(&before).Error; err != nil {
		return err
	}
	if expected != nil && *expected != defaultCallbackOf(before.DefaultCallback).Document {
		return fault.Conflict.New("the default callback was changed after you began to edit it; nothing was saved")
	}
	if err := tx.Exec("UPDATE policy_state SET default_callback = ?", document).Error; err != nil {
		return err
	}
	return tx.Record("defaultCallback.set", "default", defaultCallbackOf(before.DefaultCallback), defaultCallbackOf(document))
}
