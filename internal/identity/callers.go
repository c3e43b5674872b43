package identity

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/idempotency"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/page"
	"github.com/gatehouse-agents/gatehouse/models"
)

const maxCallers = 1000

// NewCaller describes a caller to register.
type NewCaller struct {
	Name               string
	IsCurator          bool
	UseDefaultCallback bool
	ProjectID          string
	TimeoutSeconds     *int
	ExpiresAt          *time.Time
}

// CallerUpdate changes the fields that are not nil.
type CallerUpdate struct {
	ID                 string
	Name               *string
	IsCurator          *bool
	UseDefaultCallback *bool
	ProjectID          *string
	// TimeoutSeconds counts only with SetTimeout, and nil then clears it.
	TimeoutSeconds *int
	SetTimeout     bool
	// Unlock gives what admins set back to the owner.
	Unlock bool
}

// Issued is a caller with the only copy of its token.
type Issued struct {
	Caller *models.Caller
	Token  string
}

// Caller returns one of p's callers, or anyone's for admins and auditors.
func (s *Service) Caller(ctx context.Context, p auth.Principal, id string) (*models.Caller, error) {
	if err := p.RequireRole(auth.RoleUser); err != nil {
		return nil, err
	}
	caller, err := postgres.ByID[models.Caller](s.db.WithContext(ctx).Preload("Owner"), "caller", id)
	if err != nil {
		return nil, err
	}
	if err := p.RequireReader(caller.OwnerUserID); err != nil {
		return nil, err
	}
	return caller, nil
}

// Callers lists everyone's callers, or else one user's, by default p's.
func (s *Service) Callers(ctx context.Context, p auth.Principal, userID string, all bool, request page.Request) (*page.Of[models.Caller], error) {
	query, err := s.db.WithContext(ctx).Preload("Owner"), p.RequireRole(auth.RoleAuditor)
	if userID != "" || !all {
		userID = cmp.Or(userID, p.UserID)
		query, err = query.Where("owner_user_id = ?", userID), p.RequireReader(userID)
	}
	if err != nil {
		return nil, err
	}
	return page.Up(query, request, "id", func(c *models.Caller) string { return c.ID })
}

// CreateCaller registers a caller for p.
func (s *Service) CreateCaller(ctx context.Context, p auth.Principal, spec NewCaller) (*Issued, error) {
	if err := cmp.Or(p.RequireWriter(), input.Future("expiresAt", spec.ExpiresAt)); err != nil {
		return nil, err
	}
	token, hash := newCallerToken()
	caller := &models.Caller{
		ID: models.NewID(), OwnerUserID: p.UserID, Name: spec.Name, IsCurator: spec.IsCurator, UseDefaultCallback: spec.UseDefaultCallback,
		ProjectID: spec.ProjectID, TimeoutSeconds: spec.TimeoutSeconds, ExpiresAt: spec.ExpiresAt, TokenHash: hash,
	}
	if err := s.checkProject(ctx, caller); err != nil {
		return nil, err
	}
	err := change.ForUser(ctx, s.db.DB, p.UserID, p.UserID, func(tx change.Tx) (err error) {
		if caller.Owner, err = postgres.ByID[models.User](tx.DB, "user", p.UserID); err != nil {
			return err
		}
		if err := checkCaller(p, &models.Caller{UseDefaultCallback: true}, caller); err != nil {
			return err
		}
		return Register(tx, caller)
	})
	if err != nil {
		return nil, err
	}
	return &Issued{Caller: caller, Token: token}, nil
}

// CreateCallerOnce is CreateCaller under an idempotency key. Only a token's hash is stored, so a repeat gets a new token.
func (s *Service) CreateCallerOnce(ctx context.Context, p auth.Principal, key string, spec NewCaller) (*Issued, error) {
	return idempotency.Creation[*Issued]{
		Action: "caller.create", Input: spec,
		Create: func(ctx context.Context) (*Issued, error) { return s.CreateCaller(ctx, p, spec) },
		Recall: func(ids []string) (*Issued, error) {
			caller, err := s.Caller(ctx, p, ids[0])
			if err != nil {
				return nil, err
			}
			return s.RotateToken(ctx, p, caller.ID, caller.ExpiresAt)
		},
	}.Once(ctx, s.db.DB, p, key)
}

