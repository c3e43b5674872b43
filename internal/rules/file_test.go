package rules

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/models"
)

const shopAndDocs = `
projects:
  - {name: Shop, memberGroups: [dev], approverGroups: [sre], tools: {allowUnlisted: true, deny: [database:write]}}
  - {name: Docs, tools: readonly}
requireProject: {users: [ci], groups: [interns]}
`

func (e editor) apply(document string) *Applied {
	applied, err := e.Apply(e.t.Context(), admin, document, false, nil)
	require.NoError(e.t, err)
	return applied
}

func (e editor) exec(statement string) { require.NoError(e.t, e.db.Exec(statement).Error) }

func (e editor) history(target string) (events []string) {
	const query = "SELECT concat_ws(' ', action, before::jsonb->>'position', after::jsonb->>'position') FROM admin_events WHERE target = ? ORDER BY id"
	require.NoError(e.t, e.db.Raw(query, target).Scan(&events).Error)
	return events
}

func inShort(applied *Applied) (lines []string) {
	for _, c := range applied.Changes {
		lines = append(lines, fmt.Sprint(c.Part, " ", c.Kind, " ", c.Count, " ", c.Names))
	}
	return lines
}

func asks(prefixes ...string) string {
	return "rules:\n- {permissionType: FUNCTION, result: ASK_USER, resourcePrefix: " +
		strings.Join(prefixes, "}\n- {permissionType: FUNCTION, result: ASK_USER, resourcePrefix: ") + "}\n"
}

func TestAFileLeavesEachRuleItsHistory(t *testing.T) {
	e := newEditor(t)
	e.apply(asks("a", "b", "c, approval: {group: sre}", "d", "e"))
	was := e.listed()

	applied := e.apply(asks("new", "b", "c, approval: {group: sre, count: 2}", "e", "a"))
	assert.ElementsMatch(t, []string{"RULES REMOVED 1 [d]", "RULES ADDED 1 [new]", "RULES CHANGED 1 [c]", "RULES MOVED 1 [a]"}, inShort(applied))
	for i, events := range [][]string{{"aclRule.move 1 5"}, nil, {"aclRule.update"}, {"aclRule.delete"}, nil} {
		assert.Equal(t, append([]string{"aclRule.create"}, events...), e.history(was[i].ID), was[i].ResourcePrefix)
	}
	assert.Equal(t, 2, e.listed()[2].Approval.Count)
}

func TestOfTwoLikeRulesTheOneThatStaysKeepsItsID(t *testing.T) {
	e := newEditor(t)
	e.apply(asks("a, approval: {group: sre}", "a, approval: {group: finance}"))
	second := e.listed()[1].ID
	assert.Equal(t, []string{"RULES REMOVED 1 [a]"}, inShort(e.apply(asks("a, approval: {group: finance}"))))
	assert.Equal(t, second, e.listed()[0].ID)
}

func TestAFileLeavesEachCallbackItsHistory(t *testing.T) {
	e := newEditor(t)
	e.apply("callbacks: [{name: night, condition: 'false', result: DENIED}]")
	callbacks, err := e.Callbacks(t.Context(), admin)
	require.NoError(t, err)
	e.apply("callbacks: [{name: night, condition: 'true', result: DENIED}]")
	e.apply("callbacks: []")
	assert.Equal(t, []string{"callback.create", "callback.update", "callback.delete"}, e.history(callbacks[0].ID))
}

func TestAnAppliedPresetIsExportedByName(t *testing.T) {
	e := newEditor(t)
	e.apply(asks("first"))
	added, err := e.ApplyPreset(t.Context(), admin, "coding", nil)
	require.NoError(t, err)
	document := e.export()
	assert.Contains(t, document, "  - preset: coding\ncallbacks: []\nprograms: {}\ndefaultCallback: shipped\n")
	assert.False(t, e.apply(document).Changed)

	e.apply(asks("first"))
	assert.Equal(t, []string{"aclRule.create", "aclRule.delete"}, e.history(added.Rule().ID))
	e.apply(document)
	plan, err := e.PreviewPreset(t.Context(), admin, "coding")
	require.NoError(t, err)
	assert.False(t, plan.Changed())
}

