package e2e

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const (
	toggleRoute   = "PUT /api/hermes/client/skills/toggle"
	runsRoute     = "POST /api/hermes/client/runs"
	saveRuleRoute = "POST /api/permissions/save"
	beingTools    = "/api/beings/tool-permissions"
)

func TestRESTProfilesAndSkills(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner, stranger := server.User("owner"), server.User("stranger")
	assert.JSONEq(t, `[["owner_default", "personal", true, true], ["shared_lite", "shared", true, false]]`,
		owner.Call("GET /api/ai/agent-profiles?agentId=hermes", nil).Get("profiles.#.[profileId,kind,canRun,canManageSkills]").Raw)
	state := func(c *Client, query, name string) string {
		return c.Call("GET /api/hermes/client/skills?"+query, nil).Get(`skills.#(name=="` + name + `").[enabled,builtin,configurable,configScope]`).Raw
	}

	assert.Equal(t, 200, owner.Call(toggleRoute, Vars{"profileId": "owner_default", "skillName": "writer", "enabled": false}).Status)
	assert.Equal(t, `[false,false,true,"profile"]`, state(owner, "profile=default", "writer"))
	assert.Equal(t, `[true,false,true,"profile"]`, state(stranger, "profile=default", "writer"))
	assert.Equal(t, `[true,false,false,"profile"]`, state(owner, "profile=lite", "writer"))

	assert.Equal(t, 200, owner.Call(toggleRoute, Vars{"profileId": "shared_lite", "skillName": "web-fetch", "enabled": false}).Status)
	assert.Equal(t, 200, owner.Call(toggleRoute, Vars{"skillKind": "mnote_builtin", "skillName": "notes-write", "enabled": false}).Status)
	assert.Equal(t, `[false,true,true,"user_sqlite"]`, state(owner, "profileId=owner_default", "web-fetch"))
	assert.Equal(t, `[false,true,true,"user_sqlite"]`, state(owner, "", "notes-write"))
	assert.Equal(t, `[true,true,true,"user_sqlite"]`, state(stranger, "", "web-fetch"))

	toggle := Vars{"skillName": "writer", "enabled": true}
	assert.Equal(t, []any{403, "ai_profile_readonly"}, owner.Call(toggleRoute, With(toggle, Vars{"profile": "lite"})).Fault())
	assert.Equal(t, []any{403, "ai_profile_forbidden"}, stranger.Call(toggleRoute, With(toggle, Vars{"profileId": "owner_default"})).Fault())
	assert.Equal(t, []any{400, "invalid_input"}, owner.Call(toggleRoute, Vars{"profileId": "owner_default", "skillName": "research", "enable": true}).Fault())
	for _, name := range []string{"mnote-u-owner-default", "owner_default", "../owner/default"} {
		assert.Equal(t, []any{404, "ai_profile_not_found"}, stranger.Call("GET /api/hermes/client/skills?profile="+url.QueryEscape(name), nil).Fault())
	}
	assert.Equal(t, `[true,false,true,"profile"]`, state(owner, "profile=mnote-u-owner-default", "research"), "a misspelt field switches nothing")
}

