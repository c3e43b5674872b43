// Package project keeps projects, their members and groups, and whose callers must be bound to one.
package project

import (
	"context"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/idempotency"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/page"
	"github.com/gatehouse-agents/gatehouse/models"
)

// Service lets admins change projects, and members read them.
type Service struct{ db *postgres.DB }

// New returns a Service.
func New(db *postgres.DB) *Service { return &Service{db: db} }

// List returns p's projects, or all for admins and auditors, oldest first.
func (s *Service) List(ctx context.Context, p auth.Principal, request page.Request) (*page.Of[models.Project], error) {
	if err := p.RequireRole(auth.RoleUser); err != nil {
		return nil, err
	}
	query := withPeople(s.db.WithContext(ctx))
	if !p.ReadsAll() {
		query = query.Where("id IN (SELECT project_id FROM project_rights WHERE user_id = ?)", p.UserID)
	}
	return page.Up(query, request, "id", func(project *models.Project) string { return project.ID })
}

// Get is for the project's members, admins and auditors.
func (s *Service) Get(ctx context.Context, p auth.Principal, id string) (*models.Project, error) {
	if err := p.RequireRole(auth.RoleUser); err != nil {
		return nil, err
	}
	project, err := find(s.db.WithContext(ctx), id)
	if err != nil || p.ReadsAll() || memberOf(project, p.UserID) != nil {
		return project, err
	}
	byGroups, err := rightsByGroups(s.db.WithContext(ctx), project, p.UserID)
	if err == nil && !byGroups.member {
		return nil, fault.Forbidden.New("you are not a member of project %q; an admin can add you, and if a group of yours is, sign in again", id)
	}
	return project, err
}

// Create makes a project with no members, whose tool permissions allow all.
func (s *Service) Create(ctx context.Context, p auth.Principal, name string) (project *models.Project, err error) {
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return nil, err
	}
	err = change.Global(ctx, s.db.DB, p.UserID, func(tx change.Tx) error {
		project, err = Add(tx, name)
		return err
	})
	return project, err
}

// CreateOnce is Create under an idempotency key.
func (s *Service) CreateOnce(ctx context.Context, p auth.Principal, key, name string) (*models.Project, error) {
	return idempotency.Creation[*models.Project]{
		Action: "project.create", Input: name,
		Create: func(ctx context.Context) (*models.Project, error) { return s.Create(ctx, p, name) },
		Recall: func(ids []string) (*models.Project, error) { return s.Get(ctx, p, ids[0]) },
	}.Once(ctx, s.db.DB, p, key)
}

// Rename is a change for everyone, since callbacks see the name.
func (s *Service) Rename(ctx context.Context, p auth.Principal, id, name string) (*models.Project, error) {
	return s.edit(ctx, p, change.Global, id, func(tx change.Tx, project *models.Project) error {
		if name == project.Name {
			return nil
		}
		if err := checkName(tx, id, name); err != nil {
			return err
		}
		before := *project
		project.Name = name
		return tx.RecordAfter(tx.Exec("UPDATE projects SET name = ? WHERE id = ?", name, id), "project.rename", id, before, project)
	})
}

// Delete removes a project, and returns it as it was. Callers bound to it stay
// bound, and so can make no check: deleting must not free them of its limits.
func (s *Service) Delete(ctx context.Context, p auth.Principal, id string) (*models.Project, error) {
	return s.edit(ctx, p, change.Global, id, func(tx change.Tx, project *models.Project) error {
		for _, member := range project.Members {
			if err := leave(tx, member); err != nil {
				return err
			}
		}
		if err := tx.Delete(&models.RememberedAnswer{}, "project_id = ?", id).Error; err != nil { // Those of its groups' people.
			return err
		}
		if err := tx.Delete(&models.Project{ID: id}).Error; err != nil {
			return err
		}
		if err := approval.CancelAll(tx.DB, models.Check{ProjectID: id}, "the project was deleted"); err != nil {
			return err
		}
		return tx.Record("project.delete", id, project, nil)
	})
}

// Expected is what a change of a member takes for granted about the user.
type Expected int

// What SetMember and SetGroup can expect.
const (
	Anyone Expected = iota
	Newcomer
	Member
)

