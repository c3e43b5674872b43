package project

import (
	"context"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
)

// SetGroup makes a group's people members, or changes whether they approve.
func (s *Service) SetGroup(ctx context.Context, p auth.Principal, group models.ProjectGroup, expected Expected) (*models.Project, error) {
	return s.edit(ctx, p, change.Global, group.ProjectID, func(tx change.Tx, project *models.Project) error {
		switch has := groupNamed(project.Groups, group.Name) != nil; {
		case expected == Newcomer && has:
			return fault.Conflict.New("this project already has the group %q", group.Name)
		case expected == Member && !has:
			return noGroup(group.Name)
		}
		return putGroups(tx, project, append(without(project.Groups, group.Name), &group))
	})
}

// RemoveGroup also ends what its people had in the project through it alone.
func (s *Service) RemoveGroup(ctx context.Context, p auth.Principal, id, name string) (*models.Project, error) {
	return s.edit(ctx, p, change.Global, id, func(tx change.Tx, project *models.Project) error {
		if groupNamed(project.Groups, name) == nil {
			return noGroup(name)
		}
		return putGroups(tx, project, without(project.Groups, name))
	})
}

// PutGroups replaces a project's groups. tx must be a change.Global.
func PutGroups(tx change.Tx, projectID string, groups []*models.ProjectGroup) error {
	project, err := findLocked(tx, projectID)
	if err != nil {
		return err
	}
	return putGroups(tx, project, groups)
}

func putGroups(tx change.Tx, project *models.Project, groups []*models.ProjectGroup) (err error) {
	after := *project
	if after.Groups, err = checkGroups(project.ID, groups); err != nil {
		return err
	}
	var narrowed []string
	for _, old := range project.Groups {
		kept := groupNamed(after.Groups, old.Name)
		if kept == nil || (old.Approver && !kept.Approver) {
			narrowed = append(narrowed, old.Name)
		}
		if kept == nil {
			if err := tx.RecordAfter(tx.Delete(old), "projectGroup.remove", project.ID, old, nil); err != nil {
				return err
			}
		}
	}
	for _, group := range after.Groups {
		if old := groupNamed(project.Groups, group.Name); old == nil || *old != *group {
			if err := tx.RecordAfter(tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(group), "projectGroup.set", project.ID, old, group); err != nil {
				return err
			}
		}
	}
	users, err := peopleOf(tx, narrowed)
	if err != nil {
		return err
	}
	var shifts []shift
	for _, user := range users {
		// What they had counts however old their token is, since their answers may outlast it.
		shifts = append(shifts, shift{project.ID, user.ID, rightsOf(project, user.ID, user.Groups), rightsOf(&after, user.ID, user.GroupsWithin(models.GroupsAllowFor, time.Now()))})
	}
	*project = after
	return settle(tx, shifts, "the user's group was removed from the project")
}

// checkGroups returns copies for one project, sorted by name.
func checkGroups(projectID string, groups []*models.ProjectGroup) (checked []*models.ProjectGroup, err error) {
	if err := input.Batch("the project's list of groups", len(groups)); err != nil {
		return nil, err
	}
	for _, group := range groups {
		if err := input.Group("group", group.Name); err != nil {
			return nil, err
		}
		if groupNamed(checked, group.Name) != nil {
			return nil, fault.InvalidInput.New("the group %q is given twice; approvers are members too", group.Name)
		}
		checked = append(checked, &models.ProjectGroup{ProjectID: projectID, Name: group.Name, Approver: group.Approver})
	}
	slices.SortFunc(checked, func(a, b *models.ProjectGroup) int { return strings.Compare(a.Name, b.Name) })
	return checked, nil
}

func peopleOf(tx change.Tx, groups []string) (users []*models.User, err error) {
	if len(groups) == 0 {
		return nil, nil
	}
	err = tx.Order("id").Find(&users, "EXISTS (SELECT FROM jsonb_array_elements_text(groups) AS held (name) WHERE held.name IN ?)", groups).Error
	return users, err
}

func groupNamed(groups []*models.ProjectGroup, name string) *models.ProjectGroup {
	if i := slices.IndexFunc(groups, func(g *models.ProjectGroup) bool { return g.Name == name }); i >= 0 {
		return groups[i]
	}
	return nil
}

func without(groups []*models.ProjectGroup, name string) []*models.ProjectGroup {
	return slices.DeleteFunc(slices.Clone(groups), func(g *models.ProjectGroup) bool { return g.Name == name })
}

func noGroup(name string) error {
	return fault.NotFound.New("this project has no group %.255q", name)
}
