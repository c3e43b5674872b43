package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const (
	examplePolicy = "../examples/policy/policy.yaml"
	exampleCases  = "../examples/policy/cases.yaml"
	applyPolicyOp = `mutation($document: String!) {policyApply(document: $document) {changed diff warnings}}`
)

func applyPolicy(admin *Client, document string) gjson.Result {
	return admin.Do(applyPolicyOp, Vars{"document": document})
}

func exportPolicy(admin *Client) string { return admin.Do(`{policyExport}`, nil).Str }

func policyOnDisk(t *testing.T, document string) string {
	path := filepath.Join(t.TempDir(), "policy.yaml")
	require.NoError(t, os.WriteFile(path, []byte(document), 0o600))
	return path
}

func TestPolicyFileKeepsWhatItDoesNotChange(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, agent := server.Admin(), server.User("owner").Caller()
	ids := admin.AddRules(
		Rule("ALLOWED", "FUNCTION", "a", Vars{"enforced": false, "callerId": agent.ID, "expiresAt": "2099-01-01T00:00:00.123456789+02:00"}),
		Rule("DENIED", "FILE_ACCESS", "*", Vars{"enforced": false, "access": "WRITE", "userId": "007", "description": " two\nlines"}),
		Rule("ALLOWED", "FUNCTION", "b"))
	addCallback(admin, "DENIED", "! caller.curator && tool == 'mail:send'")
	admin.Do(`mutation {defaultCallbackSet(document: "# ours\r\nallowedHosts: [example.com]") {edited}}`, nil)
	agent.Check(Vars{"permissionType": "FUNCTION", "resource": "b"})
	state := func() string {
		return admin.Try(`{aclRules {nodes {id hits}} callbacks {id} defaultCallback {document} adminEvents {nodes {id}}}`, nil).Raw
	}
	before := state()
	for _, format := range []string{"YAML", "JSON"} {
		exported := admin.Do(`query($format: PolicyFormat!) {policyExport(format: $format)}`, Vars{"format": format}).Str
		assert.JSONEq(t, `{"changed": false, "diff": "", "warnings": []}`, applyPolicy(admin, exported).Raw)
	}
	for document, message := range map[string]string{
		"# nothing": "empty",
		"callbacks: []\nrules:\n- {permissionType: FUNCTION, resourcePrefix: f, result: Denyed}":                   "line 3",
		"callbacks: []\nrules:\n- {permissionType: FUNCTION, resourcePrefix: f, result: DENIED, callerId: nobody}": "line 3",
	} {
		assert.Contains(t, admin.Try(applyPolicyOp, Vars{"document": document}).Message(), message)
	}
	assert.Equal(t, before, state())

	applied := applyPolicy(admin, `{"rules": [{"permissionType": "Function", "resourcePrefix": "b", "result": "Allowed", "description": "moved"},
		{"permissionType": "FileAccess", "resourcePrefix": "C:\\Windows", "result": "Denied"},
		{"permissionType": "Function", "resourcePrefix": "b.c", "result": "Denied"}]}`)
	assert.Contains(t, applied.Get("warnings.0").Str, "line 3: the DENIED rule for \"b.c\" never decides")
	after := gjson.Parse(state())
	assert.JSONEq(t, fmt.Sprintf(`{"id": %q, "hits": 1}`, ids[2]), after.Get("data.aclRules.nodes.0").Raw)
	assert.Equal(t, gjson.Get(before, "data.[callbacks,defaultCallback]").Raw, after.Get("data.[callbacks,defaultCallback]").Raw)
	assert.Equal(t, "DENIED ENFORCED_RULE", Verdict(agent.Check(File("READ", "c:/windows/win.ini"))))

	applyPolicy(admin, "defaultCallback: shipped")
	assert.False(t, admin.Do(`{defaultCallback {edited}}`, nil).Get("edited").Bool())
}

func TestAnExportRestoresAnEmptiedPolicy(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, agent := server.Admin(), server.User("owner").Caller()
	admin.AddRules(
		Rule("ALLOWED", "FUNCTION", "a", Vars{"includeCurators": true, "callerId": agent.ID, "expiresAt": "2099-01-01T00:00:00.5+02:00"}),
		Rule("DENIED", "FILE_ACCESS", "*", Vars{"enforced": false, "access": "WRITE", "userId": "007", "description": "no"}))
	applyPolicy(admin, `{callbacks: [{name: b, condition: "true", result: DENIED, enabled: false}, {name: a, condition: "false", result: ASK_USER}],
		defaultCallback: "allowedHosts: [example.com]"}`)
	state := func() string {
		return admin.Try(`{callbacks {name condition result enabled} defaultCallback {document} aclRules {nodes {
			permissionType resourcePrefix result access enforced includeCurators userId callerId description expiresAt}}}`, nil).Raw
	}
	before, exported := state(), exportPolicy(admin)
	require.Contains(t, before, `"enabled":false`)
	applyPolicy(admin, "{rules: [], callbacks: [], defaultCallback: shipped}")
	require.NotEqual(t, before, state())
	applyPolicy(admin, exported)
	assert.Equal(t, before, state())
}

