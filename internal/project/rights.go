package project

import (
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// rights is what a user is to a project, by name or through groups.
type rights struct{ member, approver bool }

func rightsOf(project *models.Project, userID string, groups []string) (r rights) {
	r.member, r.approver = project.Admits(groups)
	if named := memberOf(project, userID); named != nil {
		r.member, r.approver = true, r.approver || named.Approver
	}
	return r
}

// rightsByGroups is what a user would be to a project that did not name them.
func rightsByGroups(db *gorm.DB, project *models.Project, userID string) (r rights, err error) {
	var user models.User
	err = db.Limit(1).Find(&user, "id = ?", userID).Error
	r.member, r.approver = project.Admits(user.GroupsWithin(models.GroupsAllowFor, time.Now()))
	return r, err
}

// shift is a change of one user's rights in one project.
type shift struct {
	projectID, userID string
	before, after     rights
}

// Regroup ends what a user had in projects through the groups that they are leaving. tx must hold no user's row yet.
func Regroup(tx change.Tx, user *models.User, groups []string) error {
	left := slices.DeleteFunc(slices.Clone(user.Groups), func(group string) bool { return slices.Contains(groups, group) })
	if len(left) == 0 {
		return nil
	}
	var projects []*models.Project
	if err := withPeople(tx.DB).Order("id").Find(&projects, "id IN (SELECT project_id FROM project_groups WHERE name IN ?)", left).Error; err != nil {
		return err
	}
	var shifts []shift
	for _, project := range projects {
		shifts = append(shifts, shift{project.ID, user.ID, rightsOf(project, user.ID, user.Groups), rightsOf(project, user.ID, groups)})
	}
	return settle(tx, shifts, "the user left the project's groups")
}

// settle forgets the allows that lost rights gave or got, and cancels the pending requests of former members.
// Denies stay, or leaving a group for a moment would shed them. Each step is taken for all, to keep the order of locks.
func settle(tx change.Tx, shifts []shift, why string) error {
	var gone []shift
	for _, s := range shifts {
		if s.before.approver && !s.after.approver {
			if err := approval.WithdrawAllows(tx, s.userID, s.projectID); err != nil {
				return err
			}
		}
		if s.before.member && !s.after.member {
			gone = append(gone, s)
		}
	}
	for _, s := range gone {
		if err := tx.Outdate(s.userID); err != nil {
			return err
		}
		if err := tx.Delete(&models.RememberedAnswer{}, "user_id = ? AND project_id = ? AND result = ?", s.userID, s.projectID, policy.Allowed).Error; err != nil {
			return err
		}
	}
	for _, s := range gone {
		if err := approval.CancelAll(tx.DB, models.Check{UserID: s.userID, ProjectID: s.projectID}, why); err != nil {
			return err
		}
	}
	return nil
}
