package e2e

import (
	"fmt"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const ruleLiteral = `{permissionType: FUNCTION, resourcePrefix: "table.row", result: ALLOWED}`

// on returns an operation on a thing that is made afresh, whose id fills the format's %q.
func on(makeThing func(cast) string, format string) func(cast) string {
	return func(c cast) string { return fmt.Sprintf(format, makeThing(c)) }
}

func theCaller(c cast) string  { return c.caller.ID }
func newCaller(c cast) string  { return c.owner.Caller().ID }
func newRequest(c cast) string { return c.caller.Ask(Shell("deploy")) }
func newRule(c cast) string    { return c.admin.AddRules(Rule("ALLOWED", "FUNCTION", "table.row"))[0] }

func expiredRequest(c cast) string {
	id := c.owner.Curator().Ask(Shell("deploy"))
	c.server.SQL("UPDATE permission_requests SET expires_at = now() WHERE id = $1", id)
	return id
}

func newRememberedAnswer(c cast) string {
	return c.owner.Do(`mutation {rememberedAnswerCreate(input: {permissionType: FUNCTION, prefix: "table.row", result: DENIED, seconds: 60}) {id}}`, nil).Get("id").Str
}

var _ = addAccess(
	accessRow{"viewer", users, fixed(`{viewer {id}}`)},
	accessRow{"users", overseers, fixed(`{users {nodes {id}}}`)},
	accessRow{"callers", "owner auditor admin", fixed(`{callers(userId: "owner") {nodes {id}}}`)},
	accessRow{"callers", overseers, fixed(`{callers(all: true) {nodes {id}}}`)},
	accessRow{"caller", "owner auditor admin", on(theCaller, `{caller(id: %q) {id}}`)},
	accessRow{"userUpdate", admins, fixed(`mutation {userUpdate(input: {userId: "owner", disabled: false}) {id}}`)},
	accessRow{"callerCreate", writers, fixed(`mutation {callerCreate(input: {name: "agent"}) {token}}`)},
	accessRow{"callerCreate", admins, fixed(`mutation {callerCreate(input: {name: "agent", useDefaultCallback: false}) {token}}`)},
	accessRow{"callerUpdate", owners, on(theCaller, `mutation {callerUpdate(input: {id: %q, name: "renamed"}) {id}}`)},
	accessRow{"callerTokenRotate", owners, on(newCaller, `mutation {callerTokenRotate(id: %q) {token}}`)},
	accessRow{"callerRevoke", owners, on(newCaller, `mutation {callerRevoke(id: %q) {id}}`)},

	accessRow{"permissionEvaluate", "caller owner admin", on(theCaller, `{permissionEvaluate(input: {callerId: %q, permissionType: FUNCTION, resource: "f"}) {result}}`)},
	accessRow{"permissionCheck", "caller owner", on(theCaller, `mutation {permissionCheck(input: {callerId: %q, permissionType: FUNCTION, resource: "f"}) {result}}`)},
	accessRow{"permissionCheckBatch", "caller owner", on(theCaller, `mutation {permissionCheckBatch(input: [{callerId: %q, permissionType: FUNCTION, resource: "f"}]) {result}}`)},

	accessRow{"permissionRequest", "caller owner auditor admin", on(newRequest, `{permissionRequest(id: %q) {id}}`)},
	accessRow{"permissionRequests", "caller " + users, fixed(`{permissionRequests {nodes {id}}}`)},
	accessRow{"permissionRequestApprove", owners, on(newRequest, `mutation {permissionRequestApprove(input: {id: %q}) {id}}`)},
	accessRow{"permissionRequestDeny", owners, on(newRequest, `mutation {permissionRequestDeny(input: {id: %q}) {id}}`)},
	accessRow{"permissionRequestCancel", "caller owner admin", on(newRequest, `mutation {permissionRequestCancel(id: %q) {id}}`)},
	accessRow{"permissionRequestRemember", owners, on(expiredRequest, `mutation {permissionRequestRemember(input: {id: %q, result: DENIED, remember: {seconds: 60}}) {id}}`)},
	accessRow{"permissionRequestUpdated", writers, func(c cast) string {
		newRequest(c)
		c.stranger.Curator().Ask(Shell("deploy"))
		return UpdatesOp
	}},
	accessRow{"rememberedAnswers", "owner auditor admin", fixed(`{rememberedAnswers(userId: "owner") {nodes {id}}}`)},
	accessRow{"rememberedAnswerCreate", writers, fixed(`mutation {rememberedAnswerCreate(input: {permissionType: FUNCTION, prefix: "table.row", result: ALLOWED, seconds: 60}) {id}}`)},
	accessRow{"rememberedAnswerForget", owners, on(newRememberedAnswer, `mutation {rememberedAnswerForget(id: %q) {id}}`)},

	accessRow{"aclRules", admins, fixed(`{aclRules {nodes {id}}}`)},
	accessRow{"aclRulesCreate", admins, fixed(`mutation {aclRulesCreate(input: [` + ruleLiteral + `]) {warnings}}`)},
	accessRow{"aclRuleUpdate", admins, on(newRule, `mutation {aclRuleUpdate(id: %q, input: `+ruleLiteral+`) {warnings}}`)},
	accessRow{"aclRuleMove", admins, on(newRule, `mutation {aclRuleMove(id: %q) {warnings}}`)},
	accessRow{"aclRuleDelete", admins, on(newRule, `mutation {aclRuleDelete(id: %q) {id}}`)},
	accessRow{"defaultCallback", admins, fixed(`{defaultCallback {edited}}`)},
	accessRow{"defaultCallbackSet", admins, fixed(`mutation {defaultCallbackSet(document: "{}") {edited}}`)},
	accessRow{"defaultCallbackReset", admins, fixed(`mutation {defaultCallbackReset {edited}}`)},

	accessRow{"auditEntries", users, fixed(`{auditEntries {nodes {id}}}`)},
	accessRow{"auditFeed", users, fixed(`{auditFeed {nodes {id}}}`)},
	accessRow{"auditCounts", users, fixed(`{auditCounts {start}}`)},
	accessRow{"adminEvents", overseers, fixed(`{adminEvents {nodes {id}}}`)},
)
