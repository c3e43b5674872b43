package e2e

import (
	"encoding/csv"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const reportOp = `mutation($input: ToolCallReportInput!) {toolCallReport(input: $input) {auditId outcome flag checkId}}`

func reportOf(line string, more ...Vars) Vars {
	return Vars{"input": With(Vars{"actions": []Vars{Shell(line)}, "outcome": "SUCCEEDED"}, more...)}
}

func TestReportsAreMatchedAndFlagged(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner := server.Admin(), server.User("owner")
	admin.AddRules(Rule("ALLOWED", "COMMAND_LINE", "make", Vars{"includeCurators": true}), Rule("DENIED", "COMMAND_LINE", "deploy", Vars{"includeCurators": true}))
	agent, sibling := owner.Curator(), owner.Curator()
	for name, call := range map[string]func(id string) Vars{
		"with call ids": func(id string) Vars { return Vars{"conversationId": "named", "callId": id} },
		"with one id":   func(string) Vars { return Vars{"conversationId": "reused", "callId": "call_0"} },
		"without":       func(string) Vars { return Vars{"conversationId": "unnamed"} },
		"with nothing":  func(string) Vars { return nil },
	} {
		flag := func(line, id string) string { return agent.Do(reportOp, reportOf(line, call(id))).Get("flag").Str }
		assert.Equal(t, "UNCHECKED", flag("make clean", "0"), name)
		sibling.Check(Shell("make other", call("1")))
		agent.Check(Shell("make other", call("1"), Vars{"conversationId": "elsewhere", "callId": "x"}))
		assert.Equal(t, "UNCHECKED", flag("make other", "1"), name)

		for _, id := range []string{"2", "3"} {
			checked := agent.Check(Shell("make", call(id))).Get("auditId").Str
			first := agent.Do(reportOp, reportOf("make", call(id)))
			assert.Equal(t, []string{"", checked}, []string{first.Get("flag").Str, first.Get("checkId").Str}, name)
			assert.JSONEq(t, first.Raw, agent.Do(reportOp, reportOf("make", call(id))).Raw, "a repeat, %s", name)
		}

		agent.Check(Shell("deploy", call("4")))
		assert.Equal(t, "DENIED", flag("deploy", "4"), name)
		owner.Approve(agent.Ask(Shell("npm ci", call("5"))))
		assert.Empty(t, flag("npm ci", "5"), name)
		owner.Deny(agent.Ask(Shell("npm ci", call("6"))))
		assert.Equal(t, "DENIED", flag("npm ci", "6"), name)
		pending := agent.Ask(Shell("npm test", call("7")))
		assert.Equal(t, "UNANSWERED", flag("npm test", "7"), name)
		assert.Equal(t, "PENDING", owner.Request(pending).Get("status").Str, "a report answers nothing")
		agent.Do(`mutation($id: ID!) {permissionRequestCancel(id: $id) {id}}`, Vars{"id": agent.Ask(Shell("npm pack", call("8")))})
		assert.Equal(t, "UNANSWERED", flag("npm pack", "8"), name)
	}

	swapped := Vars{"conversationId": "swapped", "callId": "a"}
	agent.Check(Shell("make", swapped))
	assert.Equal(t, "CHANGED", agent.Do(reportOp, reportOf("deploy", swapped)).Get("flag").Str)
	assert.Equal(t, "UNCHECKED", agent.Do(reportOp, reportOf("make", Vars{"conversationId": "swapped"})).Get("flag").Str, "its check has a report")

	twice := Vars{"conversationId": "twice"}
	agent.Check(Shell("make", twice))
	for _, step := range [][2]string{{"first", ""}, {"first", ""}, {"second", "UNCHECKED"}} {
		assert.Equal(t, step[1], agent.Do(reportOp, reportOf("make", twice, Vars{"idempotencyKey": step[0]})).Get("flag").Str, step[0])
	}

	again := Vars{"conversationId": "again", "callId": "call_0"}
	flag := func(key string) string {
		return agent.Do(reportOp, reportOf("make", again, Vars{"idempotencyKey": key})).Get("flag").Str
	}
	agent.Check(Shell("make", again))
	assert.Empty(t, flag("first")+flag("of a second hook"))
	server.SQL(`UPDATE audit_entries SET "timestamp" = "timestamp" - interval '2 minutes' WHERE conversation_id = 'again'`)
	assert.Empty(t, flag("first"))
	assert.Equal(t, "UNCHECKED", flag("of a later run"))

	assert.Len(t, admin.Audit(Vars{"flagged": true}), 4*6+4)
	assert.Empty(t, server.User("stranger").Audit(Vars{"flagged": true}))
}

func TestAReportIsOneSealedEntryAndNoCheck(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner := server.Admin(), server.User("owner")
	admin.AddRules(Rule("ALLOWED", "COMMAND_LINE", "make"))
	agent, call := owner.Caller(), Vars{"conversationId": "c", "callId": "1"}
	line := "make URL=https://bot:hunter2@git.example/repo"
	agent.Check(Shell(line, call))
	var repeats sync.WaitGroup
	for _, replica := range []*Server{server, server.Replica().Start()} {
		for range 4 {
			repeats.Go(func() {
				response, err := agent.On(replica).Send(reportOp, reportOf(line, call, Vars{"outcome": "FAILED"}))
				if assert.NoError(t, err) {
					assert.Empty(t, response.Code())
				}
			})
		}
	}
	repeats.Wait()

	story := admin.Do(`{auditFeed(filter: {conversationId: "c", includeReports: true}) {nodes {callId resource outcome flag report {outcome}}}}`, nil)
	assert.JSONEq(t, `[
		{"callId": "1", "resource": "make URL=https://bot:***@git.example/repo", "outcome": null, "flag": null, "report": {"outcome": "FAILED"}},
		{"callId": "1", "resource": "make URL=https://bot:***@git.example/repo", "outcome": "FAILED", "flag": null, "report": null}]`, story.Get("nodes").Raw)
	assert.Len(t, admin.Audit(nil), 1)
	assert.Len(t, admin.Audit(Vars{"includeReports": true, "result": "ALLOWED"}), 1)
	assert.JSONEq(t, `[{"allowed": 1}]`, admin.Do(`{auditCounts(filter: {includeReports: true}) {allowed}}`, nil).Raw)
	assert.EqualValues(t, 1, replayDraft(admin, Vars{}).Get("examined").Int())

	for code, inputs := range map[string][]Vars{
		"invalid_input":  {{"actions": []Vars{}}, {"callId": "a\x00"}},
		"limit_exceeded": {{"callId": strings.Repeat("a", 256)}, {"actions": []Vars{Shell(strings.Repeat("a", 1<<20+1))}}},
		"forbidden":      {{"callerId": owner.Caller().ID}},
	} {
		for _, input := range inputs {
			assert.Equal(t, code, agent.Try(reportOp, reportOf("make", input)).Code())
		}
	}

	requireIntact(t, server)
	server.SQL("UPDATE audit_entries SET outcome = 'SUCCEEDED' WHERE outcome IS NOT NULL")
	assert.Contains(t, Finish(t, server.Command("audit", "verify")).Stderr, "audit entry 2 was edited")
}

func TestTheExportTellsAConversationAndResumes(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	agent, person, in := owner.Curator(), NewLaptop(t).As(owner), Vars{"conversationId": "c"}
	cursor := person.Path("cursor")
	ids := func(args ...string) []string {
		return Strings(gjson.Get(person.Do(append([]string{"audit", "--format", "jsonl"}, args...)...), "..#.id"))
	}
	assert.Empty(t, ids("--cursor-file", cursor))
	var many []Vars
	for i := range 120 {
		many = append(many, Shell(fmt.Sprint("echo ", i)))
	}
	agent.Do(BatchOp, Vars{"input": many})
	collected := ids("--cursor-file", cursor)

	server.Admin().Approve(agent.Ask(Shell("make", in)), rememberAnHour)
	agent.Do(reportOp, reportOf("make", in))
	agent.Check(Shell("make", in))
	agent.Do(reportOp, reportOf("deploy", in, Vars{"outcome": "FAILED"}))
	assert.Regexp(t, `^.* ASK_USER .*\n.* ALLOWED .*\n.* RAN +SUCCEEDED .*\n.* REMEMBERED .*admin.*\n.* FLAGGED +FAILED .*deploy.*no check\)\n$`,
		person.Do("audit", "--conversation", "c"))
	assert.Len(t, ids("--stage", "remembered", "--answered-by", "admin"), 1)
	assert.Len(t, ids("--after", collected[119], "--reports"), 5)
	assert.Len(t, ids(), 123, "a reader who did not ask for reports gets none")
	assert.NotRegexp(t, "SUCCEEDED|FAILED", person.Do("audit")+person.Do("audit", "--format", "csv"))
	collected = append(collected, ids("--cursor-file", cursor, "--reports", "--since", "2999-01-01")...)
	assert.Equal(t, ids("--reports"), collected)
	assert.Empty(t, ids("--cursor-file", cursor))

	rows, err := csv.NewReader(strings.NewReader(person.Do("audit", "--format", "csv", "--flagged"))).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 2)
	assert.Equal(t, []string{"also", "conversationId", "callId", "outcome", "flag", "checkId", "arguments"}, rows[0][18:])
	assert.Equal(t, []string{"", "c", "", "FAILED", "UNCHECKED", "", ""}, rows[1][18:])
	assert.Empty(t, rows[1][10], "a report has no result")

	assert.Contains(t, person.Run("audit", "--after", "999").Stderr, "the log ends at entry 125")
	assert.Contains(t, person.Run("audit", "--cursor-file", person.Write("notes", "my notes")).Stderr, "is not the id of an entry")
	assert.Equal(t, "my notes", person.Read("notes"))
	follower := person.Start("", "audit", "--follow", "--cursor-file", cursor)
	agent.Check(Shell("pwd"))
	assert.Contains(t, follower.Line(), "pwd")
	assert.Contains(t, person.Run("audit", "--cursor-file", cursor).Stderr, "another export is using it")
}

func TestTheChangeLogShowsThatAWebhooksURLChanged(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin := server.Admin()
	id := newWebhook(cast{server: server, admin: admin})
	admin.Do(`mutation($input: WebhookUpdateInput!) {webhookUpdate(input: $input) {id}}`, Vars{"input": Vars{"id": id, "url": server.URL + "/s3cret"}})
	event := admin.Do(`{adminEvents(filter: {action: "webhook.update"}) {nodes {before after}}}`, nil).Get("nodes.0")
	assert.NotEqual(t, event.Get("before").Str, event.Get("after").Str)
	assert.NotContains(t, event.Raw, "s3cret")
}