func TestWhatAFileLeavesOutOfProjectsStays(t *testing.T) {
	e := newEditor(t)
	assert.Equal(t, []string{"PROJECTS ADDED 2 [Shop Docs]", "BOUND_USERS ADDED 1 [ci]", "BOUND_GROUPS ADDED 1 [interns]"}, inShort(e.apply(shopAndDocs)))
	document := e.export()
	for _, partial := range []string{document, shopAndDocs, "{rules: [], callbacks: []}", "projects: []", "projects: [{name: SHOP}]", "requireProject: {users: [ci]}"} {
		assert.False(t, e.apply(partial).Changed, partial)
	}

	applied := e.apply("{projects: [{name: shop, memberGroups: [qa, sre]}], requireProject: {groups: []}}")
	assert.Equal(t, []string{"PROJECT_GROUPS CHANGED 1 [Shop]", "BOUND_GROUPS REMOVED 1 [interns]"}, inShort(applied))
	require.Len(t, applied.Warnings, 1)
	assert.Contains(t, applied.Warnings[0], `the project "Docs" is not in the file`)
	assert.Equal(t, strings.NewReplacer("[dev]", "[qa]", "[interns]", "[]").Replace(document), e.export())

	assert.Equal(t, []string{"PROJECT_TOOLS CHANGED 1 [Shop]"}, inShort(e.apply("projects: [{name: Shop, tools: full}]")))
	e.apply(document)
	assert.Equal(t, document, e.export())
}

func TestAProjectThatCannotBeSavedKeepsOutTheWholeFile(t *testing.T) {
	e := newEditor(t)
	before := e.export()
	e.exec("ALTER TABLE projects ADD CHECK (name <> 'Docs')")
	_, err := e.Apply(t.Context(), admin, asks("a")+shopAndDocs, false, nil)
	require.ErrorContains(t, err, "check constraint")
	assert.Equal(t, before, e.export())
	var events int64
	require.NoError(t, e.db.Model(&models.AdminEvent{}).Count(&events).Error)
	assert.Zero(t, events)
}

func TestNamesakesOfAnOlderDatabaseAreExportedWithIDs(t *testing.T) {
	e := newEditor(t)
	e.exec("INSERT INTO projects (id, name, tools) VALUES ('p1', 'Shop', '{}'), ('p2', 'Shop', '{\"denyUnlisted\": true}'), ('p3', 'Docs', '{}')")
	document := e.export()
	assert.Equal(t, 2, strings.Count(document, " id: "))
	assert.False(t, e.apply(document).Changed)
	for refused, message := range map[string]string{
		"projects: [{name: Shop}]":                          "line 1: several projects are named",
		"projects: [{name: Store, id: p1}]":                 `line 1: the project with this id is named "Shop"`,
		"projects:\n- {name: Docs, id: p3}\n- {name: docs}": "line 3: the project \"docs\" is already given on line 2",
	} {
		_, err := e.Apply(t.Context(), admin, refused, true, nil)
		assert.ErrorContains(t, err, message)
	}
}

func TestARequirementWarnsOfTheCallersThatItStops(t *testing.T) {
	e := newEditor(t)
	e.exec(`INSERT INTO users (id, groups) VALUES ('loose', '["interns"]'), ('bound', '["interns"]'), ('other', '["dev"]')`)
	for owner, project := range map[string]string{"loose": "", "bound": "p1", "other": ""} {
		require.NoError(t, e.db.Create(&models.Caller{ID: owner, OwnerUserID: owner, Name: "agent", ProjectID: project}).Error)
	}
	applied := e.apply("requireProject: {groups: [interns]}")
	require.Len(t, applied.Warnings, 1)
	assert.Contains(t, applied.Warnings[0], `user "loose" has a caller with no project`)
}
