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
}

func TestAPlainCheckAsksAndFailsAsOneWithAFragmentDoes(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	curator := owner.Curator()
	const (
		single = `mutation($input: PermissionInput!) {mine: permissionCheck(input: $input) {%s}}`
		batch  = `mutation($input: [PermissionInput!]!) {permissionCheckBatch(input: $input) {%s}}`
	)
	short, generated := "result decidedBy reason", "... on Decision {result decidedBy reason}"

	for _, input := range []any{
		Shell("make"), Shell(""), Shell("make", Vars{"cwd": nil}), Shell("make", Vars{"timeoutSeconds": -1}), Shell("make\x00"),
		Shell("make", Vars{"callerId": ""}), Shell("make", Vars{"callerId": "other"}), Shell("make", Vars{"projectId": "none"}),
		Shell("make", Vars{"access": "read"}), Shell("make", Vars{"unknown": "field"}), Shell("make", Vars{"conversationId": 7}),
		Shell("make", Vars{"also": []Vars{Shell("")}}), Shell("make", Vars{"machine": Vars{"home": "relative"}}),
		nil, []any{}, []any{nil}, []Vars{Shell("make"), Shell("make", Vars{"callerId": "other"})},
	} {
		for _, query := range []string{single, batch} {
			for _, client := range []*Client{curator, owner, server.User("reader", "auditor")} {
				answer := func(selection string) string {
					return client.Try(fmt.Sprintf(query, selection), Vars{"input": input}).Raw
				}
				assert.JSONEq(t, answer(generated), answer(short), "%s with %v", query, input)
			}
		}
	}
}
