package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func TestEveryFieldOfACheckReachesItsRequest(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	curator, project := owner.Curator(), server.Admin().Do(`mutation {projectCreate(name: "notes") {id}}`, nil).Get("id").Str
	server.Admin().Do(`mutation($id: ID!) {projectMemberSet(projectId: $id, userId: "owner") {id}}`, Vars{"id": project})
	full := File("WRITE", "plan.md", Vars{
		"callerId": curator.ID, "tool": "disk:write", "projectId": project, "cwd": "/srv", "idempotencyKey": "once",
		"conversationId": "chat", "description": "save the plan", "diff": "+ a line",
	})
	assert.Equal(t, "ASK_USER", owner.Do(`mutation($input: PermissionInput!) {mine: permissionCheck(input: $input) {result decidedBy reason}}`, Vars{"input": full}).Get("result").Str)
	asked := owner.Audit(Vars{"projectId": project})
	require.Len(t, asked, 1)
	request := owner.Do(`mutation($input: PermissionInput!) {permissionCheck(input: $input) {request {
		id permissionType resource access tool projectId cwd conversationId description diff}}}`, Vars{"input": full}).Get("request")
	delete(full, "callerId")
	delete(full, "idempotencyKey")
	assert.Equal(t, With(full, Vars{"id": asked[0].Get("requestId").Str}), request.Value())
}

func TestAnEvaluationHasNoAuditID(t *testing.T) {
	t.Parallel()
	server := Start(t)
	server.Admin().AddRules(Rule("ALLOWED", "FILE_ACCESS", `/srv/"é"`))
	assert.JSONEq(t, `{"verdict":"ALLOWED","auditId":null}`, server.User("owner").Caller().Do(
		`query($input: PermissionInput!) {permissionEvaluate(input: $input) {verdict: result auditId}}`, Vars{"input": File("READ", `/srv/"é"/a`)}).Raw)
}
