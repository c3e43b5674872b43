package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const (
	applyPresetOp = `mutation($name: String!, $revision: String) {aclPresetApply(name: $name, expectedRevision: $revision) {warnings rules {id}}}`
	previewOp     = `query($name: String!) {aclPresetPreview(name: $name) {
		changed baseRevision warnings added {resourcePrefix} removed {resourcePrefix} edited {resourcePrefix}}}`
)

func applyPreset(admin *Client, name string) gjson.Result {
	return admin.Do(applyPresetOp, Vars{"name": name})
}

// releasedCoding is what v0.1.0 exported once its coding preset was applied.
func releasedCoding(t *testing.T) string {
	text, err := os.ReadFile("testdata/coding-v0.1.0.yaml")
	require.NoError(t, err)
	return string(text)
}

func savedRules(admin *Client) gjson.Result {
	return gjson.Get(admin.Do(`{policyExport(format: JSON)}`, nil).Str, "rules")
}

func patchRule(admin *Client, prefix string, input Vars) {
	for after := any(nil); ; {
		page := admin.Do(`query($after: String) {aclRules(first: 100, after: $after) {nodes {id resourcePrefix} pageInfo {endCursor}}}`, Vars{"after": after})
		require.NotEmpty(admin.T, page.Get("nodes").Array(), prefix)
		if id := page.Get(`nodes.#(resourcePrefix=="` + prefix + `").id`); id.Exists() {
			admin.Do(`mutation($id: ID!, $input: AclRulePatchInput!) {aclRulePatch(id: $id, input: $input) {warnings}}`, Vars{"id": id.Str, "input": input})
			return
		}
		after = page.Get("pageInfo.endCursor").Str
	}
}

// expect runs each line through the hook, and wants allow, ask or deny.
func (s *trustedShop) expect(answers map[string]string) {
	for line, want := range answers {
		got, why := s.call("Bash", Vars{"command": line}, func(id string) { s.owner.Approve(id) })
		assert.Equal(s.t, want, got, "%s\n%s", line, why)
	}
}

func TestEachPresetAppliesOnce(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, agent := server.Admin(), server.User("owner").Curator()
	presets := admin.Do(`{aclPresets {name ruleCount rules {permissionType resourcePrefix result enforced includeCurators access description}}}`, nil)
	require.Equal(t, []string{"coding", "services"}, Strings(presets.Get("#.name")))
	for i, line := range []string{"git status", "kubectl get pods"} {
		preset := presets.Array()[i]
		name := preset.Get("name").Str
		agent.Ask(Shell(line))
		for _, draft := range []Vars{{"rules": preset.Get("rules").Value()}, {"preset": name}} {
			assert.Equal(t, []string{line}, Strings(admin.Do(replayOp, Vars{"input": draft}).Get("changes.#.entry.resource")))
		}
		applied := applyPreset(admin, name)
		assert.Equal(t, preset.Get("ruleCount").Int(), applied.Get("rules.#").Int())
		assert.Empty(t, applied.Get("warnings").Array())
		assert.Equal(t, "ALLOWED", agent.Check(Shell(line)).Get("result").Str)
		assert.Empty(t, applyPreset(admin, name).Get("rules").Array())
	}
	assert.Equal(t, "ASK_USER USER", Verdict(agent.Check(Shell("git push"))))
	assert.Equal(t, "not_found", admin.Try(applyPresetOp, Vars{"name": "cooking"}).Code())
	assert.Equal(t, "not_found", admin.Try(replayOp, Vars{"input": Vars{"preset": "cooking"}}).Code())
}

func TestAPresetReplacesItsReleasedRulesInTheirPlace(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, agent := server.Admin(), server.User("owner").Curator()
	applyPolicy(admin, strings.Replace(releasedCoding(t), "rules:\n", "rules:\n  - {permissionType: FUNCTION, resourcePrefix: first, result: DENIED}\n", 1))
	released := savedRules(admin).Get("#").Int() - 1
	admin.AddRules(Rule("DENIED", "FUNCTION", "last"))
	patchRule(admin, "git log", Vars{"result": "DENIED"})
	patchRule(admin, "docs.rs", Vars{"userId": "user-a"})

	stale := admin.Do(previewOp, Vars{"name": "coding"}).Get("baseRevision").Str
	patchRule(admin, "go test", Vars{"description": "Ours"})
	before := exportPolicy(admin)
	assert.Equal(t, "conflict", admin.Try(applyPresetOp, Vars{"name": "coding", "revision": stale}).Code())
	preview := admin.Do(previewOp, Vars{"name": "coding"})
	require.Equal(t, before, exportPolicy(admin))
	added, hosts := Strings(preview.Get("added.#.resourcePrefix")), []string{"pkg.go.dev", "docs.rs", "doc.rust-lang.org", "docs.python.org", "developer.mozilla.org"}
	require.Contains(t, added, "@coding")
	assert.Equal(t, []string{"git log", "go test", "docs.rs"}, Strings(preview.Get("edited.#.resourcePrefix")))
	assert.Equal(t, released-2-int64(len(hosts)), preview.Get("removed.#").Int())

	applied := admin.Do(applyPresetOp, Vars{"name": "coding", "revision": preview.Get("baseRevision").Str})
	assert.Empty(t, applied.Get("warnings").Array())
	assert.Equal(t, slices.Concat([]string{"first", "git log", "go test"}, added, hosts, []string{"last"}), Strings(savedRules(admin).Get("#.resourcePrefix")))
	assert.Equal(t, "DENIED ENFORCED_RULE", Verdict(agent.Evaluate(Shell("git log"))))
	assert.Equal(t, "ASK_USER USER", Verdict(agent.Evaluate(Network("docs.rs"))))
	assert.False(t, admin.Do(previewOp, Vars{"name": "coding"}).Get("changed").Bool())
	assert.Subset(t, Strings(admin.Do(`{adminEvents(first: 50) {nodes {action}}}`, nil).Get("nodes.#.action")), []string{"aclRule.create", "aclRule.delete"})
}

func TestReplacingAPresetLoosensNoRuleOfAnAdmins(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, agent := server.Admin(), server.User("owner").Curator()
	applyPolicy(admin, releasedCoding(t))
	admin.AddRules(
		Rule("DENIED", "FILE_ACCESS", "/usr/local/go/misc"), Rule("DENIED", "DATA_ACCESS", "github"), Rule("DENIED", "COMMAND_LINE", "git commit"),
		Rule("ALLOWED", "COMMAND_LINE", "make", Vars{"includeCurators": true}), Rule("ASK_USER", "FILE_ACCESS", "*"))
	warnings := applyPreset(admin, "coding").Get("warnings").Raw
	assert.Contains(t, warnings, "make deploy")
	assert.Contains(t, warnings, `github/repos\" never decides`)
	for want, checks := range map[string][]Vars{
		"DENIED":   {File("READ", "/usr/local/go/misc/a"), Shell("git commit -m x"), {"permissionType": "DATA_ACCESS", "resource": "github/repos/a/b", "access": "READ"}},
		"ASK_USER": {Shell("make deploy")},
		"ALLOWED":  {Shell("make docs"), File("READ", "/usr/local/go/src/a.go")},
	} {
		for _, check := range checks {
			assert.Equal(t, want, agent.Evaluate(check).Get("result").Str, check)
		}
	}
	assert.False(t, admin.Do(previewOp, Vars{"name": "coding"}).Get("changed").Bool())
}
