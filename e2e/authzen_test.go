package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const (
	evaluationRoute  = "POST /access/v1/evaluation"
	evaluationsRoute = "POST /access/v1/evaluations"
)

func evaluation(caller *Client, action, permissionType, resource string) Vars {
	return Vars{"subject": Vars{"type": "caller", "id": caller.ID}, "action": Vars{"name": action}, "resource": Vars{"type": permissionType, "id": resource}}
}

func TestAuthZENEvaluation(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	caller, curator := owner.Caller(), owner.Curator()
	server.Admin().AddRules(Rule("ALLOWED", "FILE_ACCESS", "/srv", Vars{"access": "READ"}))

	for action, want := range map[string]string{"read": "true", "write": "false", "execute": "false"} {
		reply := caller.Call(evaluationRoute, With(evaluation(caller, action, "FILE_ACCESS", "notes.md"), Vars{"context": Vars{"cwd": "/srv", "other": 1}, "other": 1}))
		assert.Equal(t, []any{200, want}, []any{reply.Status, reply.Get("decision").Raw}, action)
		assert.Equal(t, "from-the-test", reply.Header.Get("X-Request-ID"))
		assert.Equal(t, owner.Audit(nil)[0].Get("id").Str, reply.Get("context.auditId").Str)
	}

	keyed := With(evaluation(curator, "execute", "COMMAND_LINE", "make"), Vars{"context": Vars{"idempotencyKey": "k"}})
	asked := owner.Call(evaluationRoute, keyed)
	assert.Equal(t, []string{"false", "ASK_USER"}, Strings(asked.Get("[decision,context.result]")))
	owner.Approve(asked.Get("context.requestId").Str)
	assert.True(t, curator.Call(evaluationRoute, keyed).Get("decision").Bool())

	discovery := server.Bearer("").Call("GET /.well-known/authzen-configuration", nil)
	assert.Equal(t, []string{server.URL, server.URL + "/access/v1/evaluation", server.URL + "/access/v1/evaluations"},
		Strings(discovery.Get("[policy_decision_point,access_evaluation_endpoint,access_evaluations_endpoint]")))
}

func TestAuthZENSemanticsStopAskingAndAuditing(t *testing.T) {
	t.Parallel()
	owner := Start(t).User("owner")
	for _, row := range []struct {
		semantic    string
		lines, want []string
	}{
		{"execute_all", []string{"make", "pwd", "make clean"}, []string{"false", "true", "false"}},
		{"deny_on_first_deny", []string{"pwd", "make", "make clean"}, []string{"true", "false"}},
		{"permit_on_first_permit", []string{"make", "pwd", "make clean"}, []string{"false", "true"}},
		{"permit_on_first_permit", []string{"pwd", "make"}, []string{"true"}},
	} {
		curator, items := owner.Curator(), []Vars{}
		for _, line := range row.lines {
			items = append(items, Vars{"resource": Vars{"type": "COMMAND_LINE", "id": line}})
		}
		reply := curator.Call(evaluationsRoute, With(evaluation(curator, "execute", "FUNCTION", "a default"),
			Vars{"evaluations": items, "options": Vars{"evaluations_semantic": row.semantic}}))
		assert.Equal(t, row.want, Strings(reply.Get("evaluations.#.decision")), row)
		assert.Len(t, owner.Audit(Vars{"callerId": curator.ID}), len(row.want))
		assert.Len(t, curator.Do(`{permissionRequests {nodes {id}}}`, nil).Get("nodes").Array(), strings.Count(strings.Join(row.want, " "), "false"))
	}
	caller := owner.Caller()
	assert.True(t, caller.Call(evaluationsRoute, evaluation(caller, "execute", "COMMAND_LINE", "pwd")).Get("decision").Bool(), "with no list it is one evaluation")
}

func TestAuthZENBadInput(t *testing.T) {
	t.Parallel()
	server := Start(t, "--max-pending", "1")
	owner := server.User("owner")
	caller := owner.Curator()
	good := evaluation(caller, "execute", "COMMAND_LINE", "make")

	for _, bad := range []any{
		"", "{", "[]", `{"subject": "text"}`,
		With(good, Vars{"subject": nil}), With(good, Vars{"action": Vars{}}), With(good, Vars{"resource": Vars{"type": "COMMAND_LINE"}}),
		With(good, Vars{"subject": Vars{"type": "user", "id": "owner"}}), evaluation(caller, "read", "document", "1"),
		With(good, Vars{"options": Vars{"evaluations_semantic": "some"}}),
		With(good, Vars{"options": Vars{"evaluations_semantic": "deny_on_first_deny"}, "evaluations": []Vars{{}, {"resource": Vars{"type": "FUNCTION", "id": "\x00"}}}}),
	} {
		assert.Equal(t, []any{400, "invalid_input"}, caller.Call(evaluationsRoute, bad).Fault(), bad)
	}
	assert.Equal(t, []any{401, "unauthenticated"}, server.Bearer("").Call(evaluationRoute, good).Fault())
	assert.Equal(t, []any{403, "forbidden"}, owner.Caller().Call(evaluationRoute, good).Fault())
	assert.Equal(t, []any{404, "not_found"}, owner.Call(evaluationRoute, evaluation(&Client{ID: "none"}, "read", "FUNCTION", "f")).Fault())
	assert.Equal(t, []any{400, "limit_exceeded"}, caller.Call(evaluationsRoute, With(good, Vars{"evaluations": slices.Repeat([]Vars{{}}, 1001)})).Fault())
	assert.Equal(t, []any{413, "limit_exceeded"}, caller.Call(evaluationRoute, strings.Repeat(" ", 1<<20+1)).Fault())
	assert.Equal(t, []any{429, "limit_exceeded"}, caller.Call(evaluationsRoute, With(good, Vars{"evaluations": []Vars{{}, {}}})).Fault())
	assert.Empty(t, owner.Audit(nil))
}