func TestPolicyCommandsReachTheDatabaseOrAServer(t *testing.T) {
	t.Parallel()
	for actor, remote := range map[string]bool{"cli": false, "admin": true} {
		t.Run(actor, func(t *testing.T) {
			server := Start(t)
			admin := server.Admin()
			run := func(args ...string) Output {
				command := server.Command(append([]string{"policy"}, args...)...)
				if remote {
					command.Env = append(command.Env, "GATEHOUSE_URL="+server.URL, "GATEHOUSE_TOKEN="+admin.Token)
				}
				return Finish(t, command)
			}
			empty := exportPolicy(admin)
			dry := run("apply", "--dry-run", examplePolicy)
			assert.Contains(t, dry.Stdout, "\n+    resourcePrefix: git push\n", dry.Stderr)
			assert.Zero(t, dry.Status)
			drifted := run("apply", "--dry-run", "--exit-code", examplePolicy)
			assert.Equal(t, []any{2, dry.Stdout}, []any{drifted.Status, drifted.Stdout})
			assert.Equal(t, 1, run("apply", "--exit-code", examplePolicy).Status)
			assert.Equal(t, 1, run("apply", "--dry-run", "--exit-code", policyOnDisk(t, "rulez: []")).Status)
			misspelt := run("apply", policyOnDisk(t, "callbacks: []\nrulez: []"))
			assert.Equal(t, 1, misspelt.Status)
			assert.Contains(t, misspelt.Stderr, `policy.yaml: line 2: unknown key "rulez"`)
			assert.Equal(t, empty, exportPolicy(admin))

			assert.Contains(t, run("apply", examplePolicy).Stdout, "Applied.")
			assert.Zero(t, run("apply", "--dry-run", "--exit-code", examplePolicy).Status)
			assert.Equal(t, "DENIED ENFORCED_RULE", Verdict(admin.Caller().Check(Shell("git push --force"))))
			event := admin.Do(`{adminEvents {nodes {action actorUserId after}}}`, nil).Get(`nodes.#(action=="policy.apply")`)
			assert.Equal(t, actor, event.Get("actorUserId").Str)
			assert.Contains(t, event.Get("after").Str, "git push")

			assert.Equal(t, exportPolicy(admin), run("export").Stdout)
			assert.Equal(t, "No changes.\n", run("apply", policyOnDisk(t, run("export", "--format", "json").Stdout)).Stdout)
		})
	}
}

func TestAFilesProjectsAndApprovalsDecideChecks(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin := server.Admin()
	applyPolicy(admin, `
rules:
  - {permissionType: FUNCTION, resourcePrefix: deploy, result: ASK_USER, approval: {group: sre, count: 2}}
  - {permissionType: FUNCTION, resourcePrefix: report, result: ALLOWED, group: dev}
projects: [{name: Shop, memberGroups: [dev], tools: {allowUnlisted: true, deny: [shell:execute]}}]
requireProject: {groups: [dev]}`)
	dev := server.Bearer(Token(t, jwt.MapClaims{"sub": "dev", "groups": []string{"dev"}, "exp": time.Now().Add(time.Hour).Unix()}))
	agent := dev.Caller(Vars{"projectId": admin.Do(`{projects {nodes {id}}}`, nil).Get("nodes.0.id").Str})
	call := func(name string) Vars { return Vars{"permissionType": "FUNCTION", "resource": name} }
	assert.True(t, dev.Do(`{projectRequired}`, nil).Bool())
	assert.Equal(t, "DENIED TOOL_POLICY", Verdict(agent.Check(Shell("ls"))))
	assert.Equal(t, "ALLOWED ACL", Verdict(agent.Check(call("report"))))
	request := dev.Do(`query($id: ID!) {permissionRequest(id: $id) {approvalsNeeded}}`, Vars{"id": agent.Ask(call("deploy"))})
	assert.EqualValues(t, 2, request.Get("approvalsNeeded").Int())

	for _, silent := range []string{"{rules: [], callbacks: [], defaultCallback: shipped}", "projects: []"} {
		applyPolicy(admin, silent)
		assert.Equal(t, "DENIED TOOL_POLICY", Verdict(agent.Check(Shell("ls"))))
	}
	applyPolicy(admin, "projects: [{name: Shop, tools: full}]")
	assert.Equal(t, "DENIED DEFAULT_DENY", Verdict(agent.Check(Shell("deploy"))))
}

