package e2e

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func editWith(arguments string, more ...Vars) Vars {
	return With(Vars{"permissionType": "FUNCTION", "resource": "mcp.notes.edit", "arguments": arguments}, more...)
}

var exactlyForAnHour = Vars{"remember": Vars{"seconds": 3600}}

func TestArgumentsAreShownMaskedEverywhere(t *testing.T) {
	t.Parallel()
	server, slack := startWithSlack(t)
	admin, owner := server.Admin(), slack.link(server.User("owner"))
	curator, hook := owner.Curator(), newReceiver(admin, "STANDARD", "REQUEST_CREATED")
	updates := owner.Subscribe(`subscription {permissionRequestUpdated {arguments also {arguments}}}`, nil)
	const sent, shown = `{"id": 9007199254740993, "password": "hunter2"}`, `{"id":9007199254740993,"password":"***"}`
	both := []string{shown, shown}
	const bothFields = "[arguments,also.0.arguments]"

	id := curator.Ask(editWith(sent, Vars{"also": []Vars{editWith(sent, Vars{"resource": "mcp.notes.publish"})}}))
	assert.Equal(t, both, Strings(updates.Next().Get(bothFields)))
	assert.Equal(t, both, Strings(owner.Do(`{permissionRequests {nodes {arguments also {arguments}}}}`, nil).Get("nodes.0."+bothFields)))
	created, _ := hook.next()
	assert.Equal(t, both, Strings(created.Get("data."+bothFields)))
	assert.NotContains(t, slack.shows("OWNER", shown, "hides what looks like a secret").text(), "hunter2")
	terminal := NewLaptop(t).As(owner)
	assert.Contains(t, terminal.Do("approvals", "list"), "function: mcp.notes.edit "+shown)

	owner.Approve(id, exactlyForAnHour)
	assert.Equal(t, both, Strings(owner.Do(`{rememberedAnswers {nodes {arguments}}}`, nil).Get("nodes.#.arguments")))
	curator.Do(BatchOp, Vars{"input": []Vars{Shell("pwd"), editWith(sent)}})
	assert.Contains(t, NewLaptop(t).As(curator).Do("check", "function", "mcp.notes.edit", "--arguments", sent), "ALLOWED by REMEMBERED")
	assert.Equal(t, []string{shown, shown, "", shown, shown}, Strings(owner.Do(`{auditEntries {nodes {arguments}}}`, nil).Get("nodes.#.arguments")))
	assert.Contains(t, terminal.Do("audit"), shown)

	var kept string
	require.NoError(t, server.Postgres().QueryRow(t.Context(), `SELECT concat((SELECT json_agg(e) FROM audit_entries e), (SELECT json_agg(e) FROM admin_events e),
		(SELECT json_agg(a) FROM remembered_answers a), (SELECT json_agg(d) FROM webhook_deliveries d))`).Scan(&kept))
	assert.Contains(t, kept, "9007199254740993")
	assert.NotContains(t, kept+server.Log(), "hunter2")
	server.Stop()
	requireIntact(t, server)
}

func TestTheTrueArgumentsDecide(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner := server.Admin(), server.User("owner")
	curator := owner.Curator()
	addCallback(admin, "DENIED", `has(request.arguments.token) && request.arguments.token == "revoked"`)
	const one, respelt, other = `{"id":1,"token":"a"}`, `{ "token": "a", "id": 1.0 }`, `{"id":1,"token":"b"}`
	assert.Equal(t, "DENIED CALLBACK", Verdict(curator.Evaluate(editWith(`{"token":"revoked"}`))))
	viaAuthZEN := curator.Call("POST /access/v1/evaluation",
		With(evaluation(curator, "call", "FUNCTION", "mcp.notes.edit"), Vars{"context": Vars{"arguments": Vars{"token": "revoked"}}}))
	assert.Equal(t, "CALLBACK", viaAuthZEN.Get("context.decidedBy").Str)

	key := Vars{"idempotencyKey": "k", "callId": "c"}
	first, twin, apart := curator.Ask(editWith(one, key)), curator.Ask(editWith(respelt)), curator.Ask(editWith(other))
	assert.Equal(t, first, curator.Ask(editWith(respelt, key)))
	assert.Equal(t, "conflict", curator.Try(CheckOp, Vars{"input": editWith(other, key)}).Code())

	owner.Approve(first, exactlyForAnHour)
	assert.Equal(t, "APPROVED", owner.Request(twin).Get("status").Str)
	assert.Equal(t, "PENDING", owner.Request(apart).Get("status").Str)
	owner.Deny(apart, exactlyForAnHour)
	for arguments, want := range map[string]string{respelt: "ALLOWED REMEMBERED", other: "DENIED REMEMBERED", `{"id":1,"token":"***"}`: "ASK_USER USER", "": "ASK_USER USER"} {
		assert.Equal(t, want, Verdict(curator.Evaluate(editWith(arguments))), arguments)
	}

	for callID, c := range map[string][2]string{"same": {respelt, ""}, "silent": {"", ""}, "changed": {`{"id":2,"token":"a"}`, "CHANGED"}} {
		curator.Check(editWith(one, Vars{"callId": callID}))
		report := curator.Do(reportOp, Vars{"input": Vars{"callId": callID, "outcome": "SUCCEEDED", "actions": []Vars{editWith(c[0])}}})
		assert.Equal(t, c[1], report.Get("flag").Str, callID)
	}

	before := len(owner.Audit(nil))
	for message, input := range map[string]Vars{"duplicate key": editWith(`{"id":1,"id":2}`), "only a FUNCTION": Shell("ls", Vars{"arguments": "{}"})} {
		for _, refused := range []Response{
			curator.Try(CheckOp, Vars{"input": input}), curator.Try(reportOp, Vars{"input": Vars{"outcome": "FAILED", "actions": []Vars{input}}}),
		} {
			assert.Equal(t, "invalid_input", refused.Code())
			assert.Contains(t, refused.Message(), message)
		}
	}
	assert.Len(t, owner.Audit(nil), before)
}

