package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const (
	skillsOp        = `query($id: ID) {skills(profileId: $id) {name description kind enabled builtin configurable lock configScope}}`
	switchSkillOp   = `mutation($id: ID!, $name: String!, $on: Boolean!) {profileSkillSet(input: {profileId: $id, skillName: $name, enabled: $on}) {enabled}}`
	saveSkillOp     = `mutation($id: ID!, $name: String!, $content: String!) {profileSkillSave(input: {profileId: $id, skillName: $name, content: $content}) {description}}`
	switchBuiltinOp = `mutation($name: String!, $on: Boolean!) {builtinSkillSet(input: {skillName: $name, enabled: $on}) {enabled}}`
)

func switchSkill(client *Client, profileID, name string, on bool) {
	client.T.Helper()
	require.Equal(client.T, on, client.Do(switchSkillOp, Vars{"id": profileID, "name": name, "on": on}).Get("enabled").Bool())
}

func skillsOff(client *Client, profileID string) []string {
	return Strings(client.Do(skillsOp, Vars{"id": profileID}).Get("#(enabled==false)#.name"))
}

func TestAUserSwitchesOnlyTheirOwnProfilesSkills(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner, stranger := server.User("owner"), server.User("stranger")
	assert.Equal(t, "ai_profile_readonly", owner.Try(switchSkillOp, Vars{"id": "shared_lite", "name": "writer", "on": false}).Code())
	assert.JSONEq(t, `{"kind": "HERMES_PROFILE", "builtin": false, "configurable": false, "lock": "READ_ONLY_PROFILE", "configScope": "PROFILE"}`,
		owner.Do(skillsOp, Vars{"id": "shared_lite"}).Get(`#(name=="writer").{kind,builtin,configurable,lock,configScope}`).Raw)
	assert.JSONEq(t, `{"kind": "MNOTE_BUILTIN", "builtin": true, "configurable": true, "lock": null, "configScope": "USER"}`,
		owner.Do(skillsOp, Vars{"id": "shared_lite"}).Get(`0.{kind,builtin,configurable,lock,configScope}`).Raw)

	switchSkill(owner, "owner_default", "writer", false)
	assert.Equal(t, []string{"writer"}, skillsOff(owner, "owner_default"))
	assert.Contains(t, filesIn(t, profileHome(t, server, "owner_default"))["config.yaml"], `disabled: ["writer"]`)
	assert.Empty(t, skillsOff(stranger, "stranger_default"))
	assert.Empty(t, skillsOff(owner, "shared_lite"))
	assert.JSONEq(t, `[{"actorUserId": "owner", "target": "owner_default",
		"before": "{\"enabled\":true,\"skillName\":\"writer\"}", "after": "{\"enabled\":false,\"skillName\":\"writer\"}"}]`, settingEvents(server, "profileSkill.set").Raw)

	switchSkill(server.Admin(), "shared_lite", "research", false)
	assert.Equal(t, []string{"research"}, skillsOff(stranger, "shared_lite"))
	assert.Equal(t, "not_found", owner.Try(switchSkillOp, Vars{"id": "owner_default", "name": "notes-read", "on": false}).Code())
}

func TestFiftyConcurrentTogglesLoseNone(t *testing.T) {
	t.Parallel()
	const count = 50
	files := map[string]string{}
	for i := range count {
		files[fmt.Sprintf("skills/skill-%d/SKILL.md", i)] = "A skill."
	}
	server := Start(t, "--hermes-template", folderOf(t, files))
	replicas := []*Server{server, server.Replica().Start()}
	var group sync.WaitGroup
	for i := range count {
		client := replicas[i%2].User("owner")
		group.Go(func() {
			response, err := client.Send(switchSkillOp, Vars{"id": "owner_default", "name": fmt.Sprint("skill-", i), "on": false})
			if assert.NoError(t, err) {
				assert.Empty(t, response.Code(), response.Raw)
			}
		})
	}
	group.Wait()
	assert.Len(t, skillsOff(server.User("owner"), "owner_default"), count)
	assert.Len(t, settingEvents(server, "profileSkill.set").Array(), count)
}

func TestABrokenConfigIsNamedAndLeftAlone(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	profileIDs(owner)
	home, broken := profileHome(t, server, "owner_default"), "skills:\n  disabled: [writer]\nskills: {}\n"
	require.NoError(t, os.WriteFile(filepath.Join(home, "config.yaml"), []byte(broken), 0o600))

	refused := owner.Try(switchSkillOp, Vars{"id": "owner_default", "name": "research", "on": false})
	assert.Equal(t, "hermes_skill_toggle_failed", refused.Code())
	assert.Contains(t, refused.Message(), "line 3")
	assert.NotContains(t, refused.Message(), server.DataDir)
	assert.Equal(t, broken, filesIn(t, home)["config.yaml"])
	assert.Equal(t, refused.Message(), owner.Do(profileOp, Vars{"id": "owner_default"}).Get("configProblem").Str)
	assert.Empty(t, skillsOff(owner, "owner_default"))
}

