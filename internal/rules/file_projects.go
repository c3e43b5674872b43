package rules

import (
	"fmt"
	"slices"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/policyfile"
	"github.com/gatehouse-agents/gatehouse/internal/policyfile/tools"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/internal/project"
	"github.com/gatehouse-agents/gatehouse/internal/rules/toolperm"
	"github.com/gatehouse-agents/gatehouse/models"
)

func projectInFile(saved *models.Project) policyfile.Project {
	p := policyfile.Project{ID: saved.ID, Name: saved.Name, Tools: saved.Tools}
	for _, group := range saved.Groups {
		if group.Approver {
			p.ApproverGroups = append(p.ApproverGroups, group.Name)
		} else {
			p.MemberGroups = append(p.MemberGroups, group.Name)
		}
	}
	// The database's collation may have another order.
	slices.Sort(p.MemberGroups)
	slices.Sort(p.ApproverGroups)
	return p
}

func boundInFile(requirements []*models.ProjectRequirement) (bound policyfile.Bound) {
	for _, one := range requirements {
		if one.Kind == models.RequiredOfGroup {
			bound.Groups = append(bound.Groups, one.Name)
		} else {
			bound.Users = append(bound.Users, one.Name)
		}
	}
	slices.Sort(bound.Users)
	slices.Sort(bound.Groups)
	return bound
}

// identify gives each entry the id of the saved project that it means, or none.
func identify(saved []*models.Project, entries []policyfile.ProjectEntry) error {
	for i := range entries {
		entry := &entries[i]
		id, err := idOf(saved, *entry)
		if err != nil {
			return fault.InvalidInput.New("line %d: %v", entry.Line, err)
		}
		entry.ID = id
		for _, earlier := range entries[:i] {
			if earlier.ID == id && (id != "" || input.SameName(earlier.Name, entry.Name)) {
				return fault.InvalidInput.New("line %d: the project %q is already given on line %d; join the two, or rename one", entry.Line, entry.Name, earlier.Line)
			}
		}
	}
	return nil
}

// idOf passes over an id from another server.
func idOf(saved []*models.Project, entry policyfile.ProjectEntry) (string, error) {
	if i := slices.IndexFunc(saved, func(p *models.Project) bool { return p.ID == entry.ID }); i >= 0 {
		if !input.SameName(saved[i].Name, entry.Name) {
			return "", fmt.Errorf("the project with this id is named %q, and a file renames none; write that name", saved[i].Name)
		}
		return entry.ID, nil
	}
	named, found, err := project.Named(saved, entry.Name)
	if !found {
		return "", err
	}
	return named.ID, nil
}

// savedProject returns the project at an index of p.after as it was. The new ones come last, and were empty.
func (p *filePlan) savedProject(i int) (saved policyfile.Project) {
	if i < len(p.before.Projects) {
		return p.before.Projects[i]
	}
	return saved
}

func sameGroups(a, b policyfile.Project) bool {
	return slices.Equal(a.MemberGroups, b.MemberGroups) && slices.Equal(a.ApproverGroups, b.ApproverGroups)
}

func (p *filePlan) compareProjects() {
	for i, is := range p.after.Projects {
		was := p.savedProject(i)
		if was.ID == "" {
			p.note(models.PartProjects, models.PolicyAdded, is.Name)
			continue
		}
		if !sameGroups(was, is) {
			p.note(models.PartProjectGroups, models.PolicyChanged, is.Name)
		}
		if !tools.Same(was.Tools, is.Tools) {
			p.note(models.PartProjectTools, models.PolicyChanged, is.Name)
		}
	}
	p.compareNames(models.PartBoundUsers, p.before.Bound.Users, p.after.Bound.Users)
	p.compareNames(models.PartBoundGroups, p.before.Bound.Groups, p.after.Bound.Groups)
}

func (p *filePlan) compareNames(part models.PolicyPart, before, after []string) {
	for _, name := range missingFrom(after, before) {
		p.note(part, models.PolicyRemoved, name)
	}
	for _, name := range missingFrom(before, after) {
		p.note(part, models.PolicyAdded, name)
	}
}

func missingFrom(sorted, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, found := slices.BinarySearch(sorted, name)
		return found
	})
}

func (p *filePlan) saveProjects(tx change.Tx) error {
	// Projects are locked before any user, and a change of groups locks users.
	if err := tx.Exec("SELECT FROM projects ORDER BY id FOR NO KEY UPDATE").Error; err != nil {
		return err
	}
	for i, is := range p.after.Projects {
		if err := saveProject(tx, p.savedProject(i), is); err != nil {
			return about(err, fmt.Sprintf("project %q", is.Name))
		}
	}
	var requirements []*models.ProjectRequirement
	for _, name := range p.after.Bound.Users {
		requirements = append(requirements, &models.ProjectRequirement{Kind: models.RequiredOfUser, Name: name})
	}
	for _, name := range p.after.Bound.Groups {
		requirements = append(requirements, &models.ProjectRequirement{Kind: models.RequiredOfGroup, Name: name})
	}
	return project.PutRequirements(tx, requirements)
}

func saveProject(tx change.Tx, was, is policyfile.Project) error {
	if is.ID == "" {
		added, err := project.Add(tx, is.Name)
		if err != nil {
			return err
		}
		is.ID = added.ID
	}
	if err := toolperm.PutForProject(tx, is.ID, was.Tools, is.Tools); err != nil || sameGroups(was, is) {
		return err
	}
	var groups []*models.ProjectGroup
	for i, name := range slices.Concat(is.MemberGroups, is.ApproverGroups) {
		groups = append(groups, &models.ProjectGroup{Name: name, Approver: i >= len(is.MemberGroups)})
	}
	return project.PutGroups(tx, is.ID, groups)
}
