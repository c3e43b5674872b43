package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/pgtest"
)

// A release's fixture is a folder of these files, which release_fixture_test.go makes.
const (
	dumpFile   = "database.sql"
	folderFile = "data-folder.json" // Git would drop a real folder's empty folders. Their names end in a slash.
	policyFile = "policy.yaml"
	headFile   = "head"
	readsFile  = "reads.json"

	fixtureToken = "gatehouse_fixture"
	dataDirMark  = "$DATA_DIR"
	urlMark      = "$URL"
)

// read is a query, and what the release answered.
type read struct {
	User   string          `json:"user"`
	Query  string          `json:"query"`
	Answer json.RawMessage `json:"answer"`
}

func (r read) on(server *Server) string {
	as := server.User(r.User)
	if r.User == "admin" {
		as = server.Admin()
	}
	return strings.NewReplacer(server.DataDir, dataDirMark, server.URL, urlMark).Replace(as.Do(r.Query, nil).Raw)
}

func TestEveryReleasesDataOpens(t *testing.T) {
	t.Parallel()
	releases, err := filepath.Glob("testdata/releases/*")
	require.NoError(t, err)
	require.NotEmpty(t, releases)
	for _, dir := range releases {
		t.Run(filepath.Base(dir), func(t *testing.T) { requireOpens(t, dir) })
	}
}

// serverOfRelease has a release's data, and has not started yet.
func serverOfRelease(t *testing.T, dir string) *Server {
	files := filesIn(t, dir)
	server := New(t)
	server.DatabaseURL = pgtest.EmptyURL(t)
	loaded := Finish(t, exec.CommandContext(patiently(t), "psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--file", filepath.Join(dir, dumpFile), server.DatabaseURL))
	require.Zero(t, loaded.Status, loaded.Stderr)
	var folder map[string]string
	require.NoError(t, json.Unmarshal([]byte(files[folderFile]), &folder))
	for name, text := range folder {
		require.NoError(t, os.MkdirAll(filepath.Dir(server.DataDir+"/"+name), 0o700))
		if !strings.HasSuffix(name, "/") {
			require.NoError(t, os.WriteFile(filepath.Join(server.DataDir, name), []byte(text), 0o600))
		}
	}
	return server
}

func requireOpens(t *testing.T, dir string) {
	files, server := filesIn(t, dir), serverOfRelease(t, dir).Start()

	var reads []read
	require.NoError(t, json.Unmarshal([]byte(files[readsFile]), &reads))
	require.NotEmpty(t, reads)
	for _, read := range reads {
		assert.JSONEq(t, string(read.Answer), read.on(server), read.Query)
	}
	oldest := server.Admin().Do(`{auditFeed(first: 1) {nodes {id callerId}}}`, nil).Get("nodes.0")
	for _, field := range []string{"auditEntries", "auditFeed"} {
		found := server.Admin().Do(`query($id: ID) {`+field+`(filter: {callerId: $id}) {nodes {id caller {name}}}}`, Vars{"id": oldest.Get("callerId").Str})
		assert.Contains(t, found.Get("nodes.#.id").Value(), oldest.Get("id").Str, field)
		assert.Equal(t, "curator", found.Get("nodes.0.caller.name").Str, field)
	}
	requireIntact(t, server, "--head", files[headFile])
	assert.False(t, server.Admin().Do(`mutation($text: String!) {policyApply(document: $text) {changed}}`, Vars{"text": files[policyFile]}).Get("changed").Bool())

	// What was stored also still decides, and can be built on.
	owner, curator := server.User("owner"), server.Bearer(fixtureToken)
	for command, want := range map[string]string{
		"make test": "ALLOWED ACL", "git push": "DENIED ENFORCED_RULE", "terraform destroy": "DENIED CALLBACK", "deploy staging": "ALLOWED REMEMBERED",
	} {
		assert.Equal(t, want, Verdict(curator.Check(Shell(command))), command)
	}
	pending := curator.Ask(Shell("deploy production", Vars{"idempotencyKey": "pending"}))
	assert.Contains(t, files[dumpFile], pending)
	owner.Approve(pending)
	switchSkill(owner, "owner_default", "writer", true)
	requireIntact(t, server, "--head", files[headFile])
}