func TestPolicyCommandUsesTheConfigFileAndPrintsText(t *testing.T) {
	t.Parallel()
	admin, laptop := Start(t).Admin(), NewLaptop(t)
	laptop.Write(".config/gatehouse/config.json", fmt.Sprintf(`{"version": 1, "url": %q, "token": %q}`, admin.URL, admin.Token))
	file := policyOnDisk(t, "rules: [{permissionType: FUNCTION, resourcePrefix: mine, result: DENIED, description: a\u202eb}]")
	assert.Contains(t, laptop.Do("policy", "apply", file), `description: a\u202eb`)
	assert.Contains(t, exportPolicy(admin), "resourcePrefix: mine")
}

func TestPolicyCommandWithHalfAServerLeavesTheDatabaseAlone(t *testing.T) {
	t.Parallel()
	command := New(t).Command("policy", "apply", examplePolicy)
	command.Env = append(command.Env, "GATEHOUSE_TOKEN=never-shown")
	output := Finish(t, command)
	assert.Equal(t, 1, output.Status)
	assert.Contains(t, output.Stderr, "GATEHOUSE_URL")
	assert.NotContains(t, output.Stderr, "never-shown")
}

func TestPolicyOfTenThousandRulesApplies(t *testing.T) {
	t.Parallel()
	server := Start(t, "--max-body-bytes", "2000000")
	var document strings.Builder
	document.WriteString("rules:\n")
	for i := range 10_000 {
		fmt.Fprintf(&document, "  - permissionType: NETWORK_ACCESS\n    resourcePrefix: host-%d.example.com\n    result: ALLOWED\n    includeCurators: true\n", i)
	}
	path := policyOnDisk(t, document.String())
	output := Finish(t, server.Command("policy", "apply", path))
	require.Zero(t, output.Status, output.Stderr)
	assert.Equal(t, "ALLOWED ACL", Verdict(server.User("owner").Caller().Check(Network("host-9999.example.com"))))
	assert.False(t, applyPolicy(server.Admin(), document.String()).Get("changed").Bool())
}

func TestPolicyTestNeedsNoServer(t *testing.T) {
	t.Parallel()
	assert.Equal(t, Output{Stdout: "14 of 14 cases passed.\n"}, Finish(t, Command(t.Context(), "policy", "test", examplePolicy, exampleCases)))
	missed := Finish(t, Command(t.Context(), "policy", "test", policyOnDisk(t, "rules: []"), exampleCases))
	assert.Equal(t, 1, missed.Status)
	assert.Contains(t, missed.Stdout, `FAIL line 10: "A push asks": expected ASK_USER, got DENIED by DEFAULT_DENY`)
	assert.Equal(t, 1, Finish(t, Command(t.Context(), "policy", "tset", examplePolicy, exampleCases)).Status)
}

const shopctl = `programs:
  shopctl:
    preset: services
    shared: {"as:site": --site}
    commands:
      orders: {flags: {write: -o}, does: "reads shop/{site}/orders"}
      refund: {operands: text, does: "changes shop/{site}/orders"}
    examples:
      shopctl refund 17: changes shop/?/orders
`

func TestAnAdminsProgramIsJudgedByItsEffects(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, agent := server.Admin(), server.User("owner").Curator()
	admin.AddRules(Rule("ALLOWED", "DATA_ACCESS", "shop", Vars{"access": "READ", "includeCurators": true}))
	result := func(line string) string { return agent.Check(Shell(line)).Get("result").Str }
	without := exportPolicy(admin)
	require.Equal(t, "ASK_USER", result("shopctl orders --site eu"))

	assert.Contains(t, applyPolicy(admin, shopctl).Get("diff").Str, "\n+  shopctl:\n")
	assert.Contains(t, admin.Do(`{adminEvents {nodes {action after}}}`, nil).Get(`nodes.#(action=="policy.apply").after`).Str, "shopctl")
	assert.Contains(t, admin.Try(applyPolicyOp, Vars{"document": shopctl + "      shopctl orders: loses"}).Message(), "line 10: in programs")
	applyPolicy(admin, "callbacks: [{name: never, condition: 'false', result: DENIED}]")
	server.Stop()
	server.Start()
	admin, agent = admin.On(server), agent.On(server)
	assert.Equal(t, "ALLOWED", result("shopctl orders --site us"))
	assert.Equal(t, "ASK_USER", result("shopctl refund 17"))
	replay := replayDraft(admin, Vars{"placement": "FIRST"}, Rule("DENIED", "DATA_ACCESS", "shop/us/orders", Vars{"access": "READ"}))
	assert.Equal(t, []string{"shopctl orders --site us ALLOWED DENIED"}, rowsOf(replay.Get("changes"), "entry.resource,before,after"))
	for _, format := range []string{"YAML", "JSON"} {
		exported := admin.Do(`query($format: PolicyFormat!) {policyExport(format: $format)}`, Vars{"format": format}).Str
		assert.Contains(t, exported, "shopctl refund 17")
		assert.Empty(t, applyPolicy(admin, exported).Get("diff").Str)
	}

	applyPolicy(admin, without)
	assert.Equal(t, "ASK_USER", result("shopctl orders --site us"))
}
