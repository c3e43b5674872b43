package e2e

func projectWithGroup(c cast) string {
	id := addProject(c.admin)
	setGroup(c.admin, id, "sre", false)
	return id
}

var _ = addAccess(
	accessRow{"projectGroupSet", admins, on(ownersProject, `mutation {projectGroupSet(projectId: %q, group: "sre") {id}}`)},
	accessRow{"projectGroupUpdate", admins, on(projectWithGroup, `mutation {projectGroupUpdate(projectId: %q, group: "sre", approver: true) {id}}`)},
	accessRow{"projectGroupRemove", admins, on(projectWithGroup, `mutation {projectGroupRemove(projectId: %q, group: "sre") {id}}`)},
	accessRow{"projectRequirementSet", admins, fixed(`mutation {projectRequirementSet(kind: GROUP, name: "contractors") {name}}`)},
	accessRow{"projectRequirements", overseers, fixed(`{projectRequirements {name}}`)},
	accessRow{"projectRequired", users, fixed(`{projectRequired}`)},
)