// Register stores a new caller, if its owner has room for one. tx must hold the owner's row.
func Register(tx change.Tx, caller *models.Caller) error {
	var live int64
	if err := tx.Model(&models.Caller{}).Where("owner_user_id = ? AND revoked_at IS NULL", caller.OwnerUserID).Count(&live).Error; err != nil {
		return fmt.Errorf("count callers: %w", err)
	}
	if live >= maxCallers {
		return fault.LimitExceeded.New("a user can have %d callers; revoke some first", maxCallers)
	}
	return tx.RecordAfter(tx.Omit(clause.Associations).Create(caller), "caller.create", caller.ID, nil, caller)
}

// UpdateCaller is for its owner and admins.
func (s *Service) UpdateCaller(ctx context.Context, p auth.Principal, update CallerUpdate) (*models.Caller, error) {
	if err := s.checkBinding(ctx, p, update); err != nil {
		return nil, err
	}
	return s.editCaller(ctx, p, update.ID, "caller.update", func(tx change.Tx, caller *models.Caller) error {
		before := *caller
		if err := bind(tx, caller, update.ProjectID); err != nil {
			return err
		}
		change.Set(&caller.Name, update.Name)
		change.Set(&caller.IsCurator, update.IsCurator)
		change.Set(&caller.UseDefaultCallback, update.UseDefaultCallback)
		if update.SetTimeout {
			caller.TimeoutSeconds = update.TimeoutSeconds
		}
		return cmp.Or(checkCaller(p, &before, caller), applyLocks(p, update, &before, caller))
	})
}

// RotateToken issues a caller a new token, and ends its old one.
func (s *Service) RotateToken(ctx context.Context, p auth.Principal, id string, expiresAt *time.Time) (*Issued, error) {
	token, hash := newCallerToken()
	caller, err := s.editCaller(ctx, p, id, "caller.rotateToken", func(_ change.Tx, caller *models.Caller) error {
		if caller.Hosted() {
			return fault.InvalidInput.New("a hosted caller has no token; register a caller for an agent that runs elsewhere")
		}
		caller.TokenHash = hash
		return cmp.Or(input.Future("expiresAt", expiresAt), setExpiry(p, caller, expiresAt))
	})
	if err != nil {
		return nil, err
	}
	return &Issued{Caller: caller, Token: token}, nil
}

// RevokeCaller ends a caller for good, with its pending requests and remembered answers.
func (s *Service) RevokeCaller(ctx context.Context, p auth.Principal, id string) (*models.Caller, error) {
	return s.editCaller(ctx, p, id, "caller.revoke", func(tx change.Tx, caller *models.Caller) error {
		if caller.Hosted() && !p.IsAdmin() {
			// The next run would make a new one, free of what admins set for this one.
			return fault.Forbidden.New("only an admin can revoke a hosted caller")
		}
		return revoke(tx, p, caller)
	})
}

func revoke(tx change.Tx, p auth.Principal, caller *models.Caller) error {
	caller.RevokedAt, caller.TokenHash = new(time.Now()), nil
	if err := approval.ForgetCaller(tx, p, caller); err != nil {
		return err
	}
	return approval.CancelAll(tx.DB, models.Check{UserID: caller.OwnerUserID, CallerID: caller.ID}, "the caller was revoked")
}

func (s *Service) editCaller(ctx context.Context, p auth.Principal, id, action string, edit func(change.Tx, *models.Caller) error) (*models.Caller, error) {
	if err := p.RequireWriter(); err != nil {
		return nil, err
	}
	caller, err := s.Caller(ctx, p, id)
	if err != nil {
		return nil, err
	}
	err = change.ForUser(ctx, s.db.DB, p.UserID, caller.OwnerUserID, func(tx change.Tx) error {
		before, err := postgres.ByID[models.Caller](tx.Preload("Owner"), "caller", id)
		if err != nil {
			return err
		}
		if before.RevokedAt != nil {
			return fault.Conflict.New("this caller is revoked; register a new one")
		}
		*caller = *before
		if err := edit(tx, caller); err != nil {
			return err
		}
		return tx.RecordAfter(tx.Omit(clause.Associations).Save(caller), action, id, before, caller)
	})
	return caller, err
}

// checkCaller says whether p may turn before into after.
func checkCaller(p auth.Principal, before, after *models.Caller) error {
	if before.UseDefaultCallback != after.UseDefaultCallback && !p.IsAdmin() {
		return fault.Forbidden.New("only an admin can choose whether a caller uses the default callback")
	}
	if after.IsCurator && !before.IsCurator && !after.Owner.CanCreateCurators {
		return fault.Forbidden.New("an admin has withdrawn this user's right to make curators")
	}
	return cmp.Or(input.Name("name", after.Name), approval.CheckTimeout(after.TimeoutSeconds))
}
