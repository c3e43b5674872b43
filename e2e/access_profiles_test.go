package e2e

import (
	"fmt"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

// ownersProfile holds the skill "table-row".
func ownersProfile(c cast) string {
	c.owner.Do(saveSkillOp, Vars{"id": "owner_default", "name": "table-row", "content": "A skill."})
	return "owner_default"
}

func furtherProfile(c cast) string { return createProfile(c.owner, Vars{"displayName": freshName()}) }

func grantedProfile(c cast) string {
	c.admin.Do(grantOp, Vars{"input": Vars{"profileId": "shared_lite", "userId": "grantee"}})
	return "shared_lite"
}

func grantableFolder(c cast) string { return c.admin.T.TempDir() }

func newDirectoryGrant(c cast) string {
	return c.admin.Do(fmt.Sprintf(`mutation {directoryGrantCreate(input: {userId: "grantee", path: %q, access: READ}) {id}}`, grantableFolder(c)), nil).Get("id").Str
}

var _ = addAccess(
	accessRow{"agentProfiles", users, fixed(`{agentProfiles {profileId}}`)},
	accessRow{"agentProfile", owners, on(ownersProfile, `{agentProfile(profileId: %q) {profileId}}`)},
	accessRow{"agentProfile", users, fixed(`{agentProfile(profileId: "shared_lite") {profileId}}`)},
	accessRow{"allAgentProfiles", admins, fixed(`{allAgentProfiles {nodes {profileId}}}`)},
	accessRow{"profileCreate", writers, on(newName, `mutation {profileCreate(input: {displayName: %q}) {profileId}}`)},
	accessRow{"profileCreate", admins, fixed(`mutation {profileCreate(input: {displayName: "Ours", kind: SHARED}) {profileId}}`)},
	accessRow{"profileUpdate", owners, on(ownersProfile, `mutation {profileUpdate(input: {profileId: %q, displayName: "Renamed"}) {profileId}}`)},
	accessRow{"profileUpdate", admins, on(ownersProfile, `mutation {profileUpdate(input: {profileId: %q, status: ACTIVE}) {profileId}}`)},
	accessRow{"profileDelete", owners, on(furtherProfile, `mutation {profileDelete(profileId: %q) {profileId}}`)},
	accessRow{"profileConfigUpdate", owners, on(ownersProfile, `mutation {profileConfigUpdate(input: {profileId: %q, soul: "Hi."}) {soul}}`)},
	accessRow{"profileConfigUpdate", admins, fixed(`mutation {profileConfigUpdate(input: {profileId: "shared_lite", soul: "Hi."}) {soul}}`)},
	accessRow{"profileGrantSet", admins, on(ownersProfile,
		`mutation {profileGrantSet(input: {profileId: %q, userId: "owner", canManageSkills: true, canManageConfig: true}) {role}}`)},
	accessRow{"profileGrantRevoke", admins, on(grantedProfile, `mutation {profileGrantRevoke(profileId: %q, userId: "grantee") {role}}`)},

	accessRow{"skills", users, fixed(`{skills {name}}`)},
	accessRow{"skills", owners, on(ownersProfile, `{skills(profileId: %q) {name}}`)},
	accessRow{"profileSkillContent", owners, on(ownersProfile, `{profileSkillContent(profileId: %q, skillName: "table-row")}`)},
	accessRow{"profileSkillSet", owners, on(ownersProfile, `mutation {profileSkillSet(input: {profileId: %q, skillName: "table-row", enabled: false}) {name}}`)},
	accessRow{"profileSkillSave", owners, on(ownersProfile, `mutation {profileSkillSave(input: {profileId: %q, skillName: "table-row", content: "Hi."}) {name}}`)},
	accessRow{"profileSkillRemove", owners, on(ownersProfile, `mutation {profileSkillRemove(profileId: %q, skillName: "table-row") {name}}`)},
	accessRow{"builtinSkillSet", writers, fixed(`mutation {builtinSkillSet(input: {skillName: "web-fetch", enabled: true}) {name}}`)},
	accessRow{"builtinSkillPolicies", admins, fixed(`{builtinSkillPolicies {skillName}}`)},
	accessRow{"builtinSkillPolicySet", admins, fixed(`mutation {builtinSkillPolicySet(input: {skillName: "web-fetch", enabledByDefault: true}) {skillName}}`)},

	accessRow{"preferencesUpdate", writers, fixed(`mutation {preferencesUpdate(input: {hideBuiltinSkills: true}) {hideBuiltinSkills}}`)},

	accessRow{"directoryGrants", owners, fixed(`{directoryGrants(userId: "owner") {path}}`)},
	accessRow{"directoryGrantCreate", admins, on(grantableFolder, `mutation {directoryGrantCreate(input: {userId: "grantee", path: %q, access: READ}) {id}}`)},
	accessRow{"directoryGrantRevoke", admins, on(newDirectoryGrant, `mutation {directoryGrantRevoke(id: %q) {id}}`)},
	accessRow{"directoryGrantsReplace", admins, fixed(`mutation {directoryGrantsReplace(userId: "grantee", grants: []) {id}}`)},
)
