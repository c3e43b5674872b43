package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func TestFailedAuditWriteFailsTheCheck(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	curator := owner.Curator()
	pending := curator.Ask(Shell("make"))

	server.SQL("ALTER TABLE audit_entries ADD CONSTRAINT full_disk CHECK (false) NOT VALID")
	for _, response := range []Response{
		curator.Try(CheckOp, Vars{"input": Shell("pwd")}),
		curator.Try(CheckOp, Vars{"input": Shell("make deploy")}),
		owner.Try(ApproveOp, Vars{"input": Vars{"id": pending}}),
	} {
		assert.Equal(t, "unavailable", response.Code())
		assert.Nil(t, response.Get("data").Value())
		assert.NotContains(t, response.Raw, "full_disk")
	}
	assert.JSONEq(t, `[{"status": "PENDING"}]`, owner.Do(`{permissionRequests {nodes {status}}}`, nil).Get("nodes").Raw)

	server.SQL("ALTER TABLE audit_entries DROP CONSTRAINT full_disk")
	assert.Equal(t, "ALLOWED CALLBACK", Verdict(curator.Check(Shell("pwd"))))
}

func TestOneBadEntryNeverFailsItsGroup(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	caller := owner.Caller()
	server.SQL("ALTER TABLE audit_entries ADD CHECK (resource <> 'echo 7')")

	responses := make([]Response, 64)
	var checks sync.WaitGroup
	for i := range responses {
		checks.Go(func() { responses[i], _ = caller.Send(CheckOp, Vars{"input": Shell(fmt.Sprint("echo ", i))}) })
	}
	checks.Wait()

	audited := map[string]string{}
	for _, entry := range owner.Audit(nil) {
		audited[entry.Get("id").Str] = entry.Get("resource").Str
	}
	assert.Len(t, audited, len(responses)-1)
	for i, response := range responses {
		if i == 7 {
			assert.Equal(t, "unavailable", response.Code())
		} else {
			assert.Equal(t, fmt.Sprint("echo ", i), audited[response.Field().Get("auditId").Str])
		}
	}
}

func TestAuditFiltersAndPages(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner, stranger := server.Admin(), server.User("owner"), server.User("stranger")
	caller, foreign := owner.Caller(), stranger.Curator()
	var many []Vars
	for i := range 250 {
		many = append(many, File("READ", fmt.Sprint("/srv/file-", i)))
	}
	caller.Do(BatchOp, Vars{"input": many})
	middle := time.Now()
	caller.Check(Shell("echo 100%_Done"))
	admin.Approve(foreign.Ask(Network("example.com")))

	for want, filters := range map[int][]Vars{
		253: {nil, {"since": middle.Add(-time.Hour)}},
		251: {{"userId": "owner"}, {"callerId": caller.ID}},
		250: {{"until": middle}, {"result": "DENIED"}, {"permissionType": "FILE_ACCESS"}, {"decidedBy": "DEFAULT_DENY"}},
		1:   {{"resourceContains": "%_done"}, {"answeredByUserId": "admin"}, {"userId": "owner", "since": middle}},
		0:   {{"projectId": "none"}, {"runId": "none"}, {"resourceContains": "' OR true --"}},
	} {
		for _, filter := range filters {
			assert.Len(t, admin.Audit(filter), want, filter)
		}
	}
	assert.Len(t, server.User("auditor", "auditor").Audit(nil), 253)
	assert.Len(t, stranger.Audit(nil), 2)
	assert.Empty(t, stranger.Audit(Vars{"userId": "owner"}))

	first := owner.Do(AuditOp, Vars{"first": 2})
	caller.Check(Shell("pwd"))
	second := owner.Do(AuditOp, Vars{"first": 1, "after": first.Get("pageInfo.endCursor").Str})
	assert.Equal(t, "/srv/file-248", second.Get("nodes.0.resource").Str, "a new entry does not shift the pages")

	var allowed, denied, asked int64
	for _, span := range admin.Do(`{auditCounts {allowed denied asked}}`, nil).Array() {
		allowed, denied, asked = allowed+span.Get("allowed").Int(), denied+span.Get("denied").Int(), asked+span.Get("asked").Int()
	}
	assert.Equal(t, []int64{3, 250, 1}, []int64{allowed, denied, asked})
}

func TestSecretsAreMaskedInWhatIsKept(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner := server.Admin(), server.User("owner")
	token := "ghp_" + strings.Repeat("a1", 18)
	line := Shell("git clone https://bot:hunter2@git.example/repo && login " + token)
	owner.Approve(owner.Curator().Ask(line), rememberAnHour, Vars{"comment": "rotate " + token})
	owner.Caller().Check(line)

	kept := admin.Do(AuditOp, nil).Raw + admin.Do(`{adminEvents {nodes {before after}}}`, nil).Raw + server.Log()
	assert.Contains(t, kept, "https://bot:***@git.example/repo")
	assert.NotContains(t, kept, "hunter2")
	assert.NotContains(t, kept, token)
}

func TestAdminEventsRecordBeforeAndAfter(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin := server.Admin()
	id := admin.AddRules(Rule("DENIED", "COMMAND_LINE", "make"))[0]
	admin.Do(`mutation($id: ID!, $input: AclRuleInput!) {aclRuleUpdate(id: $id, input: $input) {warnings}}`,
		Vars{"id": id, "input": Rule("ALLOWED", "COMMAND_LINE", "make")})

	events := admin.Do(`query($id: String) {adminEvents(filter: {action: "aclRule", target: $id}) {nodes {actorUserId action before after}}}`, Vars{"id": id}).Get("nodes").Array()
	require.Len(t, events, 2)
	assert.Equal(t, []string{"admin", "aclRule.update", "DENIED", "ALLOWED"}, Strings(events[0].Get("[actorUserId,action,before.@fromstr.result,after.@fromstr.result]")))
	assert.Nil(t, events[1].Get("before").Value())

	server.SQL("ALTER TABLE admin_events ADD CHECK (false) NOT VALID")
	assert.NotEmpty(t, admin.Try(`mutation($id: ID!) {aclRuleDelete(id: $id) {id}}`, Vars{"id": id}).Code())
	assert.Len(t, admin.Do(`{aclRules {nodes {id}}}`, nil).Get("nodes").Array(), 1, "no change without its event")
}
