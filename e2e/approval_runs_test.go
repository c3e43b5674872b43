package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

func TestAHostedRunWaitsForTheGroupOnceForAFetch(t *testing.T) {
	t.Parallel()
	server, model := hosting(t)
	mock, visits := site(t, func(http.ResponseWriter, *http.Request) {})
	owner, approver := server.User("owner"), sreTeam{Server: server, t: t}.person("a", "", "sre")
	approval := Vars{"approval": Vars{"group": "sre"}}
	server.Admin().AddRules(Rule("ALLOWED", "NETWORK_ACCESS", "localhost", Vars{"includeCurators": true}), Rule("ASK_USER", "NETWORK_ACCESS", "localhost", approval))
	// In capitals, since Reasonix keeps "localhost" from any proxy.
	address := Vars{"url": strings.Replace(mock.URL, "127.0.0.1", "LOCALHOST", 1) + "/page"}
	model.Play(scripted.Steps(builtin("web_fetch", address), scripted.Call("web_fetch", address)))

	run := owner.StartRun("reasonix", "Fetch.")
	for before := range 2 {
		id := run.Await("ASK").Get("request.id").Str
		assert.Equal(t, "forbidden", tryApproval(owner, id).Code())
		assert.EqualValues(t, before, visits.Load())
		approver.Approve(id)
	}
	receipt := run.Complete()
	assert.Len(t, receipt.Get(`decisions.nodes.#(result=="ASK_USER")#`).Array(), 2, receipt.Get("decisions").Raw)
	assert.EqualValues(t, 2, visits.Load())
}

func TestASearchShowsNoFileThatAGroupHasNotApproved(t *testing.T) {
	t.Parallel()
	server, model := hosting(t)
	owner, approver := server.User("owner"), sreTeam{Server: server, t: t}.person("a", "", "sre")
	workspace := owner.Workspace()
	plant(t, workspace+"/open.md", "OPEN-TEXT")
	plant(t, workspace+"/hr/pay.md", "HELD-TEXT")
	addCallback(server.Admin(), "ASK_USER", `tool == "notes:search"`)
	server.Admin().AddRules(Rule("ASK_USER", "FILE_ACCESS", workspace+"/hr", Vars{"approval": Vars{"group": "sre"}}))
	model.Play(scripted.Steps(builtin("notes_search", Vars{"query": "-text"}), builtin("notes_search", Vars{"query": "-text", "path": "hr"})))

	run := owner.StartRun("reasonix", "Search.")
	for _, who := range []*Client{owner, approver} {
		who.Approve(run.Await("ASK").Get("request.id").Str)
	}
	run.Complete()
	results := toolResults(model)
	require.Len(t, results, 2)
	assert.Contains(t, results[0], "OPEN-TEXT")
	assert.NotContains(t, results[0], "HELD-TEXT")
	assert.Contains(t, results[1], "HELD-TEXT")
}
