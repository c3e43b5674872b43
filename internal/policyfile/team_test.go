package policyfile_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/policyfile"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

const team = `version: 1
rules:
  - permissionType: COMMAND_LINE
    resourcePrefix: deploy
    result: ASK_USER
    approval: {group: sre, count: 2}
  - preset: coding
  - permissionType: COMMAND_LINE
    resourcePrefix: deploy billing
    result: ASK_USER
    group: contractors
    approval: {group: finance, count: 1, remember: true}
  - preset: services
callbacks: []
programs: {}
defaultCallback: shipped
projects:
  - name: Docs
    memberGroups: []
    approverGroups: []
    tools: readonly
  - name: Shop
    memberGroups: ["007", 'cn=dev,ou=groups', dev]
    approverGroups: [sre]
    tools: {allowUnlisted: true, deny: ['database:write']}
requireProject:
  users: [ci]
  groups: [interns]
`

func parse(t *testing.T, document string) *policyfile.File {
	file, err := policyfile.Parse(document)
	require.NoError(t, err, document)
	return file
}

func written(t *testing.T, p policyfile.Policy, format policyfile.Format) string {
	document, err := p.Write(format)
	require.NoError(t, err)
	return document
}

func preset(t *testing.T, name string) []models.RuleSpec {
	rules, err := policyfile.Preset(name)
	require.NoError(t, err)
	return rules
}

func TestATeamsFileIsWrittenAsItWasRead(t *testing.T) {
	file, coding := parse(t, team), preset(t, "coding")
	assert.Equal(t, &policy.Approval{Group: "sre", Count: 2}, file.Rules[0].Approval)
	assert.Equal(t, coding, file.Rules[1:1+len(coding)])
	assert.Equal(t, "contractors", file.Rules[1+len(coding)].Group)
	assert.Equal(t, team, written(t, file.Policy, policyfile.YAML))

	asJSON := written(t, file.Policy, policyfile.JSON)
	assert.NotContains(t, asJSON, `"preset"`)
	assert.Equal(t, file.Policy, parse(t, asJSON).Policy)
}

func TestOtherSpellingsOfATeamsFile(t *testing.T) {
	typed := strings.NewReplacer("\n", " \r\n", "preset: coding", "Preset: Coding", "memberGroups", "member_groups", "requireProject", "require-project",
		"count: 2", `Count: "2"`, "count: 1, remember: true", "remember: yes", "'database:write'", "Database:Write", "readonly", "Read-Only", ", dev]", ", sre, dev, dev]")
	assert.Equal(t, parse(t, team).Policy, parse(t, typed.Replace(team)).Policy)
}

func TestAPresetIsNamedOnlyWhereItStandsWholeAndUnedited(t *testing.T) {
	own := models.RuleSpec{PermissionType: policy.Function, ResourcePrefix: "f", Result: policy.Denied, Enforced: true}
	for name, edit := range map[string]func([]models.RuleSpec) []models.RuleSpec{
		"shortened": func(r []models.RuleSpec) []models.RuleSpec { return r[:len(r)-1] },
		"split":     func(r []models.RuleSpec) []models.RuleSpec { return slices.Insert(r, 3, own) },
		"reordered": func(r []models.RuleSpec) []models.RuleSpec { r[2], r[3] = r[3], r[2]; return r },
		"described": func(r []models.RuleSpec) []models.RuleSpec { r[2].Description += "."; return r },
		"narrowed":  func(r []models.RuleSpec) []models.RuleSpec { r[2].Group = "dev"; return r },
		"timed":     func(r []models.RuleSpec) []models.RuleSpec { r[2].ExpiresAt = new(time.Unix(2e9, 0).UTC()); return r },
	} {
		rules := edit(preset(t, "coding"))
		document := written(t, policyfile.Policy{Rules: rules}, policyfile.YAML)
		assert.NotContains(t, document, "preset:", name)
		assert.Equal(t, rules, parse(t, document).Rules, name)
	}
	released := parse(t, read(t, "../../e2e/testdata/coding-v0.1.0.yaml"))
	document := written(t, released.Policy, policyfile.YAML)
	assert.Contains(t, document, "rules:\n  - preset: coding@0.1.0\ncallbacks:")
	assert.Equal(t, released.Rules, parse(t, document).Rules)
}

func TestADiffShowsOnlyTheRuleOfAPresetThatDiffers(t *testing.T) {
	edited := preset(t, "coding")
	edited[5].Access = policy.Write
	diff, err := policyfile.Diff(policyfile.Policy{Rules: edited}, parse(t, "rules: [{preset: coding}]").Policy)
	require.NoError(t, err)
	assert.Contains(t, diff, "\n-    access: WRITE\n+    access: READ\n")
	assert.Equal(t, 1, strings.Count(diff, "\n- "))
}

