package e2e

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

var fixtureDir = flag.String("fixture", "", "keep the fixture of this release in this folder")

// This is the generator behind `make fixture`. It runs with every test run, so that it still works at the next release.
func TestMakeThisReleasesFixture(t *testing.T) {
	t.Parallel()
	server, slack := newWithSlack(t)
	server.WithModel()
	useEveryFeature(t, server.Start(), slack)
	server.Stop()
	// Nothing may expire, call out, or hold a generated secret or a path of this machine. Then the edited rows are sealed anew.
	server.SQL(`
		UPDATE permission_requests SET expires_at = '2999-01-01' WHERE status = 'PENDING';
		UPDATE remembered_answers SET expires_at = '2999-01-01';
		UPDATE webhook_deliveries SET created_at = '2999-01-01';
		UPDATE callers SET token_hash = sha256('` + fixtureToken + `') WHERE name = 'curator';
		UPDATE webhooks SET enabled = false, url = 'https://hooks.example/fixture', secret = 'whsec_' || encode('fixture', 'base64');
		UPDATE tool_servers SET url = 'https://tools.example/mcp', fingerprint_key = 'fixture';
		UPDATE assertion_key SET private_key = sha256('fixture');
		UPDATE runs SET roots = replace(roots::text, $dir$` + server.DataDir + `$dir$, '/var/lib/gatehouse')::jsonb;
		UPDATE run_receipts SET roots = replace(roots::text, $dir$` + server.DataDir + `$dir$, '/var/lib/gatehouse')::jsonb;
		UPDATE directory_grants SET path = replace(path, $dir$` + server.DataDir + `$dir$, '/var/lib/gatehouse');
		UPDATE admin_events SET after = replace(after, $dir$` + server.DataDir + `$dir$, '/var/lib/gatehouse');
		INSERT INTO homes_to_purge VALUES ('owner_default');
		TRUNCATE sign_in_links, river_job, audit_links`)
	files := map[string]string{headFile: requireIntact(t, server).Stdout, dumpFile: dumpOf(t, server), folderFile: indented(t, treeOf(t, server.DataDir))}

	server.Start()
	files[policyFile] = server.Admin().Do(`{policyExport}`, nil).Str
	reads := readsOfEverything(t, server)
	for i := range reads {
		reads[i].Answer = json.RawMessage(reads[i].on(server))
	}
	files[readsFile] = linePerItem(t, reads)

	dir := cmp.Or(*fixtureDir, t.TempDir())
	require.NoError(t, os.MkdirAll(dir, 0o755))
	for name, text := range files {
		require.Empty(t, regexp.MustCompile(".*"+regexp.QuoteMeta(filepath.Dir(server.DataDir))+".*").FindString(text), "%s holds a path of this machine", name)
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	requireOpens(t, dir)
}

func useEveryFeature(t *testing.T, server *Server, slack *mockSlack) {
	admin, owner := server.Admin(), server.User("owner")
	newReceiver(admin, "STANDARD", "RECEIPT_ISSUED")
	curator := owner.Curator(Vars{"name": "curator"})
	owner.Do(`mutation($id: ID!) {callerRevoke(id: $id) {id}}`, Vars{"id": owner.Caller().ID})
	server.User("stranger").Do(viewerOp, nil)
	admin.Do(userUpdateOp, Vars{"input": Vars{"userId": "stranger", "disabled": true}})

	admin.AddRules(Rule("DENIED", "COMMAND_LINE", "git push"), Rule("ALLOWED", "COMMAND_LINE", "make", Vars{"includeCurators": true, "description": "Builds, 构建"}),
		Rule("ASK_USER", "FILE_ACCESS", "/srv/notes", Vars{"access": "WRITE", "userId": "owner", "expiresAt": "2999-01-01T00:00:00Z"}))
	admin.Do(`mutation {callbackCreate(idempotencyKey: "once", input: {name: "keep it", condition: "resource.argv == ['terraform', 'destroy']", result: DENIED}) {id}}`, nil)
	admin.Do(`mutation {defaultCallbackSet(document: "{}") {edited}}`, nil)
	project := addProject(admin, "owner")
	setMember(admin, project, "approver", true)
	applyToolTemplate(admin, "PROJECT", project, "readonly")
	setGroup(admin, project, "sre", true)
	admin.Do(requireProjectOp, Vars{"kind": "GROUP", "name": "contractors"})
	groupsOf(signedInAt(t, server, "colleague", time.Now(), "finance"))
	owner.Do(refuseCodeOp, codeOf(startConnecting(server, nil)))
	owner.Try(lookUpCodeOp, Vars{"code": "BBBBBBBB"})

	curator.Do(BatchOp, Vars{"input": []Vars{Shell("make test"), Shell("git push"), Shell("terraform destroy"), deployIn(project)}})
	owner.Approve(curator.Ask(Shell("deploy staging")), rememberAnHour, Vars{"comment": "Fine."})
	owner.Deny(curator.Ask(File("WRITE", "/srv/notes/a", Vars{"diff": "-a\n+b\n"})))
	curator.Ask(Shell("deploy production", Vars{"idempotencyKey": "pending"}))
	curator.Do(reportOp, reportOf("make test"))
	slack.link(owner)
	slack.shows("OWNER", "deploy production")

	switchSkill(owner, "owner_default", "writer", false)
	owner.Do(saveSkillOp, Vars{"id": "owner_default", "name": "own", "content": "A skill."})
	owner.Do(switchBuiltinOp, Vars{"name": "web-fetch", "on": false})
	admin.Do(`mutation {builtinSkillPolicySet(input: {skillName: "notes-write", enabledByDefault: false}) {skillName}}`, nil)
	admin.Do(grantOp, Vars{"input": Vars{"profileId": "shared_lite", "userId": "owner", "canManageSkills": true}})
	owner.Do(preferencesOp, Vars{"input": Vars{"defaultProfileId": "shared_lite", "hideBuiltinSkills": true}})
	owner.StartRun("chat", "Say something.").Complete()
	newWiki(t, admin, "wiki", "edit")
	owner.Do(switchBuiltinOp, Vars{"name": "wiki", "on": false})
	server.Bearer("").Call("GET /.well-known/jwks.json", nil)
	admin.Do(grantDirectoryOp, Vars{"path": "/opt", "access": "READ"})
	require.Eventually(t, func() bool {
		return admin.Do(`{webhookDeliveries {nodes {status}}}`, nil).Get("nodes.0.status").Str == "DELIVERED"
	}, Patience, Tick)
}

func dumpOf(t *testing.T, server *Server) string {
	dumped := Finish(t, exec.CommandContext(patiently(t), "pg_dump", "--no-owner", "--no-privileges", server.DatabaseURL))
	require.Zero(t, dumped.Status, dumped.Stderr)
	for _, empty := range regexp.MustCompile(`COPY public\.(\w+) .*\n\\\.`).FindAllStringSubmatch(dumped.Stdout, -1) {
		require.Regexp(t, `^(river_.*|sign_in_links)$`, empty[1], "add a row to this table in useEveryFeature")
	}
	// Comments, and lines that an older psql or Postgres would refuse.
	return regexp.MustCompile(`(?m)^(--.*|\\(un)?restrict .*|SET transaction_timeout.*|)\n`).ReplaceAllString(dumped.Stdout, "")
}

func treeOf(t *testing.T, dir string) map[string]string {
	tree := filesIn(t, dir)
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." {
			tree[name+"/"] = ""
		}
		return err
	}))
	return tree
}

