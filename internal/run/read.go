package run

import (
	"cmp"
	"context"
	"os"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/page"
	"github.com/gatehouse-agents/gatehouse/models"
)

// outputSQL is a run's reply, cut so that a page of runs has a bounded size.
const outputSQL = "SELECT coalesce(left(string_agg(text, '' ORDER BY number), 1000000), '') FROM run_events WHERE run_id = ? AND kind = 'TEXT'"

var errPrivate = fault.Forbidden.New("a conversation and its runs are private to their user, also from admins")

func withoutTexts(db *gorm.DB) *gorm.DB { return db.Omit("pages", "prompt", "output") }

func (s *Service) own(ctx context.Context, p auth.Principal, id string) (*models.Run, error) {
	return ownRun(withoutTexts(s.db.WithContext(ctx)), p, id)
}

func ownRun(query *gorm.DB, p auth.Principal, id string) (*models.Run, error) {
	if err := p.RequireRole(auth.RoleUser); err != nil {
		return nil, err
	}
	run, err := postgres.ByID[models.Run](query, "run", id)
	if err == nil && run.UserID != p.UserID {
		return nil, errPrivate
	}
	return run, err
}

// Get returns one of p's runs.
func (s *Service) Get(ctx context.Context, p auth.Principal, id string) (*models.Run, error) {
	run, err := ownRun(s.shown(ctx), p, id)
	if err != nil {
		return nil, err
	}
	return run, s.complete(ctx, run)
}

func (s *Service) shown(ctx context.Context) *gorm.DB {
	return s.db.WithContext(ctx).Omit("pages").Preload("Receipt")
}

// complete gives a run that has not ended its reply so far.
func (s *Service) complete(ctx context.Context, run *models.Run) (err error) {
	defer fault.While("read a run's reply", &err)
	if run.Status.Ended() {
		return nil
	}
	run.Receipt = nil // in case it ended between the two reads
	return s.db.WithContext(ctx).Raw(outputSQL, run.ID).Scan(&run.Output).Error
}

// List returns p's runs, newest first.
func (s *Service) List(ctx context.Context, p auth.Principal, conversationID string, status models.RunStatus, request page.Request) (*page.Of[models.Run], error) {
	if err := p.RequireRole(auth.RoleUser); err != nil {
		return nil, err
	}
	// gorm leaves a struct's empty fields out of the condition.
	query := s.shown(ctx).Where(&models.Run{RunTerms: models.RunTerms{UserID: p.UserID, ConversationID: conversationID}, Status: status})
	runs, err := page.Down(query, request, "id", func(r *models.Run) string { return r.ID })
	if err != nil {
		return nil, err
	}
	for _, run := range runs.Nodes {
		err = cmp.Or(err, s.complete(ctx, run))
	}
	return runs, err
}

// Conversations returns p's, the most recently used first.
func (s *Service) Conversations(ctx context.Context, p auth.Principal, request page.Request) (*page.Of[models.Conversation], error) {
	if err := p.RequireRole(auth.RoleUser); err != nil {
		return nil, err
	}
	query := s.db.WithContext(ctx).Where("user_id = ?", p.UserID)
	return page.Down(query, request, "last_run_id", func(c *models.Conversation) string { return c.LastRunID })
}

func ownConversation(db *gorm.DB, p auth.Principal, id string) (*models.Conversation, error) {
	conversation, err := postgres.ByID[models.Conversation](db, "conversation", id)
	if err == nil && conversation.UserID != p.UserID {
		return nil, errPrivate
	}
	return conversation, err
}

// DeleteConversation removes one of p's conversations, with its runs, their events and the agent's record of it. Receipts and audit stay.
func (s *Service) DeleteConversation(ctx context.Context, p auth.Principal, id string) (conversation *models.Conversation, err error) {
	defer fault.While("delete a conversation", &err)
	if err := p.RequireWriter(); err != nil {
		return nil, err
	}
	err = s.locked(ctx, p.UserID, func(tx *gorm.DB) error {
		if conversation, err = ownConversation(tx, p, id); err != nil {
			return err
		}
		result := tx.Where("NOT EXISTS (SELECT FROM runs WHERE conversation_id = ? AND status IN ('QUEUED', 'RUNNING'))", id).Delete(conversation)
		if result.RowsAffected == 0 {
			return cmp.Or(result.Error, fault.Conflict.New("the conversation has a run that has not ended; cancel it first"))
		}
		return markForPurge(tx, conversation)
	})
	if err != nil {
		return nil, err
	}
	return conversation, cmp.Or(os.RemoveAll(s.stateDir(conversation.ID)), s.purgeHomes(ctx, conversation.ProfileID))
}