// SetMember adds a user, who need not have signed in yet, or changes whether they approve.
func (s *Service) SetMember(ctx context.Context, p auth.Principal, member models.ProjectMember, expected Expected) (*models.Project, error) {
	return s.editMembers(ctx, p, member.ProjectID, func(tx change.Tx, project *models.Project) error {
		switch isMember := memberOf(project, member.UserID) != nil; {
		case expected == Newcomer && isMember:
			return fault.Conflict.New("user %q is already a member of this project", member.UserID)
		case expected == Member && !isMember:
			return notMember(member.UserID)
		}
		if err := change.EnsureUser(tx.DB, member.UserID); err != nil {
			return err
		}
		byGroups, err := rightsByGroups(tx.DB, project, member.UserID)
		if err != nil {
			return err
		}
		if err := endApproving(tx, memberOf(project, member.UserID), member.Approver || byGroups.approver); err != nil {
			return err
		}
		if err := tx.Outdate(member.UserID); err != nil {
			return err
		}
		return tx.RecordAfter(tx.Save(&member), "projectMember.set", project.ID, memberOf(project, member.UserID), member)
	})
}

// RemoveMember also cancels the user's pending requests in the project, unless a group keeps them a member.
func (s *Service) RemoveMember(ctx context.Context, p auth.Principal, id, userID string) (*models.Project, error) {
	return s.editMembers(ctx, p, id, func(tx change.Tx, project *models.Project) error {
		member := memberOf(project, userID)
		if member == nil {
			return notMember(userID)
		}
		byGroups, err := rightsByGroups(tx.DB, project, userID)
		if err != nil {
			return err
		}
		if err := endApproving(tx, member, byGroups.approver); err != nil {
			return err
		}
		if byGroups.member {
			if err := tx.Outdate(userID); err != nil {
				return err
			}
			return tx.RecordAfter(tx.Delete(member), "projectMember.remove", id, member, nil)
		}
		if err := leave(tx, member); err != nil {
			return err
		}
		if err := approval.CancelAll(tx.DB, models.Check{UserID: userID, ProjectID: id}, "the user was removed from the project"); err != nil {
			return err
		}
		return tx.Record("projectMember.remove", id, member, nil)
	})
}

func notMember(userID string) error {
	return fault.NotFound.New("user %.255q is not a member of this project", userID)
}

// endApproving forgets what an approver allowed others, unless they stay one. Their denies hold.
func endApproving(tx change.Tx, member *models.ProjectMember, stays bool) error {
	if member == nil || !member.Approver || stays {
		return nil
	}
	return approval.WithdrawAllows(tx, member.UserID, member.ProjectID)
}

// leave ends a membership, with the answers that were remembered for it.
func leave(tx change.Tx, member *models.ProjectMember) error {
	if err := tx.Outdate(member.UserID); err != nil {
		return err
	}
	if err := tx.Delete(&models.RememberedAnswer{}, "user_id = ? AND project_id = ?", member.UserID, member.ProjectID).Error; err != nil {
		return err
	}
	return tx.Delete(member).Error
}

// transaction is change.Global, or change.Plain for what outdates only some users.
type transaction func(ctx context.Context, db *gorm.DB, actorUserID string, apply func(change.Tx) error) error

// edit holds the project's row before any user's, so that its members stay as they were read.
func (s *Service) edit(ctx context.Context, p auth.Principal, begin transaction, id string, apply func(change.Tx, *models.Project) error) (project *models.Project, err error) {
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return nil, err
	}
	err = begin(ctx, s.db.DB, p.UserID, func(tx change.Tx) error {
		if project, err = findLocked(tx, id); err != nil {
			return err
		}
		return apply(tx, project)
	})
	return project, err
}

func (s *Service) editMembers(ctx context.Context, p auth.Principal, id string, apply func(change.Tx, *models.Project) error) (*models.Project, error) {
	return s.edit(ctx, p, change.Plain, id, func(tx change.Tx, project *models.Project) error {
		if err := apply(tx, project); err != nil {
			return err
		}
		return tx.Order("user_id").Find(&project.Members, "project_id = ?", id).Error
	})
}

func find(db *gorm.DB, id string) (*models.Project, error) {
	return postgres.ByID[models.Project](withPeople(db), "project", id)
}

func findLocked(tx change.Tx, id string) (*models.Project, error) {
	return find(tx.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}), id)
}

func withPeople(db *gorm.DB) *gorm.DB {
	return db.Preload("Members", func(members *gorm.DB) *gorm.DB { return members.Order("user_id") }).
		Preload("Groups", func(groups *gorm.DB) *gorm.DB { return groups.Order("name") })
}

func memberOf(project *models.Project, userID string) *models.ProjectMember {
	if i := slices.IndexFunc(project.Members, func(m *models.ProjectMember) bool { return m.UserID == userID }); i >= 0 {
		return project.Members[i]
	}
	return nil
}
