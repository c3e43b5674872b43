package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

var rememberAnHour = Vars{"remember": Vars{"seconds": 3600}}

func TestFileReadIsAllowedByAnACLRule(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner := server.Admin(), server.User("owner")
	rule := admin.AddRules(Rule("ALLOWED", "FILE_ACCESS", "/srv/app"))[0]
	caller := owner.Caller()

	decision := caller.Check(File("READ", "/srv/app/config.json"))
	assert.Equal(t, "ALLOWED ACL", Verdict(decision))
	assert.Equal(t, "null", decision.Get(`trace.#(stage=="CALLBACK").result`).Raw)
	assert.Equal(t, rule, decision.Get(`trace.#(decisive==true).ruleId`).Str)

	entries := admin.Audit(nil)
	require.Len(t, entries, 1)
	assert.Equal(t, decision.Get("auditId").Str, entries[0].Get("id").Str)
	assert.Equal(t, []string{caller.ID, "owner", "/srv/app/config.json", "READ", "ALLOWED", "ACL", "/srv/app"},
		Strings(entries[0].Get("[callerId,userId,resource,access,result,decidedBy,rule.resourcePrefix]")))
	assert.Nil(t, owner.Audit(nil)[0].Get("rule").Value(), "only admins and auditors see rules")
}

func TestCuratorsCommandWaitsForAPersonAndIsApproved(t *testing.T) {
	t.Parallel()
	owner := Start(t).User("owner")
	curator, inbox := owner.Curator(), owner.Subscribe(UpdatesOp, nil)
	waited := make(chan Response, 1)
	go func() {
		response, _ := curator.Send(CheckOp, Vars{"input": Shell("make deploy"), "wait": 80})
		waited <- response
	}()

	asked := inbox.Next()
	assert.Equal(t, []string{"PENDING", "make deploy", curator.ID}, Strings(asked.Get("[status,resource,caller.id]")))
	owner.Approve(asked.Get("id").Str, Vars{"comment": "go ahead"})
	assert.Equal(t, "APPROVED", inbox.Next().Get("status").Str)

	decision := (<-waited).Field()
	assert.Equal(t, "ALLOWED USER", Verdict(decision))
	assert.Contains(t, decision.Get("reason").Str, "go ahead")
	entries := owner.Audit(nil)
	require.Len(t, entries, 2)
	assert.Equal(t, []string{decision.Get("auditId").Str, "ALLOWED", "owner"}, Strings(entries[0].Get("[id,result,answeredByUserId]")))
	assert.Equal(t, "ASK_USER USER", Verdict(entries[1]))
	assert.Equal(t, "ASK_USER USER", Verdict(curator.Evaluate(Shell("make deploy"))), "an answer holds for its request alone")
}

func TestRememberedDenyAnswersWithNoLaterStage(t *testing.T) {
	t.Parallel()
	owner := Start(t).User("owner")
	curator := owner.Curator()
	owner.Deny(curator.Ask(File("READ", `C:\Windows`)), rememberAnHour)

	decision := curator.Check(File("READ", `c:/windows`))
	assert.Equal(t, "DENIED REMEMBERED", Verdict(decision))
	stages := Strings(decision.Get("trace.#.stage"))
	assert.Equal(t, "REMEMBERED", stages[len(stages)-1])
	assert.NotContains(t, stages, "CALLBACK")
}

func TestEnforcedRuleOutranksAnswers(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner := server.Admin(), server.User("owner")
	curator := owner.Curator()
	owner.Approve(curator.Ask(Shell("make deploy")), rememberAnHour)
	owner.Approve(curator.Ask(Shell("make clean")), rememberAnHour)
	late := curator.Ask(Shell("make deploy prod"))
	admin.AddRules(Rule("DENIED", "COMMAND_LINE", "make deploy"), Rule("DENIED", "COMMAND_LINE", "make clean", Vars{"enforced": false}))

	assert.Equal(t, "DENIED ENFORCED_RULE", Verdict(curator.Check(Shell("make deploy"))))
	assert.Equal(t, "ALLOWED REMEMBERED", Verdict(curator.Check(Shell("make clean"))))
	for range 2 {
		overruled := owner.Approve(late, rememberAnHour)
		assert.Equal(t, "DENIED", overruled.Get("status").Str)
		assert.Equal(t, "DENIED ENFORCED_RULE", Verdict(overruled.Get("decision")))
	}
	assert.Len(t, owner.Do(`{rememberedAnswers {nodes {id}}}`, nil).Get("nodes").Array(), 2, "an overruled approval is not remembered")
}

