package e2e

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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
		"null", With(good, Vars{"evaluations": Vars{}}), With(good, Vars{"action": Vars{"name": 1}}),
		With(good, Vars{"action": Vars{"Name": "read"}}), With(good, Vars{"subject": nil, "Subject": good["subject"]}),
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

func TestAuthZENBadItemFailsAlone(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	caller := owner.Caller()
	good := evaluation(caller, "execute", "COMMAND_LINE", "pwd")
	send := func(from *Client, semantic string, items ...any) Reply {
		return from.Call(evaluationsRoute, With(good, Vars{"evaluations": items, "options": Vars{"evaluations_semantic": semantic}}))
	}
	for _, row := range []struct {
		item   any
		status int64
	}{
		{nil, 400}, {"text", 400}, {Vars{"resource": Vars{}}, 400}, {Vars{"action": Vars{"name": 1}}, 400},
		{Vars{"resource": Vars{"type": "document", "id": "1"}}, 400}, {Vars{"resource": Vars{"type": "FUNCTION", "id": "\x00"}}, 400},
		{Vars{"subject": Vars{"type": "caller", "id": "none"}}, 404}, {Vars{"subject": Vars{"type": "caller", "id": server.User("other").Caller().ID}}, 403},
	} {
		audited := len(owner.Audit(nil))
		reply := send(owner, "execute_all", Vars{}, row.item, Vars{})
		assert.Equal(t, []string{"true", "false", "true"}, Strings(reply.Get("evaluations.#.decision")), row)
		assert.Equal(t, row.status, reply.Get("evaluations.1.context.error.status").Int(), row)
		assert.NotEmpty(t, reply.Get("evaluations.1.context.error.message").Str)
		assert.Equal(t, []string{"true", "false"}, Strings(send(owner, "deny_on_first_deny", Vars{}, row.item, Vars{}).Get("evaluations.#.decision")), row)
		assert.Equal(t, []string{"false", "true"}, Strings(send(owner, "permit_on_first_permit", row.item, Vars{}, Vars{}).Get("evaluations.#.decision")), row)
		assert.Len(t, owner.Audit(nil), audited+4, "each decision is audited once")
	}
	assert.Equal(t, []any{403, "forbidden"}, send(server.User("reader", "auditor"), "execute_all", Vars{}, nil).Fault())
}

func TestAuthZENWantsExactKeysAndJSON(t *testing.T) {
	t.Parallel()
	caller := Start(t).User("owner").Caller()
	body := `{"subject": {"type": "caller", "id": "` + caller.ID + `"}, "action": {"name": "execute"},
		"resource": {"type": "COMMAND_LINE", "id": "make", "ID": "pwd"}, "Resource": {"id": "pwd"}, "Evaluations": [{}]}`
	good, err := json.Marshal(evaluation(caller, "execute", "COMMAND_LINE", "pwd"))
	require.NoError(t, err)
	for _, route := range []string{evaluationRoute, evaluationsRoute} {
		assert.Equal(t, "false", caller.Call(route, body).Get("decision").Raw)

		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, caller.URL+strings.TrimPrefix(route, "POST "), strings.NewReader(string(good)))
		require.NoError(t, err)
		request.Header = http.Header{"Authorization": {"Bearer " + caller.Token}, "Content-Type": {"text/plain"}}
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		assert.NoError(t, response.Body.Close())
		assert.Equal(t, http.StatusBadRequest, response.StatusCode)
	}
}
