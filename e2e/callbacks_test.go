package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const (
	createCallbackOp = `mutation($input: CallbackInput!) {callbackCreate(input: $input) {id}}`
	updateCallbackOp = `mutation($id: ID!, $input: CallbackInput!) {callbackUpdate(id: $id, input: $input) {id}}`
)

func callbackInput(result, condition string) Vars {
	return Vars{"name": "sample", "result": result, "condition": condition}
}

func addCallback(admin *Client, result, condition string) string {
	return admin.Do(createCallbackOp, Vars{"input": callbackInput(result, condition)}).Get("id").Str
}

func TestCallbacksRunInOrderOnEveryReplica(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin := server.Admin()
	agent := server.User("owner").Curator().On(server.Replica().Start())
	deploy := deployIn(addProject(admin, "owner"))

	allow := addCallback(admin, "ALLOWED", `project.name == "site" && user.id == "owner"`)
	deny := addCallback(admin, "DENIED", `resource.argv[0] == "deploy"`)
	assert.Equal(t, "ALLOWED CALLBACK", Verdict(agent.Check(deploy)))

	admin.Do(`mutation($id: ID!, $before: ID) {callbackMove(id: $id, beforeId: $before) {id}}`, Vars{"id": deny, "before": allow})
	assert.Equal(t, []string{deny, allow}, Strings(admin.Do(`{callbacks {id}}`, nil).Get("#.id")))
	assert.Equal(t, `the callback "sample" denies it`, agent.Check(deploy).Get("reason").Str)

	admin.Do(updateCallbackOp, Vars{"id": deny, "input": With(callbackInput("DENIED", "true"), Vars{"enabled": false})})
	assert.Equal(t, "ALLOWED CALLBACK", Verdict(agent.Check(deploy)))

	admin.Do(`mutation($id: ID!) {callbackDelete(id: $id) {id}}`, Vars{"id": allow})
	assert.Equal(t, "ASK_USER USER", Verdict(agent.Check(deploy)))
}

func TestBadCallbackIsRefusedOrDenies(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, agent := server.Admin(), server.User("owner").Caller()
	id := addCallback(admin, "ALLOWED", "true")
	for _, op := range []string{createCallbackOp, updateCallbackOp} {
		refused := admin.Try(op, Vars{"id": id, "input": callbackInput("DENIED", "true &&\nresource.port == '22'")})
		assert.Equal(t, "invalid_input", refused.Code())
		assert.Contains(t, refused.Message(), "line 2, column 15")
	}
	assert.Equal(t, "ALLOWED CALLBACK", Verdict(agent.Check(Shell("deploy"))))

	server.SQL("UPDATE callbacks SET condition = 'no.longer.compiles'")
	addCallback(admin, "ALLOWED", "true")
	assert.Equal(t, "DENIED CALLBACK", Verdict(agent.Check(Shell("deploy"))))
	admin.Do(updateCallbackOp, Vars{"id": id, "input": callbackInput("DENIED", "false")})
	assert.Equal(t, "ALLOWED CALLBACK", Verdict(agent.Check(Shell("deploy"))))
}
