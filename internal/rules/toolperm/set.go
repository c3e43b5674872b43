package toolperm

import (
	"context"
	"maps"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/policyfile/tools"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
)

// Update changes what it names, and keeps the rest.
type Update struct {
	Subject       Subject
	AllowUnlisted *bool
	Actions       []*ActionUpdate
}

// ActionUpdate unlists the action if Allowed is nil.
type ActionUpdate struct {
	Name    string
	Allowed *bool
}

// editor changes permissions, which cannot be made to allow more than ceiling does.
type editor func(permissions *models.ToolPermissions, ceiling models.ToolPermissions) error

// Set makes all of an update, or none.
func (s *Service) Set(ctx context.Context, p auth.Principal, update Update) (*Permissions, error) {
	return s.edit(ctx, p, update.Subject, "toolPermissions.set", update.apply)
}

func (u Update) apply(permissions *models.ToolPermissions, ceiling models.ToolPermissions) error {
	if err := input.Batch("actions", len(u.Actions)); err != nil {
		return err
	}
	if u.AllowUnlisted != nil {
		if permissions.DenyUnlisted = !*u.AllowUnlisted; *u.AllowUnlisted && ceiling.DenyUnlisted {
			return errLocked("unlisted actions")
		}
	}
	seen := map[string]bool{}
	for _, action := range u.Actions {
		name, err := tools.ActionName(action.Name)
		switch {
		case err != nil:
			return err
		case seen[name]:
			return fault.InvalidInput.New("actions names %s twice; keep one", name)
		case action.Allowed == nil:
			delete(permissions.Actions, name)
		case *action.Allowed && !allows(ceiling.Policy(""), name):
			return errLocked(name)
		default:
			permissions.Actions[name] = *action.Allowed
		}
		seen[name] = true
	}
	if len(permissions.Actions) > input.MaxBatch {
		return fault.LimitExceeded.New("at most %d actions can be listed; unlist some, and use allowUnlisted", input.MaxBatch)
	}
	return nil
}

func errLocked(what string) error {
	return fault.Forbidden.New("an admin denied this caller %s; only an admin who is not its owner can change that", what)
}

// ApplyTemplate replaces a subject's permissions. What an admin denied a caller outlasts its owner's template.
func (s *Service) ApplyTemplate(ctx context.Context, p auth.Principal, subject Subject, name string) (*Permissions, error) {
	return s.edit(ctx, p, subject, "toolTemplate.apply", func(permissions *models.ToolPermissions, _ models.ToolPermissions) (err error) {
		*permissions, err = tools.Template(name)
		return err
	})
}

func (s *Service) edit(ctx context.Context, p auth.Principal, subject Subject, action string, apply editor) (shown *Permissions, err error) {
	if err := p.RequireWriter(); err != nil {
		return nil, err
	}
	err = s.begin(ctx, p, subject, func(tx change.Tx, asAdmin bool) error {
		stored, err := load(tx.DB, subject)
		if err != nil {
			return err
		}
		permissions, ceiling := &stored.own, stored.admin
		if asAdmin {
			permissions, ceiling = &stored.admin, models.ToolPermissions{}
		}
		before := *permissions
		permissions.Actions = map[string]bool{}
		maps.Copy(permissions.Actions, before.Actions)
		if err := apply(permissions, ceiling); err != nil {
			return err
		}
		if err := stored.save(tx, subject); err != nil {
			return err
		}
		shown = stored.show()
		return tx.Record(action, subject.ID, event{subject.Kind, asAdmin, before}, event{subject.Kind, asAdmin, *permissions})
	})
	return shown, err
}

// PutForProject replaces a project's permissions, if they differ from those that it has. tx must be a change.Global.
func PutForProject(tx change.Tx, projectID string, has, wanted models.ToolPermissions) error {
	if tools.Same(has, wanted) {
		return nil
	}
	if err := (layers{own: wanted}).save(tx, Subject{OfProject, projectID}); err != nil {
		return err
	}
	return tx.Record("toolPermissions.set", projectID, event{OfProject, false, has}, event{OfProject, false, wanted})
}

type event struct {
	Kind Kind `json:"kind"`
	// Locks marks the admins' layer of a caller's permissions.
	Locks bool `json:"locks,omitempty"`
	models.ToolPermissions
}

// begin checks that p may change the subject, and outdates the snapshot that holds it.
// It tells apply whether p acts as an admin on another's caller.
func (s *Service) begin(ctx context.Context, p auth.Principal, subject Subject, apply func(tx change.Tx, asAdmin bool) error) error {
	if subject.Kind == OfCaller {
		caller, err := s.readableCaller(ctx, p, subject.ID)
		if err != nil {
			return err
		}
		if err := p.RequireOwner(caller.OwnerUserID); err != nil {
			return err
		}
		if caller.RevokedAt != nil {
			return errRevoked
		}
		return change.ForUser(ctx, s.db.DB, p.UserID, caller.OwnerUserID, func(tx change.Tx) error { return apply(tx, p.UserID != caller.OwnerUserID) })
	}
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return err
	}
	if subject.Kind == OfProject {
		return change.Global(ctx, s.db.DB, p.UserID, func(tx change.Tx) error { return apply(tx, false) })
	}
	return change.Plain(ctx, s.db.DB, p.UserID, func(tx change.Tx) error {
		if err := change.EnsureUser(tx.DB, subject.ID); err != nil {
			return err
		}
		if err := tx.Outdate(subject.ID); err != nil {
			return err
		}
		return apply(tx, false)
	})
}

func (l layers) save(tx change.Tx, subject Subject) error {
	switch subject.Kind {
	case OfCaller:
		return tx.Select("tools", "admin_tools").Updates(&models.Caller{ID: subject.ID, Tools: l.own, AdminTools: l.admin}).Error
	case OfUser:
		return tx.Select("tools").Updates(&models.User{ID: subject.ID, Tools: l.own}).Error
	case OfProject:
		return tx.Select("tools").Updates(&models.Project{ID: subject.ID, Tools: l.own}).Error
	}
	return errKind
}
