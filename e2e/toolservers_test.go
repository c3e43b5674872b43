package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const deleteToolServerOp = `mutation($id: ID!) {toolServerDelete(id: $id) {name tools {name}}}`

func functionNamed(name string, more ...Vars) Vars {
	return With(Vars{"permissionType": "FUNCTION", "resource": name}, more...)
}

func TestAToolServerIsASkillUnderEveryonesSwitches(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner := server.Admin(), server.User("owner")
	agent := owner.Caller().On(server.Replica().Start())
	admin.AddRules(Rule("ALLOWED", "FUNCTION", "*"))
	verdictOf := func(tool string) string { return Verdict(agent.Check(functionNamed("mcp.wiki." + tool))) }
	const allowed, denied = "ALLOWED ACL", "DENIED TOOL_POLICY"
	require.Equal(t, allowed, verdictOf("edit"))

	w := newWiki(t, admin, "wiki", "edit", "read")
	assert.Equal(t, []string{"MNOTE_BUILTIN", "true", "true"}, Strings(owner.Do(skillsOp, nil).Get(`#(name=="wiki")|[kind,enabled,configurable]`)))
	owner.Do(switchBuiltinOp, Vars{"name": "wiki", "on": false})
	assert.Contains(t, agent.Check(functionNamed("mcp.wiki.edit")).Get("reason").Str, "the built-in skill wiki, which is switched off")
	assert.Equal(t, denied, Verdict(agent.Check(functionNamed("mcp.wiki.edit", Vars{"tool": "skill:load"}))))
	assert.Equal(t, denied, Verdict(agent.Check(functionNamed("other", Vars{"also": []Vars{functionNamed("mcp.wiki.edit")}}))))
	assert.Equal(t, allowed, Verdict(agent.Check(functionNamed("mcp.wikis.edit"))))
	assert.Equal(t, allowed, Verdict(server.User("stranger").Caller().Check(functionNamed("mcp.wiki.edit"))))
	admin.Do(`mutation {builtinSkillPolicySet(input: {skillName: "wiki", turnedOffForAll: true}) {skillName}}`, nil)
	assert.Equal(t, denied, Verdict(server.User("stranger").Caller().Check(functionNamed("mcp.wiki.edit"))))

	assert.Equal(t, []string{"edit", "read"}, Strings(admin.Do(deleteToolServerOp, Vars{"id": w.id}).Get("tools.#.name")))
	assert.NotContains(t, owner.Do(skillsOp, nil).Raw, "wiki")
	registerTools(admin, "wiki", w.url)
	assert.Equal(t, allowed, verdictOf("edit"), "no switch is inherited")

	assert.Contains(t, Strings(owner.Do(`{toolCatalog {name}}`, nil).Get("#.name")), "mcp:wiki")
	applyToolTemplate(owner, "CALLER", agent.ID, "readonly")
	assert.Equal(t, denied, verdictOf("read"))
	owner.Do(setToolsOp, toolUpdate("CALLER", agent.ID, true, "mcp.wiki:read"))
	assert.Equal(t, []string{allowed, denied}, []string{verdictOf("read"), verdictOf("edit")})
	owner.Do(setToolsOp, toolUpdate("CALLER", agent.ID, true, "mcp:wiki"))
	assert.Equal(t, allowed, verdictOf("edit"))
	admin.Do(setToolsOp, toolUpdate("USER", "owner", false, "mcp:wiki"))
	assert.Equal(t, denied, verdictOf("read"))
	assert.Equal(t, []string{"the user"}, Strings(owner.Do(effectiveOp, Vars{"id": agent.ID}).Get(`#(name=="mcp.wiki:read").deniedBy`)))
}

func TestRegisteringForgetsAllowsShowsRulesAndKeepsSecrets(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner := server.Admin(), server.User("owner")
	agent, url := owner.Curator(), newWiki(t, admin, "first", "edit").url
	remembered := func() []string {
		return Strings(owner.Do(`{rememberedAnswers {nodes {resource}}}`, nil).Get("nodes.#.resource"))
	}
	owner.Approve(agent.Ask(functionNamed("mcp.wiki.edit")), rememberAnHour)
	owner.Approve(agent.Ask(functionNamed("mcp.wikis.edit")), rememberAnHour)
	owner.Deny(agent.Ask(functionNamed("mcp.wiki.wipe")), rememberAnHour)
	rules := admin.AddRules(Rule("DENIED", "FUNCTION", "MCP.wiki.purge"), Rule("ALLOWED", "FUNCTION", "mcp"), Rule("DENIED", "FUNCTION", "mcp.other"))
	assert.Equal(t, rules[:2], Strings(admin.Do(`{toolServerRules(name: "wiki") {id}}`, nil).Get("#.id")))

	const createOp = `mutation($input: ToolServerCreateInput!) {toolServerCreate(input: $input, idempotencyKey: "once") {id origin hasBearerToken rules {id} tools {function status}}}`
	input := Vars{"input": Vars{"name": "wiki", "url": url + "/hush-hush", "bearerToken": wikiToken}}
	made := admin.Do(createOp, input)
	assert.Equal(t, made.Raw, admin.Do(createOp, input).Raw)
	assert.Equal(t, rules[:2], Strings(made.Get("rules.#.id")))
	assert.JSONEq(t, `[{"function": "mcp.wiki.edit", "status": "ACCEPTED"}]`, made.Get("tools").Raw)
	assert.ElementsMatch(t, []string{"mcp.wikis.edit", "mcp.wiki.wipe"}, remembered())

	owner.Approve(agent.Ask(functionNamed("mcp.wiki.edit")), rememberAnHour)
	admin.Do(`mutation($id: ID!) {toolServerUpdate(input: {id: $id, bearerToken: "hush-hush-too"}) {id}}`, Vars{"id": made.Get("id").Str})
	admin.Do(deleteToolServerOp, Vars{"id": made.Get("id").Str})
	assert.NotContains(t, remembered(), "mcp.wiki.edit")

	events := admin.Do(`{adminEvents {nodes {action before after}}}`, nil)
	assert.Subset(t, Strings(events.Get("nodes.#.action")), []string{"toolServer.create", "toolServer.accept", "toolServer.update", "toolServer.delete"})
	assert.NotRegexp(t, "hush-hush|"+wikiToken, made.Raw+events.Raw+admin.Do(`{policyExport}`, nil).Str+server.Log())
}

func TestToolServersPageExample(t *testing.T) {
	t.Parallel()
	server := Start(t)
	url := newWiki(t, server.Admin(), "first", "edit_page").url
	assert.Contains(t, server.RunExamples("docs/tool-servers.md", "ADMIN_TOKEN="+server.Admin().Token, "APP_URL="+url, "APP_TOKEN="+wikiToken),
		`{"function":"mcp.notes.edit_page","status":"ACCEPTED"}`)
}