func TestLongArgumentsAreCutOnlyWhereTheyAreShown(t *testing.T) {
	t.Parallel()
	owner := Start(t).User("owner")
	curator := owner.Curator()
	long := func(end string) Vars {
		return editWith(`{"text":"` + strings.Repeat("a", 600_000) + end + `","force":true}`)
	}
	id := curator.Ask(long("1"))
	request := owner.Do(`query($id: ID!) {permissionRequest(id: $id) {arguments warning}}`, Vars{"id": id})
	assert.Contains(t, request.Get("warning").Str, "too long to show whole")
	owner.Approve(id, exactlyForAnHour)
	for limit, shown := range map[int]string{
		256 << 10: request.Get("arguments").Str,
		64 << 10:  owner.Do(`{auditEntries {nodes {arguments}}}`, nil).Get("nodes.0.arguments").Str,
		2 << 10:   owner.Do(`{rememberedAnswers {nodes {arguments}}}`, nil).Get("nodes.0.arguments").Str,
	} {
		assert.InDelta(t, limit-50, len(shown), 50)
		assert.True(t, json.Valid([]byte(shown)) && strings.HasSuffix(shown, ` more bytes not shown]","force":true}`), limit)
	}
	assert.Equal(t, "ALLOWED REMEMBERED", Verdict(curator.Check(long("1"))))
	assert.Equal(t, "ASK_USER USER", Verdict(curator.Check(long("2"))))
}

func TestAnApproverIsToldWhenAMaskHidesMoreThanASecret(t *testing.T) {
	t.Parallel()
	owner := Start(t).User("owner")
	curator := owner.Curator()
	warning := func(input Vars) string {
		return owner.Do(`query($id: ID!) {permissionRequest(id: $id) {warning}}`, Vars{"id": curator.Ask(input)}).Get("warning").Str
	}
	assert.Empty(t, warning(editWith(`{"token":"hunter2"}`)))
	assert.Contains(t, warning(editWith("{}", Vars{"also": []Vars{editWith(`{"token":"drop table pages"}`)}})), "hides more than a plain secret")
}

func TestARequestsArgumentsAreMaskedOnceForTheLog(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	curator := owner.Curator()
	for change, want := range map[string]string{
		`UPDATE audit_entries SET arguments = '{"masked":1}'`: `{"masked":1}`,
		`UPDATE audit_entries SET request_id = ''`:            `{"token":"***"}`,
	} {
		id := curator.Ask(editWith(`{"token":"hunter2"}`, Vars{"also": []Vars{editWith(`{"password":"hunter2"}`)}}))
		_, err := server.Postgres().Exec(t.Context(), change)
		require.NoError(t, err)
		owner.Deny(id, Vars{"comment": "not with token=hunter2"})
		var kept [3]string
		require.NoError(t, server.Postgres().QueryRow(t.Context(),
			`SELECT arguments, also->0->>'arguments', reason FROM audit_entries ORDER BY id DESC LIMIT 1`).Scan(&kept[0], &kept[1], &kept[2]))
		assert.Equal(t, [3]string{want, `{"password":"***"}`, "denied by owner: not with token=***"}, kept)
	}
}

