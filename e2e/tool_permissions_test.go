package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/seeds"
)

const (
	toolFields     = `{allowUnlisted locked unlistedLocked actions {name allowed}}`
	getToolsOp     = `query($subject: ToolSubjectInput!) {toolPermissions(subject: $subject) ` + toolFields + `}`
	setToolsOp     = `mutation($input: ToolPermissionsSetInput!) {toolPermissionsSet(input: $input) ` + toolFields + `}`
	toolTemplateOp = `mutation($subject: ToolSubjectInput!, $name: String!) {toolTemplateApply(subject: $subject, template: $name) ` + toolFields + `}`
	effectiveOp    = `query($id: ID!, $project: ID) {effectiveToolPermissions(callerId: $id, projectId: $project) {name allowed deniedBy}}`
)

func applyToolTemplate(as *Client, kind, id, name string) gjson.Result {
	return as.Do(toolTemplateOp, Vars{"subject": Vars{"kind": kind, "id": id}, "name": name})
}

// toolUpdate returns the variables of setToolsOp. A nil allowed unlists the actions.
func toolUpdate(kind, id string, allowed any, names ...string) Vars {
	var actions []Vars
	for _, name := range names {
		actions = append(actions, Vars{"name": name, "allowed": allowed})
	}
	return Vars{"input": Vars{"subject": Vars{"kind": kind, "id": id}, "actions": actions}}
}

func TestOwnerCannotLoosenWhatOthersSet(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner := server.Admin(), server.User("owner")
	project, agent := addProject(admin, "owner"), owner.Caller()
	admin.AddRules(Rule("ALLOWED", "FILE_ACCESS", "/srv"))
	write, fetch := File("WRITE", "/srv/a"), Network("github.com")
	run := Shell("pwd", Vars{"projectId": project})

	admin.Do(setToolsOp, toolUpdate("CALLER", agent.ID, false, "Disk:Write"))
	admin.Do(setToolsOp, toolUpdate("USER", "owner", false, "network:get"))
	admin.Do(setToolsOp, toolUpdate("PROJECT", project, false, "shell:execute", "disk:write"))

	assert.Equal(t, "forbidden", owner.Try(setToolsOp, toolUpdate("CALLER", agent.ID, true, "disk:write")).Code())
	owner.Do(setToolsOp, toolUpdate("CALLER", agent.ID, nil, "disk:write"))
	assert.JSONEq(t, `{"allowUnlisted": true, "locked": ["disk:write"], "unlistedLocked": false, "actions": [{"name": "disk:write", "allowed": false}]}`,
		applyToolTemplate(owner, "CALLER", agent.ID, "full").Raw)
	owner.Do(setToolsOp, toolUpdate("CALLER", agent.ID, true, "network:get", "shell:execute"))
	owner.Do(`mutation($id: ID!) {callerUpdate(input: {id: $id, name: "renamed"}) {id}}`, Vars{"id": agent.ID})
	for _, input := range []Vars{write, fetch, run} {
		assert.Equal(t, "DENIED TOOL_POLICY", Verdict(agent.Check(input)), input)
	}
	assert.Equal(t, "DENIED TOOL_POLICY", Verdict(owner.Caller().Check(fetch)), "a user's permissions hold for a new caller")
	effective := owner.Do(effectiveOp, Vars{"id": agent.ID, "project": project})
	assert.JSONEq(t, `[
		{"name": "disk:write", "allowed": false, "deniedBy": ["an admin", "the project"]},
		{"name": "shell:execute", "allowed": false, "deniedBy": ["the project"]},
		{"name": "network:get", "allowed": false, "deniedBy": ["the user"]}]`, effective.Get("#(allowed==false)#").Raw)

	owner.Do(setToolsOp, toolUpdate("CALLER", agent.ID, false, "disk:read"))
	assert.Empty(t, applyToolTemplate(admin, "CALLER", agent.ID, "full").Get("locked").Array())
	assert.Equal(t, "ALLOWED ACL", Verdict(agent.Check(write)))
	assert.Equal(t, "DENIED TOOL_POLICY", Verdict(agent.Check(File("READ", "/srv/a"))), "lifting a lock keeps the owner's own limit")

	assert.True(t, applyToolTemplate(admin, "CALLER", agent.ID, "readonly").Get("unlistedLocked").Bool())
	assert.Equal(t, "forbidden", owner.Try(setToolsOp, toolUpdate("CALLER", agent.ID, true, "mail:send")).Code())
}

func TestToolTemplatesAgreeWithChecks(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	agent := owner.Caller()
	server.Admin().AddRules(Rule("ALLOWED", "FUNCTION", "*"))
	catalog := Strings(owner.Do(`{toolCatalog {name}}`, nil).Get("#.name"))
	for _, skill := range seeds.BuiltinSkills() {
		assert.Subset(t, catalog, skill.Tools)
	}
	assert.Equal(t, []string{"readonly", "restricted", "full"}, Strings(owner.Do(`{toolTemplates {name}}`, nil).Get("#.name")))

	allows := func(tool string) bool {
		return agent.Evaluate(Vars{"permissionType": "FUNCTION", "resource": "f", "tool": tool}).Get("result").Str == "ALLOWED"
	}
	samples := []string{"disk:read", "network:get", "disk:write", "shell:execute", "mail:send"}
	for template, allowed := range map[string]int{"restricted": 1, "readonly": 2, "full": 5} {
		applyToolTemplate(owner, "CALLER", agent.ID, template)
		for i, tool := range samples {
			assert.Equal(t, i < allowed, allows(tool), "%s under %s", tool, template)
		}
		effective := owner.Do(effectiveOp, Vars{"id": agent.ID})
		assert.Equal(t, catalog, Strings(effective.Get("#.name")))
		for _, action := range effective.Array() {
			assert.Equal(t, action.Get("allowed").Bool(), allows(action.Get("name").Str), "%s under %s", action.Raw, template)
		}
	}
}

func TestBadToolChangeChangesNothing(t *testing.T) {
	t.Parallel()
	owner := Start(t).User("owner")
	id := owner.Caller().ID
	subject := Vars{"subject": Vars{"kind": "CALLER", "id": id}}
	before := applyToolTemplate(owner, "CALLER", id, "ReadOnly").Raw

	unknown := owner.Try(toolTemplateOp, With(subject, Vars{"name": "read-write"}))
	assert.Equal(t, "invalid_input", unknown.Code())
	assert.Contains(t, unknown.Message(), "readonly, restricted, full")
	for _, name := range []string{"disk", "disk:", "disk:*", "a:b:c", "disk: write", "mail:send\n", "DISK:WRITE"} {
		assert.Equal(t, "invalid_input", owner.Try(setToolsOp, toolUpdate("CALLER", id, true, "disk:write", name)).Code(), name)
	}
	assert.Equal(t, before, owner.Do(getToolsOp, subject).Raw)
}

func TestApprovalYieldsToAToolDeniedMeanwhile(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	id := owner.Curator().Ask(Shell("deploy"))
	applyToolTemplate(server.Admin(), "USER", "owner", "readonly")
	assert.Equal(t, "DENIED TOOL_POLICY", Verdict(owner.Approve(id).Get("decision")))
}
