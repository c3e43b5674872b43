package e2e

var _ = addAccess(
	accessRow{"aclRulePatch", admins, on(newRule, `mutation {aclRulePatch(id: %q, input: {description: "Why."}) {warnings}}`)},
	accessRow{"callbackPatch", admins, on(newCallback, `mutation {callbackPatch(id: %q, input: {enabled: false}) {id}}`)},
	accessRow{"projectMemberUpdate", admins, on(ownersProject, `mutation {projectMemberUpdate(projectId: %q, userId: "owner", approver: true) {id}}`)},
	accessRow{"profileGrantUpdate", admins, on(grantedProfile, `mutation {profileGrantUpdate(input: {profileId: %q, userId: "grantee", canRun: true}) {role}}`)},
	accessRow{"usersNamed", overseers, fixed(`{usersNamed(text: "owner") {id}}`)},
)
