package condition_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/internal/policyfile/condition"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

func decideCall(t *testing.T, expression, arguments string) policy.Decision {
	r := request(policy.Function, "mcp.notes.edit")
	r.Arguments = arguments
	require.NoError(t, condition.Check(spec(expression, policy.Allowed)), expression)
	return decide(t, r, spec(expression, policy.Allowed))
}

func TestAConditionSeesTheArguments(t *testing.T) {
	for expression, arguments := range map[string]string{
		`request.arguments == {} && !has(request.arguments.id) && !("id" in request.arguments)`:        ``,
		`request.arguments.page.tags.exists(tag, tag == "a") && request.arguments["x-y"] == null`:      `{"page":{"tags":["b","a"]},"x-y":null}`,
		`request.arguments.page == {"n": [1, 2]} && 1 in request.arguments.page.n`:                     `{"page":{"n":[1,2.0]}}`,
		`request.arguments.a > 100 && request.arguments.b == 1000 && request.arguments.b < 1000.5`:     `{"a":100.5,"b":1e3}`,
		`request.arguments.id == 9007199254740993 && request.arguments.id != 9007199254740992`:         `{"id":9007199254740993}`,
		`request.arguments.ids[0] == 9007199254740993 && !(9007199254740992 in request.arguments.ids)`: `{"ids":[9007199254740993.0]}`,
		`request.arguments.id == 18446744073709551615u && request.arguments.id > 0`:                    `{"id":18446744073709551615}`,
		`request.arguments.text.lowerAscii().startsWith("draft") && request.arguments.ok == true`:      `{"text":"Draft 2","ok":true,"unread":1e999}`,
	} {
		d := decideCall(t, expression, arguments)
		assert.Equal(t, policy.Allowed, d.Result, "%s: %s", expression, d.Reason)
	}
}

func TestAConditionThatCannotReadTheArgumentsDeniesAndQuotesNone(t *testing.T) {
	const arguments = `{"password":"hunter2(","huge":18446744073709551617,"vast":1e999999999,"list":[1e30]}`
	for expression, want := range map[string]string{
		`request.arguments.id == 1`:                     "no such key: id; test for it first, with has()",
		`request.arguments.huge != 1`:                   "too large",
		`request.arguments.vast > 1`:                    "too large",
		`request.arguments.list.all(n, n != 1)`:         "too large",
		`request.arguments.password > 1`:                "no such overload",
		`{"a": true}[request.arguments.password]`:       "no such key",
		`timestamp(request.arguments.password) < now`:   "",
		`"a".matches(request.arguments.password)`:       "",
		`now.getHours(request.arguments.password) == 1`: "",
		`int(request.arguments.password) == 1`:          "",
	} {
		d := decideCall(t, expression, arguments)
		assert.Equal(t, policy.Denied, d.Result, expression)
		assert.Contains(t, d.Reason, "a callback failed", expression)
		assert.Contains(t, d.Reason, want, expression)
		assert.NotContains(t, d.Reason, "hunter2", expression)
	}
}

func TestAConditionOnAnArgumentLeavesOtherTypesAlone(t *testing.T) {
	for expression, want := range map[string]policy.Result{
		`request.arguments.amount > 100`:                               policy.Allowed,
		`request.arguments["dry-run"] != true`:                         policy.Allowed,
		`request.arguments.page.id == 7`:                               policy.Allowed,
		`request.arguments.force == true || resource.program == "pwd"`: policy.Denied,
		`{"a": true}[resource.host] && !has(request.arguments.force)`:  policy.Denied,
	} {
		specs := []models.CallbackSpec{spec(expression, policy.Denied), spec("true", policy.Allowed)}
		assert.Equal(t, want, decide(t, request(policy.CommandLine, "pwd"), specs...).Result, expression)
		assert.Equal(t, policy.Denied, decide(t, request(policy.Function, "f"), specs...).Result, expression)
	}
}

func TestABareArgumentIsNoCondition(t *testing.T) {
	assert.ErrorContains(t, condition.Check(spec("request.arguments.force", policy.Denied)), "compare it, as with == true")
}