func indented(t *testing.T, value any) string {
	text, err := json.MarshalIndent(value, "", " ")
	require.NoError(t, err)
	return string(text) + "\n"
}

func linePerItem(t *testing.T, reads []read) string {
	lines := make([]string, len(reads))
	for i, read := range reads {
		line, err := json.Marshal(read)
		require.NoError(t, err)
		lines[i] = string(line)
	}
	return "[\n" + strings.Join(lines, ",\n") + "\n]\n"
}

// readsOfEverything selects what was stored, and leaves out what a later release may ship differently.
func readsOfEverything(t *testing.T, server *Server) []read {
	var sources []*ast.Source
	for name, text := range filesIn(t, "../schema") {
		sources = append(sources, &ast.Source{Name: name, Input: text})
	}
	schema, err := gqlparser.LoadSchema(sources...)
	require.NoError(t, err)
	project := server.Admin().Do(`{projects {nodes {id}}}`, nil).Get("nodes.0.id").Str
	reads := []read{
		{User: "owner", Query: `{skills(profileId: "owner_default") {name enabled}}`},
		{User: "owner", Query: `{profileSkillContent(profileId: "owner_default", skillName: "own")}`},
	}
	for _, call := range []string{
		"admin users", "admin callers(all: true)", "admin aclRules", "admin callbacks", "admin defaultCallback", "admin projects",
		fmt.Sprintf("admin toolPermissions(subject: {kind: PROJECT, id: %q})", project),
		"admin auditEntries", "admin adminEvents", "admin allAgentProfiles", "admin builtinSkillPolicies", "admin webhooks", "admin webhookDeliveries", "admin toolServers",
		"owner viewer", "owner permissionRequests", "owner rememberedAnswers", "owner directoryGrants", "owner conversations", "owner runs",
	} {
		user, call, _ := strings.Cut(call, " ")
		name, _, _ := strings.Cut(call, "(")
		reads = append(reads, read{User: user, Query: "{" + call + everyField(schema, schema.Query.Fields.ForName(name).Type.Name(), 3) + "}"})
	}
	return reads
}

func everyField(schema *ast.Schema, typeName string, depth int) string {
	var selected []string
	for _, field := range schema.Types[typeName].Fields {
		switch {
		case len(field.Arguments) > 0, slices.Contains([]string{"pageInfo", "suggestedPrefixes", "warning", "skills", "caller", "serverModel", "replacedSettings"}, field.Name):
		case schema.Types[field.Type.Name()].IsLeafType():
			selected = append(selected, field.Name)
		case depth > 1:
			selected = append(selected, field.Name+everyField(schema, field.Type.Name(), depth-1))
		}
	}
	return " {" + strings.Join(selected, " ") + "}"
}