func TestASwitchThatCannotBeRecordedIsNotMade(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	profileIDs(owner)
	server.SQL("ALTER TABLE admin_events ADD CONSTRAINT refuse_all CHECK (false) NOT VALID")
	assert.Equal(t, "unavailable", owner.Try(switchSkillOp, Vars{"id": "owner_default", "name": "writer", "on": false}).Code())
	assert.Equal(t, "ai_builtin_skill_preference_failed", owner.Try(switchBuiltinOp, Vars{"name": "web-fetch", "on": false}).Code())
	assert.Empty(t, skillsOff(owner, "owner_default"))
}

func TestAddUpdateAndRemoveASkill(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner, skill := server.User("owner"), Vars{"id": "owner_default", "name": "007"}
	for _, text := range []string{"First.", "Second."} {
		assert.Equal(t, text, owner.Do(saveSkillOp, With(skill, Vars{"content": text})).Get("description").Str)
	}
	assert.Equal(t, "Second.", owner.Do(`query($id: ID!, $name: String!) {profileSkillContent(profileId: $id, skillName: $name)}`, skill).Str)
	assert.Equal(t, "invalid_input", owner.Try(saveSkillOp, With(skill, Vars{"name": "../x", "content": "x"})).Code())
	owner.Do(`mutation($id: ID!, $name: String!) {profileSkillRemove(profileId: $id, skillName: $name) {name}}`, skill)
	assert.NotContains(t, Strings(owner.Do(skillsOp, Vars{"id": "owner_default"}).Get("#.name")), "007")
	assert.Len(t, settingEvents(server, "profileSkill").Array(), 3)
}

func usingTool(tool string) Vars {
	return Vars{"permissionType": "FUNCTION", "resource": "tool", "tool": tool}
}

func TestABuiltinSwitchDeniesItsToolsForOneUser(t *testing.T) {
	t.Parallel()
	server := Start(t)
	server.Admin().AddRules(Rule("ALLOWED", "FUNCTION", "*"))
	owner := server.User("owner")
	mine, theirs := owner.Caller().On(server.Replica().Start()), server.User("stranger").Caller()
	owner.Do(preferencesOp, Vars{"input": Vars{"hideBuiltinSkills": true}})
	assert.Len(t, owner.Do(skillsOp, nil).Get("#(enabled==true)#").Array(), 5, "hiding disables nothing")

	for name, tools := range map[string][]string{
		"notes-read": {"notes:list", "notes:read", "NOTES:Search"}, "notes-write": {"notes:create", "notes:edit", "notes:write"},
		"page-context": {"page:read"}, "web-fetch": {"web:fetch"}, "permission": {"permission:evaluate"},
	} {
		assert.Equal(t, "ALLOWED ACL", Verdict(mine.Check(usingTool(tools[0]))))
		owner.Do(switchBuiltinOp, Vars{"name": name, "on": false})
		for _, tool := range tools {
			decision := mine.Check(usingTool(tool))
			assert.Equal(t, "DENIED TOOL_POLICY", Verdict(decision))
			assert.Contains(t, decision.Get("reason").Str, name)
			assert.Equal(t, "ALLOWED ACL", Verdict(theirs.Check(usingTool(tool))))
		}
	}
	assert.Equal(t, "ALLOWED ACL", Verdict(mine.Check(usingTool("disk:write"))))
	assert.Len(t, skillsOff(owner, "shared_lite"), 5)
	owner.Do(switchBuiltinOp, Vars{"name": "web-fetch", "on": true})
	assert.Equal(t, "ALLOWED ACL", Verdict(mine.Check(usingTool("web:fetch"))))
	assert.Equal(t, "not_found", owner.Try(switchBuiltinOp, Vars{"name": "writer", "on": false}).Code())
}

func TestAdminsSetABuiltinsDefaultOrTurnItOffForAll(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, chooser, other := server.Admin(), server.User("chooser"), server.User("other")
	admin.AddRules(Rule("ALLOWED", "FUNCTION", "*"))
	callers := []*Client{chooser.Caller(), other.Caller()}
	resultsUnder := func(policy Vars) (results []string) {
		admin.Do(`mutation($input: BuiltinSkillPolicyInput!) {builtinSkillPolicySet(input: $input) {skillName}}`, Vars{"input": With(policy, Vars{"skillName": "web-fetch"})})
		for _, caller := range callers {
			results = append(results, caller.Check(usingTool("web:fetch")).Get("result").Str)
		}
		return results
	}
	chooser.Do(switchBuiltinOp, Vars{"name": "web-fetch", "on": true})
	assert.Equal(t, []string{"ALLOWED", "DENIED"}, resultsUnder(Vars{"enabledByDefault": false}))
	assert.Equal(t, []string{"DENIED", "DENIED"}, resultsUnder(Vars{"turnedOffForAll": true}))
	assert.Equal(t, "TURNED_OFF_FOR_ALL", chooser.Do(skillsOp, nil).Get(`#(name=="web-fetch").lock`).Str)
	assert.Equal(t, "ai_builtin_skill_preference_failed", other.Try(switchBuiltinOp, Vars{"name": "web-fetch", "on": true}).Code())
	assert.Equal(t, []string{"ALLOWED", "DENIED"}, resultsUnder(Vars{"turnedOffForAll": false}))
}
