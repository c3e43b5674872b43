package run

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/identity"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/idempotency"
	"github.com/gatehouse-agents/gatehouse/internal/profile"
	"github.com/gatehouse-agents/gatehouse/models"
)

const (
	maxPrompt = 256 << 10
	maxQueued = 20
)

// Input is a prompt, and what to run it with.
type Input struct {
	AgentID        string
	ProfileID      string
	Prompt         string
	ContextRefs    []*ContextInput
	ConversationID string
	ProjectID      string
	// AllowedRoots is nil for all of the user's folders.
	AllowedRoots []string
}

func (in *Input) validate() error {
	if strings.TrimSpace(in.Prompt) == "" {
		return fault.InvalidInput.New("the prompt is empty")
	}
	return cmp.Or(input.Text("prompt", in.Prompt, maxPrompt), input.Text("projectId", in.ProjectID, input.MaxName))
}

// Start queues a run.
func (s *Service) Start(ctx context.Context, p auth.Principal, in Input) (_ *models.Run, err error) {
	defer fault.While("start a run", &err)
	if err := cmp.Or(p.RequireWriter(), in.validate()); err != nil {
		return nil, err
	}
	if err := s.continueConversation(ctx, p, &in); err != nil {
		return nil, err
	}
	runnable, err := s.needs.Profiles.Resolve(ctx, p, in.AgentID, in.ProfileID)
	if err != nil {
		return nil, err
	}
	if err := s.checkSandbox(in.AgentID); err != nil {
		return nil, err
	}
	now := s.db.NowFunc()
	run := &models.Run{
		ID: models.NewID(), UserRole: p.Role, Home: runnable.ID, Prompt: in.Prompt,
		Status: models.RunQueued, CreatedAt: now, StartBy: now.Add(s.config.TimeLimit),
		RunTerms: models.RunTerms{
			UserID: p.UserID, ConversationID: cmp.Or(in.ConversationID, models.NewID()), ProjectID: in.ProjectID,
			AgentID: in.AgentID, Profile: runnable.Ref(), Sandboxed: !s.config.Agents.Unsandboxed,
		},
	}
	if runnable.AsShared || s.needs.Agents.Traits(in.AgentID).InProcess { // these leave the profile's own folder alone
		run.Home = run.ConversationID
	}
	if err := s.settleTerms(ctx, run, runnable, in); err != nil {
		return nil, err
	}
	return run, s.enqueue(ctx, run, in.ConversationID == "")
}

const startAction = "run.start"

// StartOnce is Start under an idempotency key.
func (s *Service) StartOnce(ctx context.Context, p auth.Principal, key string, in Input) (*models.Run, error) {
	return idempotency.Creation[*models.Run]{
		Action: startAction, Input: in,
		Create: func(ctx context.Context) (*models.Run, error) { return s.Start(ctx, p, in) },
		Recall: func(ids []string) (*models.Run, error) { return s.Get(ctx, p, ids[0]) },
	}.Once(ctx, s.db.DB, p, key)
}

// checkSandbox leaves any other lack, such as a missing program, for the worker to put in the receipt.
func (s *Service) checkSandbox(agentID string) error {
	if _, missing := s.needs.Agents.Executable(agentID); missing == nil && s.config.Workers > 0 {
		return s.needs.Agents.CheckSandbox()
	}
	return nil
}

// continueConversation holds a run to its conversation's profile and project.
func (s *Service) continueConversation(ctx context.Context, p auth.Principal, in *Input) error {
	if in.ConversationID == "" {
		return nil
	}
	conversation, err := ownConversation(s.db.WithContext(ctx), p, in.ConversationID)
	if err != nil {
		return err
	}
	in.ProfileID, in.ProjectID = cmp.Or(in.ProfileID, conversation.ProfileID), cmp.Or(in.ProjectID, conversation.ProjectID)
	if in.AgentID != conversation.AgentID || in.ProfileID != conversation.ProfileID || in.ProjectID != conversation.ProjectID {
		return fault.InvalidInput.New("a conversation keeps its agent, profile and project; leave conversationId out to start another")
	}
	return nil
}

