package snapshot

import (
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/models"
)

func (g *Global) loadProjects(tx *gorm.DB) error {
	var projects []*models.Project
	if err := tx.Preload("Groups").Find(&projects).Error; err != nil {
		return err
	}
	for _, project := range projects {
		g.Projects[project.ID] = project
	}
	var requirements []models.ProjectRequirement
	if err := tx.Find(&requirements).Error; err != nil {
		return err
	}
	g.projectRequired = make(map[models.ProjectRequirement]bool, len(requirements))
	for _, requirement := range requirements {
		g.projectRequired[requirement] = true
	}
	return nil
}

// RightsIn says what the user is to a project, by name or through a group. It is the view project_rights, in memory.
func (v View) RightsIn(projectID string, now time.Time) (member, approver bool) {
	if project := v.Global.Projects[projectID]; project != nil {
		member, approver = project.Admits(v.User.GroupsWithin(models.GroupsAllowFor, now))
	}
	named, isNamed := v.User.Memberships[projectID]
	return member || isNamed, approver || named.Approver
}

// Lapsed says what the user would be to a project if their groups still counted.
func (v View) Lapsed(projectID string) (member, approver bool) {
	if project := v.Global.Projects[projectID]; project != nil && v.User.GroupsWithin(models.GroupsAllowFor, time.Now()) == nil {
		return project.Admits(v.User.Groups)
	}
	return false, false
}

// ErrGroupsLapsed refuses someone whose right in a project came from a token that is now too old.
var ErrGroupsLapsed = fault.Forbidden.New("this project goes by groups, and this user's were last confirmed over 30 days ago; sign in to the console again")

func (v View) requireMember(projectID string) error {
	if member, _ := v.RightsIn(projectID, time.Now()); member {
		return nil
	}
	if member, _ := v.Lapsed(projectID); member {
		return ErrGroupsLapsed
	}
	return fault.Forbidden.New("the caller's owner is not a member of project %q; an admin can add them", projectID)
}

// ProjectRequired reports whether the user's callers must be bound to a project. Like a deny, it holds on the last known groups.
func (v View) ProjectRequired() bool {
	for _, group := range v.User.Groups {
		if v.Global.projectRequired[models.ProjectRequirement{Kind: models.RequiredOfGroup, Name: group}] {
			return true
		}
	}
	return v.Global.projectRequired[models.ProjectRequirement{Kind: models.RequiredOfUser, Name: v.User.ID}]
}

// RequireBound refuses to make a caller, or go on with a run, whose every check would be denied for want of a project.
func (v View) RequireBound(caller *models.Caller, projectID string) error {
	if why := v.whyUnbound(caller, projectID); why != "" {
		return fault.Forbidden.New("%s", why)
	}
	return nil
}

// whyUnbound is empty unless a caller lacks the project that an admin requires. A hosted caller is bound by its run, whose project is projectID.
func (v View) whyUnbound(caller *models.Caller, projectID string) string {
	bound := caller.ProjectID != "" || (caller.Hosted() && projectID != "")
	switch {
	case bound || !v.ProjectRequired():
		return ""
	case caller.Hosted():
		return "an admin requires that this user's runs belong to a project; start a new conversation and choose one"
	}
	return "an admin requires that this user's callers are bound to a project; choose one for this caller under Settings in the console, or give its projectId. An admin can add you to one"
}
