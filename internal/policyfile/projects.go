package policyfile

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/policyfile/tools"
	"github.com/gatehouse-agents/gatehouse/models"
)

const maxProjects = 5000

// Project is what a file can say of a project. Its members by name are not in it.
type Project struct {
	// ID is empty for one that is not saved yet.
	ID, Name string
	// The lists are sorted. Approvers are members too, and are not repeated among them.
	MemberGroups, ApproverGroups []string
	Tools                        models.ToolPermissions
}

// ProjectEntry is a project as someone wrote it. A nil field was left out.
type ProjectEntry struct {
	Line     int
	ID, Name string

	memberGroups, approverGroups *[]string
	tools                        *models.ToolPermissions
}

// Bound names those whose callers must be bound to a project. The lists are sorted.
type Bound struct{ Users, Groups []string }

// over keeps the saved name, which callbacks may compare, though the file spells it in another case.
func (e ProjectEntry) over(project Project) Project {
	setIfGiven(&project.MemberGroups, e.memberGroups)
	setIfGiven(&project.ApproverGroups, e.approverGroups)
	setIfGiven(&project.Tools, e.tools)
	approves := func(group string) bool { return slices.Contains(project.ApproverGroups, group) }
	project.MemberGroups = slices.DeleteFunc(slices.Clone(project.MemberGroups), approves)
	return project
}

func setIfGiven[T any](into, given *T) {
	if given != nil {
		*into = *given
	}
}

// projectsOver changes the projects whose ids the entries have, and adds the other entries. It removes none.
func projectsOver(saved []Project, entries []ProjectEntry) []Project {
	projects := slices.Clone(saved)
	for _, entry := range entries {
		if i := slices.IndexFunc(saved, func(p Project) bool { return p.ID == entry.ID }); i >= 0 {
			projects[i] = entry.over(saved[i])
		} else {
			projects = append(projects, entry.over(Project{ID: entry.ID, Name: entry.Name}))
		}
	}
	return projects
}

func (r *reader) projects(list *yaml.Node) []ProjectEntry {
	entries, lines := []ProjectEntry{}, map[[2]string]int{}
	for _, node := range r.list(list, maxProjects) {
		entry := ProjectEntry{Line: node.Line}
		read := r.mapping(node, "a project",
			field{"name", required, r.name(&entry.Name)},
			field{"id", narrowing, r.name(&entry.ID)},
			field{"memberGroups", section, func(value *yaml.Node) { entry.memberGroups = new(r.names(value, r.group)) }},
			field{"approverGroups", section, func(value *yaml.Node) { entry.approverGroups = new(r.names(value, r.group)) }},
			field{"tools", narrowing, func(value *yaml.Node) { entry.tools = new(r.tools(value)) }},
		)
		key := [2]string{entry.ID, nameKey(entry.Name)}
		if line, seen := lines[key]; read && seen {
			r.fail(node, "the project %.64q is already given on line %d; join the two", entry.Name, line)
		}
		lines[key], entries = node.Line, append(entries, entry)
	}
	return entries
}

// tools requires allowUnlisted, since a list of allows could otherwise be taken for a limit that it is not.
func (r *reader) tools(node *yaml.Node) models.ToolPermissions {
	if node.Kind == yaml.ScalarNode {
		permissions, err := tools.Template(input.Fold(node.Value))
		r.check(node, err)
		return permissions
	}
	actions, allowUnlisted := map[string]bool{}, false
	list := func(allowed bool) func(*yaml.Node) {
		return func(list *yaml.Node) {
			for _, item := range r.list(list, input.MaxBatch-len(actions)) {
				name, err := tools.ActionName(r.scalar(resolve(item)))
				if was, listed := actions[name]; err == nil && listed && was != allowed {
					r.fail(item, "%s is both allowed and denied; keep one", name)
				}
				r.check(item, err)
				actions[name] = allowed
			}
		}
	}
	r.mapping(node, "a set of tool permissions",
		field{"allowUnlisted", required, r.flag(&allowUnlisted)},
		field{"allow", section, list(true)},
		field{"deny", section, list(false)},
	)
	return models.ToolPermissions{DenyUnlisted: !allowUnlisted, Actions: actions}
}

func (r *reader) requireProject(node *yaml.Node, f *File) {
	read := r.mapping(node, "requireProject",
		field{"users", section, func(value *yaml.Node) { f.boundUsers = new(r.names(value, r.name)) }},
		field{"groups", section, func(value *yaml.Node) { f.boundGroups = new(r.names(value, r.group)) }},
	)
	if read && f.boundUsers == nil && f.boundGroups == nil {
		r.fail(node, "requireProject needs users or groups; write {users: [], groups: []} for nobody")
	}
}