func TestReplaySaysWhatTheLogLacksOfArguments(t *testing.T) {
	t.Parallel()
	server := Start(t)
	agent := server.User("owner").Caller()
	for _, arguments := range []string{`{"id":1}`, `{"token":"a"}`, `{"text":"` + strings.Repeat("a", 100_000) + `"}`} {
		agent.Check(editWith(arguments))
	}
	replay := replayDraft(server.Admin(), Vars{}, Rule("ALLOWED", "FUNCTION", "mcp.notes"))
	assert.Equal(t, []string{
		"long arguments were cut in the log, so what is left of them was decided", "a secret was masked in the log, so the masked text was decided", "",
	}, Strings(replay.Get("changes.#.caveat")))
}

func TestALateApprovalIsForTheSameArguments(t *testing.T) {
	w := newSRETeam(t)
	w.admin.AddRules(Rule("ASK_USER", "FUNCTION", "mcp.notes", Vars{"approval": Vars{"group": "sre", "count": 1}}))
	id := w.caller.Ask(editWith(`{"id":1,"token":"a"}`, Vars{"description": "first try"}))
	w.giveUp(id)
	w.a.Approve(id)
	assert.NotEqual(t, id, w.caller.Ask(editWith(`{"id":1,"token":"b"}`, Vars{"description": "first try"})))
	repeat := editWith(`{"token":"a","id":1}`, Vars{"description": "second try"})
	assert.Equal(t, "ALLOWED USER", Verdict(w.caller.Check(repeat)))
	assert.NotEqual(t, id, w.caller.Ask(repeat))
}

func TestALocalServerAndAToolServerShareNoAllow(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner := server.Admin(), server.User("owner")
	curator, local := owner.Curator(), Vars{"localServers": true}
	other := editWith("{}", Vars{"resource": "mcp.notes2.edit"}, local)
	owner.Approve(curator.Ask(editWith(`{"id":1}`, local)), exactlyForAnHour)
	owner.Deny(curator.Ask(editWith(`{"id":2}`, local)), exactlyForAnHour)
	owner.Approve(curator.Ask(other), exactlyForAnHour)
	pending := curator.Ask(editWith(`{"id":3}`, local))

	app := mcp.NewServer(&mcp.Implementation{Name: "notes"}, nil)
	mcp.AddTool(app, &mcp.Tool{Name: "edit"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{}, nil, nil
	})
	listening := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return app }, &mcp.StreamableHTTPOptions{Stateless: true}))
	defer listening.Close()
	admin.Do(`mutation($url: String!) {toolServerCreate(input: {name: "notes", url: $url}) {id}}`, Vars{"url": listening.URL})
	assert.Equal(t, "CANCELLED", owner.Request(pending).Get("status").Str)
	assert.Equal(t, "ASK_USER USER", Verdict(curator.Evaluate(editWith(`{"id":1}`))))
	assert.Equal(t, "DENIED REMEMBERED", Verdict(curator.Evaluate(editWith(`{"id":2}`))))
	assert.Equal(t, "ALLOWED REMEMBERED", Verdict(curator.Evaluate(other)))

	admin.AddRules(Rule("ALLOWED", "FUNCTION", "mcp.notes", Vars{"includeCurators": true}))
	assert.Equal(t, "ALLOWED ACL", Verdict(curator.Check(editWith("{}"))))
	assert.Equal(t, "ASK_USER USER", Verdict(curator.Evaluate(Shell("pwd", Vars{"also": []Vars{editWith("{}")}}, local))))
	owner.Approve(curator.Ask(editWith("{}", Vars{"callId": "c"}, local)))
	assert.Equal(t, "mcp-local.notes.edit", owner.Audit(nil)[0].Get("resource").Str)
	report := curator.Do(reportOp, Vars{"input": With(local, Vars{"callId": "c", "outcome": "SUCCEEDED", "actions": []Vars{editWith("{}")}})})
	assert.Empty(t, report.Get("flag").Str)

	for _, fields := range []string{"result", "result parts {text}"} { // The short way, and the generated one.
		body, err := json.Marshal(Vars{
			"query": `mutation($input: PermissionInput!) {permissionCheck(input: $input) {` + fields + `}}`, "variables": Vars{"input": editWith("{}")},
		})
		require.NoError(t, err)
		answer := postAsHook(t, curator, string(body))
		assert.Contains(t, answer, "ASK_USER", fields)
	}
}

// postAsHook is a hook that does not say localServers.
func postAsHook(t *testing.T, caller *Client, body string) string {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, caller.URL+"/graphql", strings.NewReader(body))
	require.NoError(t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + caller.Token}, "Content-Type": {"application/json"}, "User-Agent": {"gatehouse-hook/0.1.0 (codex)"}}
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	var answer json.RawMessage
	require.NoError(t, json.NewDecoder(response.Body).Decode(&answer))
	return string(answer)
}
