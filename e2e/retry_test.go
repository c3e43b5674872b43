package e2e

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func TestACreationRepeatedUnderItsKeyMakesOneThing(t *testing.T) {
	t.Parallel()
	server := New(t)
	server.WithModel()
	admin := server.Start().Admin()
	admin.Do(`{agentProfiles {profileId}}`, nil)
	for _, kind := range []struct{ name, mutation, id, table string }{
		{"rule", `aclRulesCreate(input: [{permissionType: FUNCTION, resourcePrefix: $text, result: ALLOWED}], idempotencyKey: $key) {rules {id}}`, "rules.0.id", "acl_rules"},
		{"callback", `callbackCreate(input: {name: $text, condition: "false", result: DENIED}, idempotencyKey: $key) {id}`, "id", "callbacks"},
		{"project", `projectCreate(name: $text, idempotencyKey: $key) {id}`, "id", "projects"},
		{"profile", `profileCreate(input: {displayName: $text}, idempotencyKey: $key) {profileId}`, "profileId", "profiles"},
		{"caller", `callerCreate(input: {name: $text}, idempotencyKey: $key) {caller {id}}`, "caller.id", "callers"},
		{"run", `runStart(input: {agentId: "chat", prompt: $text}, idempotencyKey: $key) {id}`, "id", "runs"},
		{"webhook", `webhookCreate(input: {name: $text, url: "https://hooks.invalid/", events: [REQUEST_CREATED]}, idempotencyKey: $key) {webhook {id}}`, "webhook.id", "webhooks"},
	} {
		op := `mutation($text: String!, $key: String) {` + kind.mutation + `}`
		rows := func() (count int) {
			require.NoError(t, server.Postgres().QueryRow(t.Context(), "SELECT count(*) FROM "+kind.table).Scan(&count))
			return count
		}
		before, keyed := rows(), Vars{"text": "first", "key": kind.name}
		var racers sync.WaitGroup
		answers := make([]Response, 4)
		for i := range answers {
			racers.Go(func() { answers[i], _ = admin.Send(op, keyed) })
		}
		racers.Wait()
		id := admin.Do(op, keyed).Get(kind.id).Str
		for _, answer := range answers {
			assert.Equal(t, id, answer.Field().Get(kind.id).Str, "%s: %s", kind.name, answer.Message())
		}
		assert.Equal(t, "conflict", admin.Try(op, Vars{"text": "second", "key": kind.name}).Code(), kind.name)
		assert.Equal(t, before+1, rows(), kind.name)
		assert.NotEqual(t, id, server.User("other", "admin").Do(op, With(keyed, Vars{"text": "other"})).Get(kind.id).Str, "%s: a key is its user's own", kind.name)
	}
}

func TestARepeatGetsAWorkingTokenAndNeedsTheSameRight(t *testing.T) {
	t.Parallel()
	server := Start(t)
	const callerOp = `mutation {callerCreate(input: {name: "agent"}, idempotencyKey: "caller") {token}}`
	lost, again := server.User("owner").Do(callerOp, nil), server.User("owner").Do(callerOp, nil)
	assert.Equal(t, "DENIED DEFAULT_DENY", Verdict(server.Bearer(again.Get("token").Str).Check(Shell("make"))))
	assert.Equal(t, "unauthenticated", server.Bearer(lost.Get("token").Str).Try(CheckOp, Vars{"input": Shell("make")}).Code())

	const rulesOp = `mutation($rules: [AclRuleInput!]!) {aclRulesCreate(input: $rules, idempotencyKey: "rules") {rules {id resourcePrefix}}}`
	refused := Vars{"rules": []Vars{Rule("ALLOWED", "FUNCTION", "a"), Rule("ALLOWED", "FUNCTION", "b\u200b")}}
	assert.Equal(t, "invalid_input", server.Admin().Try(rulesOp, refused).Code(), "a failure stores no key")
	rules := Vars{"rules": []Vars{Rule("ALLOWED", "FUNCTION", "a"), Rule("ALLOWED", "FUNCTION", "b")}}
	first := server.Admin().Do(rulesOp, rules)
	assert.JSONEq(t, first.Raw, server.Admin().Do(rulesOp, rules).Raw)
	assert.Equal(t, "forbidden", server.User("admin").Try(rulesOp, rules).Code())
}

func TestAnAnswerForNextTimeReplacesItsGiversEarlierOne(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	curator := owner.Curator()
	expired := func() string {
		id := curator.Check(Shell("make deploy", Vars{"timeoutSeconds": 1})).Get("request.id").Str
		require.Equal(t, "EXPIRED", owner.Do(RequestOp, Vars{"id": id, "wait": 30}).Get("status").Str)
		return id
	}
	id, twin := expired(), expired()
	const lateOp = `mutation($input: RequestRememberInput!) {permissionRequestRemember(input: $input) {id}}`
	late := func(id, result string, more ...Vars) Vars {
		return Vars{"input": Vars{"id": id, "result": result, "remember": With(Vars{"seconds": 600}, more...)}}
	}
	wide := Vars{"scope": "USER", "prefixes": []Vars{{"permissionType": "COMMAND_LINE", "prefix": "make"}}}

	owner.Do(lateOp, late(id, "DENIED", wide))
	owner.Do(lateOp, late(id, "ALLOWED"))
	assert.Equal(t, "ALLOWED REMEMBERED", Verdict(curator.Check(Shell("make deploy"))))
	owner.Do(lateOp, late(id, "DENIED"))
	owner.Do(lateOp, late(twin, "ALLOWED"))
	assert.Equal(t, "ALLOWED REMEMBERED", Verdict(curator.Check(Shell("make deploy"))))
	assert.Len(t, owner.Do(`{rememberedAnswers {nodes {id}}}`, nil).Get("nodes").Array(), 1)

	server.Admin().Do(lateOp, late(id, "DENIED"))
	assert.Equal(t, "conflict", owner.Try(lateOp, late(id, "ALLOWED")).Code())
	assert.Equal(t, "DENIED REMEMBERED", Verdict(curator.Check(Shell("make deploy"))))
}
