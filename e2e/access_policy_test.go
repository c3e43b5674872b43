package e2e

import "fmt"

const callbackLiteral = `{name: "never", condition: "false", result: DENIED}`

func newCallback(c cast) string {
	return c.admin.Do(`mutation {callbackCreate(input: `+callbackLiteral+`) {id}}`, nil).Get("id").Str
}

// ownersProject has the owner for its one member.
func ownersProject(c cast) string { return addProject(c.admin, "owner") }

// approvedByStranger is a request of the owner's, in a project where the stranger approves.
func approvedByStranger(c cast) string {
	id := ownersProject(c)
	setMember(c.admin, id, "stranger", true)
	return c.caller.Ask(deployIn(id))
}

func newName(cast) string { return freshName() }

func theOwner(cast) string { return "owner" }

// toolRows covers reading and changing the tool permissions of one kind of subject.
func toolRows(kind string, subject func(cast) string, editors string) []accessRow {
	literal := fmt.Sprintf(`subject: {kind: %s, id: %%q}`, kind)
	return []accessRow{
		{"toolPermissions", "owner auditor admin", on(subject, `{toolPermissions(`+literal+`) {locked}}`)},
		{"toolPermissionsSet", editors, on(subject, `mutation {toolPermissionsSet(input: {`+literal+`, allowUnlisted: true}) {locked}}`)},
		{"toolTemplateApply", editors, on(subject, `mutation {toolTemplateApply(`+literal+`, template: "full") {locked}}`)},
	}
}

var (
	_ = addAccess(toolRows("CALLER", theCaller, owners)...)
	_ = addAccess(toolRows("USER", theOwner, admins)...)
	_ = addAccess(toolRows("PROJECT", ownersProject, admins)...)
)

var _ = addAccess(
	accessRow{"callbacks", admins, fixed(`{callbacks {id}}`)},
	accessRow{"callbackCreate", admins, fixed(`mutation {callbackCreate(input: ` + callbackLiteral + `) {id}}`)},
	accessRow{"callbackUpdate", admins, on(newCallback, `mutation {callbackUpdate(id: %q, input: `+callbackLiteral+`) {id}}`)},
	accessRow{"callbackMove", admins, on(newCallback, `mutation {callbackMove(id: %q) {id}}`)},
	accessRow{"callbackDelete", admins, on(newCallback, `mutation {callbackDelete(id: %q) {id}}`)},

	accessRow{"projects", users, fixed(`{projects {nodes {id}}}`)},
	accessRow{"project", "owner auditor admin", on(ownersProject, `{project(id: %q) {id}}`)},
	accessRow{"projectCreate", admins, on(newName, `mutation {projectCreate(name: %q) {id}}`)},
	accessRow{"projectRename", admins, on(ownersProject, `mutation {projectRename(id: %q, name: "shop") {id}}`)},
	accessRow{"projectDelete", admins, on(ownersProject, `mutation {projectDelete(id: %q) {id}}`)},
	accessRow{"projectMemberSet", admins, on(ownersProject, `mutation {projectMemberSet(projectId: %q, userId: "owner", approver: true) {id}}`)},
	accessRow{"projectMemberRemove", admins, on(ownersProject, `mutation {projectMemberRemove(projectId: %q, userId: "owner") {id}}`)},
	accessRow{"permissionRequestApprove", writers, on(approvedByStranger, `mutation {permissionRequestApprove(input: {id: %q}) {id}}`)},
	accessRow{"permissionRequestCancel", "caller owner admin", on(approvedByStranger, `mutation {permissionRequestCancel(id: %q) {id}}`)},
	accessRow{"toolCatalog", users, fixed(`{toolCatalog {name}}`)},
	accessRow{"toolTemplates", users, fixed(`{toolTemplates {name}}`)},
	accessRow{"effectiveToolPermissions", "owner auditor admin", on(theCaller, `{effectiveToolPermissions(callerId: %q) {name}}`)},

	accessRow{"policyReplay", admins, fixed(`{policyReplay(input: {rules: [` + ruleLiteral + `]}) {changed}}`)},
	accessRow{"aclRuleSuggestions", admins, fixed(`{aclRuleSuggestions {answers}}`)},
	accessRow{"aclPresets", admins, fixed(`{aclPresets {name}}`)},
	accessRow{"aclPresetPreview", admins, fixed(`{aclPresetPreview(name: "coding") {changed}}`)},
	accessRow{"aclPresetApply", admins, fixed(`mutation {aclPresetApply(name: "coding") {warnings}}`)},
	accessRow{"policyExport", admins, fixed(`{policyExport}`)},
	accessRow{"policyApply", admins, fixed(`mutation {policyApply(document: "callbacks: []") {changed}}`)},
)