func (s *Service) settleTerms(ctx context.Context, run *models.Run, runnable *profile.Runnable, in Input) error {
	grants, err := s.needs.Directories.Usable(ctx, run.User())
	if err != nil {
		return err
	}
	view, err := s.needs.Gate.Snapshots.Confirm(ctx, run.User())
	if err != nil {
		return err
	}
	if _, err := view.ToolPolicies(&models.Caller{}, run.ProjectID); err != nil { // it tests membership
		return err
	}
	if err := view.RequireBound(&models.Caller{HostedProfileID: runnable.ID}, run.ProjectID); err != nil {
		return err
	}
	if run.Roots, err = chooseRoots(view.User, grants, in.AllowedRoots, run.CreatedAt); err != nil {
		return err
	}
	if err := attach(run, in.ContextRefs); err != nil {
		return err
	}
	if run.MemoryPolicy, err = s.memoryPolicy(ctx, run.User(), runnable); err != nil {
		return err
	}
	run.CallerID, err = s.hostedCaller(ctx, view, &runnable.Profile)
	return err
}

func (s *Service) memoryPolicy(ctx context.Context, p auth.Principal, runnable *profile.Runnable) (models.MemoryPolicy, error) {
	traits := s.needs.Agents.Traits(runnable.AgentID)
	switch {
	case traits.InProcess:
		return models.MemoryPolicy{Source: "agent_has_none"}, nil
	case runnable.AsShared:
		return models.MemoryPolicy{Source: "shared_profile"}, nil
	case traits.MemorySwitch == nil:
		return models.MemoryPolicy{Enabled: true, Source: "personal_profile"}, nil
	}
	preferences, err := s.needs.Profiles.Preferences(ctx, p, p.UserID)
	if err != nil {
		return models.MemoryPolicy{}, err
	}
	return models.MemoryPolicy{Enabled: traits.MemorySwitch(preferences), Source: "user_ui_preferences"}, nil
}

// hostedCaller returns the id of the user's caller for a profile, which it makes on first use.
func (s *Service) hostedCaller(ctx context.Context, view snapshot.View, of *models.Profile) (string, error) {
	for _, caller := range view.User.Callers {
		if caller.HostedProfileID == of.ID {
			return caller.ID, nil
		}
	}
	userID, caller := view.User.ID, new(models.Caller)
	err := change.ForUser(ctx, s.db.DB, userID, userID, func(tx change.Tx) error {
		err := tx.Limit(1).Find(caller, "owner_user_id = ? AND hosted_profile_id = ? AND revoked_at IS NULL", userID, of.ID).Error
		if err != nil || caller.ID != "" {
			return err
		}
		*caller = models.Caller{
			ID: models.NewID(), OwnerUserID: userID, Name: fmt.Sprintf("%s (%.50s)", of.AgentID, of.DisplayName),
			HostedProfileID: of.ID, IsCurator: true, UseDefaultCallback: true,
		}
		return identity.Register(tx, caller)
	})
	return caller.ID, err
}

func (s *Service) enqueue(ctx context.Context, run *models.Run, first bool) error {
	return s.locked(ctx, run.UserID, func(tx *gorm.DB) error {
		if err := idempotency.Note(tx, startAction, run.ID); err != nil {
			return err
		}
		var queued int64
		if err := tx.Model(&models.Run{}).Where("user_id = ? AND status = 'QUEUED'", run.UserID).Count(&queued).Error; err != nil {
			return err
		}
		if queued >= maxQueued {
			return fault.LimitExceeded.New("you have %d runs waiting; let some start, or cancel them", maxQueued)
		}
		conversation := &models.Conversation{
			ID: run.ConversationID, UserID: run.UserID, AgentID: run.AgentID, ProfileID: run.Profile.ProfileID, ProjectID: run.ProjectID,
			Title: fmt.Sprintf("%.80s", strings.Join(strings.Fields(run.Prompt), " ")), LastRunID: run.ID, UpdatedAt: run.CreatedAt,
		}
		save := tx.Select("last_run_id", "updated_at").Updates
		if first {
			save = tx.Create
		}
		if saved := save(conversation); saved.RowsAffected == 0 {
			return cmp.Or(saved.Error, fault.NotFound.New("the conversation was deleted"))
		}
		if err := tx.Omit(clause.Associations).Create(run).Error; err != nil {
			return err
		}
		return s.offer(tx, run.ID)
	})
}

// locked runs work in a transaction that holds the user's run clock.
func (s *Service) locked(ctx context.Context, userID string, work func(*gorm.DB) error) error {
	return s.db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		err := tx.Exec("INSERT INTO run_clocks (user_id) VALUES (?) ON CONFLICT (user_id) DO UPDATE SET receipts = run_clocks.receipts", userID).Error
		if err != nil {
			return err
		}
		return work(tx)
	})
}