func TestRESTRules(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, caller := server.Admin(), server.User("owner").Caller()
	rule, read := Vars{"permissionType": "FileAccess", "resourcePrefix": `C:\Projects`, "result": "Allowed"}, File("READ", `c:\projects\a.txt`)
	assert.JSONEq(t, `{"rules": []}`, admin.Call("GET /api/permissions/list", nil).Raw)

	assert.Equal(t, 200, admin.Call(saveRuleRoute, With(rule, Vars{"description": "kept"})).Status)
	assert.Equal(t, "ALLOWED ACL", Verdict(caller.Check(read)))
	assert.Equal(t, 200, admin.Call(saveRuleRoute, With(rule, Vars{"result": "denied", "note": ""})).Status)
	assert.Equal(t, "DENIED ENFORCED_RULE", Verdict(caller.Check(read)))
	assert.Equal(t, 200, admin.Call(saveRuleRoute, With(rule, Vars{"userId": "stranger"})).Status)

	for _, bad := range []Vars{{"result": "Allow"}, {"result": nil}, {"permissionType": 1}, {"resourcePrefix": ""}, {"resourcePrefix": "\x00"}, {"expiresAt": "soon"}} {
		assert.Equal(t, []any{400, "invalid_input"}, admin.Call(saveRuleRoute, With(rule, bad)).Fault(), bad)
	}
	for _, limit := range []Vars{{"group": "dev"}, {"result": "AskUser", "approval": Vars{"group": "sre"}}} {
		assert.Equal(t, []any{400, "invalid_input"}, admin.Call(saveRuleRoute, With(rule, limit)).Fault(), "it is not saved without %v", limit)
	}
	assert.Equal(t, []any{403, "forbidden"}, server.User("owner").Call(saveRuleRoute, rule).Fault())
	assert.JSONEq(t, `[["FileAccess", "C:\\Projects", "Denied", "kept"], ["FileAccess", "C:\\Projects", "Allowed", ""]]`,
		admin.Call("GET /api/permissions/list", nil).Get("rules.#.[permissionType,resourcePrefix,result,description]").Raw)

	admin.AddRules(Rule("ASK_USER", "FUNCTION", "pay", Vars{"group": "dev", "approval": Vars{"group": "sre", "count": 2}}))
	assert.JSONEq(t, `["dev", {"group": "sre", "count": 2}]`, admin.Call("GET /api/permissions/list", nil).Get("rules.2.[group,approval]").Raw)
}

func TestRESTToolPermissions(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner := server.Admin(), server.User("owner")
	caller := owner.Caller()
	being, fetch := Vars{"beingId": caller.ID}, Network("https://github.com/")

	owner.Call("PUT "+beingTools, With(being, Vars{"permissions": Vars{"network:get": "denied"}}))
	owner.Call("PUT "+beingTools, With(being, Vars{"permissions": Vars{"disk:write": "Denied"}}))
	for _, bad := range []Vars{{"perms": Vars{}}, {"permissions": Vars{"network:get": "yes"}}, {"permissions": Vars{"network": "allowed"}}} {
		assert.Equal(t, []any{400, "invalid_input"}, owner.Call("PUT "+beingTools, With(being, bad)).Fault(), bad)
	}
	assert.Contains(t, []int{400, 404}, owner.Call("POST "+beingTools+"/apply-template", With(being, Vars{"template": "none"})).Status)
	assert.JSONEq(t, `{"beingId": "`+caller.ID+`", "default": "allowed", "permissions": {"network:get": "denied", "disk:write": "denied"}}`,
		owner.Call("GET "+beingTools+"?beingId="+caller.ID, nil).Raw)
	assert.Equal(t, "DENIED TOOL_POLICY", Verdict(caller.Check(fetch)))

	assert.ElementsMatch(t, []string{"readonly", "restricted", "full"}, Strings(owner.Call("GET "+beingTools+"/templates", nil).Get("templates.#.name")))
	owner.Call("POST "+beingTools+"/apply-template", With(being, Vars{"template": "full"}))
	assert.Equal(t, "ALLOWED CALLBACK", Verdict(caller.Check(fetch)))

	project := admin.Do(`mutation {projectCreate(name: "site") {id}}`, nil).Get("id").Str
	admin.Do(`mutation($id: ID!) {projectMemberSet(projectId: $id, userId: "owner") {id}}`, Vars{"id": project})
	path, deny := "/api/projects/"+project+"/tool-permissions", Vars{"permissions": Vars{"network:get": "denied"}}
	assert.Equal(t, []any{403, "forbidden"}, owner.Call("PUT "+path, deny).Fault())
	assert.Equal(t, 200, admin.Call("PUT "+path, deny).Status)
	assert.Equal(t, "denied", owner.Call("GET "+path, nil).Get("permissions.network:get").Str)
	assert.Equal(t, "DENIED TOOL_POLICY", Verdict(caller.Check(With(fetch, Vars{"projectId": project}))))
	assert.Equal(t, []any{404, "not_found"}, admin.Call("GET /api/projects/none/tool-permissions", nil).Fault())
}