func TestRulesScopeOrderAndExpiry(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin := server.Admin()
	mine, sibling, other := server.User("owner").Caller(), server.User("owner").Caller(), server.User("stranger").Caller()
	ids := admin.AddRules(
		Rule("DENIED", "COMMAND_LINE", "make", Vars{"callerId": sibling.ID}),
		Rule("ALLOWED", "COMMAND_LINE", "make", Vars{"userId": "owner", "expiresAt": time.Now().Add(time.Hour)}),
		Rule("ASK_USER", "COMMAND_LINE", "make"),
	)
	verdicts := func() []string {
		return []string{Verdict(mine.Check(Shell("make"))), Verdict(sibling.Check(Shell("make"))), Verdict(other.Check(Shell("make")))}
	}
	assert.Equal(t, []string{"ALLOWED ACL", "DENIED ENFORCED_RULE", "ASK_USER USER"}, verdicts())

	const move = `mutation($id: ID!, $before: ID) {aclRuleMove(id: $id, beforeId: $before) {warnings}}`
	assert.Len(t, admin.Do(move, Vars{"id": ids[0]}).Get("warnings").Array(), 1, "last, it is hidden")
	assert.Equal(t, []string{"ALLOWED ACL", "ALLOWED ACL", "ASK_USER USER"}, verdicts())
	warnings := Strings(admin.Do(move, Vars{"id": ids[0], "before": ids[2]}).Get("warnings"))
	require.Len(t, warnings, 1, "it is no longer hidden")
	assert.Contains(t, warnings[0], "overrides the enforced DENIED rule")
	assert.Equal(t, []string{ids[1], ids[0], ids[2]}, Strings(admin.Do(`{aclRules {nodes {id}}}`, nil).Get("nodes.#.id")))

	admin.Do(`mutation($id: ID!, $input: AclRuleInput!) {aclRuleUpdate(id: $id, input: $input) {warnings}}`,
		Vars{"id": ids[1], "input": Rule("ALLOWED", "COMMAND_LINE", "make", Vars{"expiresAt": time.Now().Add(time.Hour)})})
	server.SQL(`UPDATE acl_rules SET expires_at = now() - interval '1 second' WHERE id = $1`, ids[1])
	admin.Do(`mutation($id: ID!) {aclRuleDelete(id: $id) {id}}`, Vars{"id": ids[2]})
	assert.Equal(t, []string{"DENIED DEFAULT_DENY", "DENIED ENFORCED_RULE", "DENIED DEFAULT_DENY"}, verdicts())
}

func TestRulesShowHitsAndWarnings(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, caller := server.Admin(), server.User("owner").Caller()
	created := admin.Do(RulesOp, Vars{"input": []Vars{
		Rule("ALLOWED", "COMMAND_LINE", "git"), Rule("ALLOWED", "COMMAND_LINE", "make"), Rule("DENIED", "COMMAND_LINE", "make clean", Vars{"userId": "owner"}),
	}})
	require.Len(t, created.Get("warnings").Array(), 1)
	assert.Contains(t, created.Get("warnings.0").Str, "make clean")

	caller.Check(Shell("git log && make"))
	caller.Check(Shell("git diff"))
	caller.Evaluate(Shell("git diff"))
	rules := admin.Do(`{aclRules {nodes {hits lastHitAt warning}}}`, nil).Get("nodes")
	assert.Equal(t, []string{"2", "1", "0"}, Strings(rules.Get("#.hits")))
	assert.NotEmpty(t, rules.Get("0.lastHitAt").Str)
	assert.Nil(t, rules.Get("2.lastHitAt").Value())
	assert.Equal(t, []string{"", "", created.Get("warnings.0").Str}, Strings(rules.Get("#.warning")))
}

func TestDefaultCallbackCanBeEditedAndReset(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, caller := server.Admin(), server.User("owner").Caller()
	const set = `mutation($document: String!) {defaultCallbackSet(document: $document) {edited}}`
	assert.Equal(t, "ALLOWED CALLBACK", Verdict(caller.Check(Network("https://github.com/"))))
	assert.Equal(t, "DENIED DEFAULT_DENY", Verdict(admin.Caller(Vars{"useDefaultCallback": false}).Check(Network("https://github.com/"))))

	misspelt := admin.Try(set, Vars{"document": "allowedHosts: []\ndeniedHots: [github.com]\n"})
	assert.Equal(t, "invalid_input", misspelt.Code())
	assert.Contains(t, misspelt.Message(), "line 2: field deniedHots is unknown")

	assert.True(t, admin.Do(set, Vars{"document": "\ufeffdeniedHosts: [github.com]\r\n"}).Get("edited").Bool())
	assert.Equal(t, "DENIED CALLBACK", Verdict(caller.Check(Network("https://github.com/"))))
	shipped := admin.Do(`mutation {defaultCallbackReset {document}}`, nil).Get("document").Str
	assert.Equal(t, "ALLOWED CALLBACK", Verdict(caller.Check(Network("https://github.com/"))))
	admin.Do(set, Vars{"document": shipped})
}

func TestEvaluateAsksNobodyAndWritesNothing(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, curator := server.Admin(), server.User("owner").Curator()
	decision := admin.Evaluate(Shell("make deploy", Vars{"callerId": curator.ID}))
	assert.Equal(t, "ASK_USER USER", Verdict(decision))
	assert.Nil(t, decision.Get("auditId").Value())
	assert.Nil(t, decision.Get("request").Value())
	assert.Empty(t, admin.Audit(nil))
	assert.Empty(t, admin.Do(`{permissionRequests {nodes {id}}}`, nil).Get("nodes").Array())
}

func TestBatchAnswersInOrderOrNotAtAll(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, curator := server.Admin(), server.User("owner").Curator()
	admin.AddRules(Rule("DENIED", "COMMAND_LINE", "make clean"))

	refused := curator.Try(BatchOp, Vars{"input": []Vars{Shell("make"), Shell("pwd"), Shell("a\x00b")}})
	assert.Equal(t, "invalid_input", refused.Code())
	assert.Contains(t, refused.Message(), "input[2]")
	assert.Empty(t, admin.Audit(nil))

	decisions := curator.Do(BatchOp, Vars{"input": []Vars{Shell("make"), Shell("pwd"), Shell("make clean")}})
	assert.Equal(t, []string{"ASK_USER", "ALLOWED", "DENIED"}, Strings(decisions.Get("#.result")))
	assert.Len(t, admin.Audit(nil), 3)
	assert.Equal(t, "[]", curator.Do(BatchOp, Vars{"input": []Vars{}}).Raw)
}