func TestProblemsOfATeamsFileNameTheirLine(t *testing.T) {
	const rule = "rules:\n  - permissionType: FUNCTION\n    resourcePrefix: f\n    result: ASK_USER\n"
	const project = "projects:\n  - name: Shop\n"
	for document, message := range map[string]string{
		rule + "    group:":                                                   "line 5: group has no value",
		rule + "    group: 'sre '":                                            "line 5: the group \"sre \" begins or ends with a space",
		rule + "    group: [a, b]":                                            "line 5: expected one value",
		rule + "    approval:":                                                "line 5: approval has no value",
		rule + "    approval: sre":                                            "line 5: expected an approval, with the keys group, count, remember",
		rule + "    approval: {count: 2}":                                     "line 5: an approval needs a value for group",
		rule + "    approval: {group: sre, count: 0}":                         "line 5: an approval's count is from 1",
		rule + "    approval: {group: sre, count: two}":                       "line 5: the count must be a whole number",
		rule + "    approval:\n      group: sre\n      count:":                "line 7: count has no value",
		"rules: [{preset: codng}]":                                            `line 1: there is no preset "codng"; choose one of ["coding" "services"]`,
		"rules: [{preset: coding, group: dev}]":                               `line 1: unknown key "group"`,
		"rules:\n  - preset:":                                                 "line 2: an item that names a preset needs a value",
		"presets: [coding]":                                                   "line 1: a preset stands among the rules",
		"projects:":                                                           "line 1: projects has no value",
		project + "  - name: ' SHOP'":                                         "line 3: the project \" SHOP\" is already given on line 2",
		project + "    memberGroups: dev, sre":                                "line 3: expected a list",
		project + "    memberGroups:":                                         "line 3: memberGroups has no value",
		project + "    approverGroups:\n      -":                              "line 4: an item of the list has no value",
		project + "    tools: none":                                           `line 3: there is no template "none"`,
		project + "    tools: {allow: [disk:read]}":                           "line 3: a set of tool permissions needs a value for allowUnlisted",
		project + "    tools: {allowUnlisted: true, deny: [shell]}":           `line 3: "shell" is not of the form tool:action`,
		project + "    tools: {allowUnlisted: no, allow: [a:b], deny: [A:B]}": "line 3: a:b is both allowed and denied",
		"requireProject: {}":                                                  "line 1: requireProject needs users or groups",
		"requireProject: true":                                                "line 1: expected requireProject, with the keys users, groups",

		strings.Replace(rule, "ASK_USER", "ALLOWED", 1) + "    approval: {group: sre}": "line 5: only an ASK_USER rule",
		"rules: [" + strings.Repeat("{preset: coding@0.1.0}, ", 1000) + "]":            "over 50000 rules",
	} {
		_, err := policyfile.Parse(document)
		assert.ErrorContains(t, err, message, "%.120q", document)
	}
}

func TestCasesGiveGroupsAndExpectApprovals(t *testing.T) {
	const deploy, billing = "- {permissionType: COMMAND_LINE, resource: deploy shop, ", "- {permissionType: COMMAND_LINE, resource: deploy billing, "
	const write = "- {permissionType: DATA_ACCESS, resource: orders, access: WRITE, curator: true, "
	for _, passing := range []string{
		deploy + "expect: ASK_USER}",
		deploy + "expect: ASK_USER, groups: [sre], approval: {group: sre, count: 2}}",
		billing + "expect: ASK_USER, approval: {group: sre, count: 2}}",
		billing + "expect: ASK_USER, groups: [contractors], approval: [{group: finance}, {group: sre, count: 2}]}",
		write + "expect: ASK_USER, approval: none}",
		write + "expect: DENIED, projectName: shop, decidedBy: TOOL_POLICY}",
		write + "expect: DENIED, groups: [dev, interns], decidedBy: TOOL_POLICY}",
		write + "expect: DENIED, userId: ci, decidedBy: TOOL_POLICY}",
		write + "expect: ASK_USER, userId: ci, projectName: Elsewhere}",
	} {
		assert.Empty(t, misses(t, team, passing), passing)
	}
	for failing, message := range map[string]string{
		deploy + "expect: ASK_USER, approval: {group: sre}}":                                   "expected ASK_USER needing 1 of sre, got ASK_USER by USER needing 2 of sre",
		deploy + "expect: ASK_USER, approval: none}":                                           "expected ASK_USER needing no group, got",
		write + "expect: ASK_USER, approval: {group: sre}}":                                    "needing no group",
		billing + "expect: ASK_USER, groups: [contractors], approval: {group: sre, count: 2}}": "needing 1 of finance and 2 of sre",
	} {
		assert.Contains(t, strings.Join(misses(t, team, failing), "\n"), message)
	}
	_, err := policyfile.ParseCases(deploy+"expect: ALLOWED, approval: {group: sre}}", time.Now())
	assert.ErrorContains(t, err, "line 1: only a case that expects ASK_USER")
}