func TestRESTRefusesTheAnonymousAndCallers(t *testing.T) {
	t.Parallel()
	server := Start(t)
	caller := server.User("owner").Caller()
	body := Vars{
		"profileId": "owner_default", "skillName": "writer", "enabled": false, "prompt": "hello", "beingId": caller.ID, "permissions": Vars{}, "template": "full",
		"permissionType": "Function", "resourcePrefix": "*", "result": "Allowed",
	}
	for _, route := range []string{
		"GET /api/ai/agent-profiles", "GET /api/hermes/client/skills", toggleRoute, runsRoute, "GET /api/permissions/list", saveRuleRoute,
		"GET " + beingTools + "?beingId=" + caller.ID, "PUT " + beingTools, "GET " + beingTools + "/templates", "POST " + beingTools + "/apply-template",
		"GET /api/projects/1/tool-permissions", "PUT /api/projects/1/tool-permissions",
	} {
		assert.Equal(t, []any{401, "unauthenticated"}, server.Bearer("").Call(route, body).Fault(), route)
		assert.Equal(t, []any{403, "forbidden"}, caller.Call(route, body).Fault(), route)
	}
}

func TestRESTRunResolvesItsProfileAndItsReceiptReachesAWebhook(t *testing.T) {
	t.Parallel()
	server, _ := hosting(t)
	owner, hook := server.User("owner"), newReceiver(server.Admin(), "STANDARD", "RECEIPT_ISSUED")
	theirs := server.User("stranger").Call("GET /api/ai/agent-profiles?agentId=chat", nil).Get("profiles.0.profileId").Str
	chat := Vars{"agentId": "chat", "message": "a private prompt", "contextRefs": []Vars{{"kind": "page", "ref": "p1", "content": "text"}}}
	assert.Equal(t, []any{403, "ai_profile_forbidden"}, owner.Call(runsRoute, With(chat, Vars{"agentProfileRef": Vars{"profileId": theirs, "ownerUserId": "owner"}})).Fault())
	assert.Equal(t, []any{404, "ai_profile_not_found"}, owner.Call(runsRoute+"?profile=other", chat).Fault())
	assert.Equal(t, []any{400, "invalid_input"}, owner.Call(runsRoute, Vars{"agentId": "chat"}).Fault())

	started := owner.Call(runsRoute, With(chat, Vars{"profile": "default"}))
	assert.Equal(t, []string{"chat", "personal", "owner", "false"}, Strings(started.Get("[agentId,agentProfileRef.kind,agentProfileRef.ownerUserId,memoryPolicy.enabled]")), started.Raw)
	message, _ := hook.next()
	assert.Equal(t, []string{"receipt.issued", started.Get("runId").Str, "COMPLETED"}, Strings(message.Get("[type,data.runId,data.status]")))
	assert.NotContains(t, message.Raw, "private")
}

func TestRESTNamesAWrongRouteMethodOrTime(t *testing.T) {
	t.Parallel()
	admin := Start(t).Admin()
	assert.Equal(t, []any{404, "not_found"}, admin.Call("GET /api/nothing", nil).Fault())
	assert.Equal(t, []any{405, "invalid_input"}, admin.Call("GET /api/hermes/client/skills/toggle", nil).Fault())
	assert.Equal(t, []any{405, "invalid_input"}, admin.Call("GET /access/v1/evaluation", nil).Fault())
	for expiresAt, cause := range map[string]string{"soon": "RFC 3339", "9999-12-31T23:59:59-08:00": "year 9999"} {
		refused := admin.Call("POST /api/permissions/save", Vars{"permissionType": "FileAccess", "resourcePrefix": "/a", "result": "Denied", "expiresAt": expiresAt})
		assert.Contains(t, refused.Get("error.message").Str, cause)
	}
}
