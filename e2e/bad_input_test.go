package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func TestBadInputGetsItsCodeAndChangesNothing(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin := server.Admin()
	mine := Vars{"callerId": admin.Curator().ID}
	check := func(more Vars) Vars { return Vars{"input": Shell("make", mine, more)} }
	rule := func(permissionType, prefix string, more ...Vars) Vars {
		return Vars{"input": []Vars{Rule("ALLOWED", "FUNCTION", "fine"), Rule("ALLOWED", permissionType, prefix, more...)}}
	}
	type attempt struct {
		op   string
		vars Vars
	}
	for code, attempts := range map[string][]attempt{
		"invalid_input": {
			{CheckOp, check(Vars{"resource": ""})},
			{CheckOp, check(Vars{"resource": "a\x00b"})},
			{CheckOp, check(Vars{"resource": "file:/etc"})},
			{CheckOp, check(Vars{"cwd": "/a\x00"})},
			{CheckOp, check(Vars{"idempotencyKey": "\x00"})},
			{CheckOp, check(Vars{"tool": "no action"})},
			{CheckOp, check(Vars{"timeoutSeconds": 0})},
			{CheckOp, check(Vars{"timeoutSeconds": 86401})},
			{CheckOp, check(Vars{"timeoutSeconds": 1.5})},
			{CheckOp, check(Vars{"permissionType": "command_line"})},
			{CheckOp, With(check(nil), Vars{"wait": -1})},
			{RulesOp, rule("COMMAND_LINE", "")},
			{RulesOp, rule("COMMAND_LINE", `git "open`)},
			{RulesOp, rule("NETWORK_ACCESS", "10.0.0.0/99")},
			{RulesOp, rule("FILE_ACCESS", "relative/path")},
			{RulesOp, rule("FILE_ACCESS", "/a\x00")},
			{RulesOp, rule("FILE_ACCESS", "/srv", Vars{"access": "read"})},
			{RulesOp, rule("FILE_ACCESS", "/srv", Vars{"expiresAt": "tomorrow"})},
			{RulesOp, rule("FILE_ACCESS", "/srv", Vars{"expiresAt": "2001-01-01T00:00:00Z"})},
			{RulesOp, rule("FILE_ACCESS", "/srv", Vars{"userId": ""})},
			{RulesOp, rule("FILE_ACCESS", "/srv", Vars{"callerId": ""})},
			{CallerOp, Vars{"input": Vars{"name": " "}}},
			{RequestOp, Vars{"id": "\x00"}},
			{AuditOp, Vars{"after": "not a cursor"}},
			{AuditOp, Vars{"first": -1}},
			{AuditOp, Vars{"filter": Vars{"resourceContains": "\x00"}}},
		},
		"not_found": {
			{CheckOp, check(Vars{"callerId": "none"})},
			{CheckOp, check(Vars{"projectId": "none"})},
			{RulesOp, rule("FILE_ACCESS", "/srv", Vars{"callerId": "none"})},
			{CallerOp, Vars{"input": Vars{"name": "agent", "projectId": "none"}}},
			{ApproveOp, Vars{"input": Vars{"id": "../none"}}},
			{userUpdateOp, Vars{"input": Vars{"userId": "none", "disabled": true}}},
			{`mutation {aclRuleDelete(id: "none") {id}}`, nil},
			{`mutation {rememberedAnswerForget(id: 7) {id}}`, nil},
		},
		"limit_exceeded": {
			{CheckOp, check(Vars{"resource": strings.Repeat("a", 500_000)})},
			{CheckOp, check(Vars{"resource": strings.Repeat("echo $(", 2000) + strings.Repeat(")", 2000)})},
			{BatchOp, Vars{"input": slices.Repeat([]Vars{Shell("pwd", mine)}, 1001)}},
			{RulesOp, Vars{"input": slices.Repeat([]Vars{Rule("ALLOWED", "FUNCTION", "f")}, 1001)}},
			{AuditOp, Vars{"first": 101}},
		},
	} {
		for i, attempt := range attempts {
			response := admin.Try(attempt.op, attempt.vars)
			assert.Equal(t, code, response.Code(), "attempt %d: %s", i, response.Message())
		}
	}
	assert.Empty(t, admin.Audit(nil))
	assert.Equal(t, []string{"caller.create"}, Strings(admin.Do(`{adminEvents {nodes {action}}}`, nil).Get("nodes.#.action")))
	assert.Len(t, admin.Do(BatchOp, Vars{"input": slices.Repeat([]Vars{Shell("pwd", mine)}, 1000)}).Array(), 1000)
}
