package e2e

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

// A fragment sends a selection through the generated code, which the short way must equal.
func TestPlainFieldsOfADecisionReadTheSameInAFragment(t *testing.T) {
	t.Parallel()
	server := Start(t)
	server.Admin().AddRules(Rule("ALLOWED", "FILE_ACCESS", `/srv/"é"`, Vars{"description": "a \"quoted\"\n\\ <reason>"}))
	caller := server.User("owner").Caller()
	allowed, denied := File("READ", `/srv/"é"/a`), Shell("make")
	serial := regexp.MustCompile(`"\d+"`)
	for _, operation := range []struct {
		query string
		input any
	}{
		{`query($input: PermissionInput!) {permissionEvaluate(input: $input) {%s}}`, allowed},
		{`mutation($input: PermissionInput!) {permissionCheck(input: $input) {%s}}`, allowed},
		{`mutation($input: [PermissionInput!]!) {permissionCheckBatch(input: $input) {%s}}`, []Vars{allowed, denied}},
		{`mutation($input: [PermissionInput!]!) {permissionCheckBatch(input: $input) {%s}}`, []Vars{}},
	} {
		answer := func(selection string) string {
			return serial.ReplaceAllString(caller.Do(fmt.Sprintf(operation.query, selection), Vars{"input": operation.input}).Raw, "ID")
		}
		for _, selection := range []string{
			"__typename auditId reason decidedBy result", "reason: result result: reason again: result", "result result", "result reason @skip(if: true)",
		} {
			assert.Equal(t, answer("... on Decision {"+selection+"}"), answer(selection))
		}
	}
	assert.JSONEq(t, `{"verdict":"ALLOWED","auditId":null}`,
		caller.Do(`query($input: PermissionInput!) {permissionEvaluate(input: $input) {verdict: result auditId}}`, Vars{"input": allowed}).Raw)
}
