package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func TestFurtherActionsAreShownEverywhereAndMaskedInTheLog(t *testing.T) {
	t.Parallel()
	const address, masked = "https://me:hunter2@b.example/x", "https://me:***@b.example/x"
	h := newHooked(t)
	admin, person := h.server.Admin(), h.As(h.owner)
	asJSON, asText := newReceiver(admin, "STANDARD", "REQUEST_CREATED"), newReceiver(admin, "SLACK", "REQUEST_CREATED")
	id := h.caller.Ask(Shell("make", Vars{"also": []Vars{{"permissionType": "NETWORK_ACCESS", "resource": address}}}))

	assert.Equal(t, address, h.nextAsk().Get("also.0.resource").Str)
	assert.Contains(t, person.Do("approvals", "list"), "  command: make\n  and network: "+address+"\n")
	message, _ := asJSON.next()
	assert.JSONEq(t, `[{"permissionType": "NETWORK_ACCESS", "resource": "`+masked+`"}]`, message.Get("data.also").Raw)
	message, _ = asText.next()
	assert.Contains(t, message.Get("text").Str, "make\nand connect to: "+masked)

	h.owner.Approve(id)
	admin.AddRules(Rule("DENIED", "FUNCTION", "never"))
	h.caller.Check(Shell("pwd", Vars{"also": []Vars{{"permissionType": "FUNCTION", "resource": "never"}, {"permissionType": "NETWORK_ACCESS", "resource": address}}}))
	h.caller.Check(Shell("pwd"))
	for _, filter := range []Vars{{"resourceContains": "B.example"}, {"permissionType": "NETWORK_ACCESS"}} {
		assert.Len(t, h.owner.Audit(filter), 3, filter)
	}
	assert.Empty(t, h.owner.Audit(Vars{"resourceContains": "hunter2"}))
	for _, format := range []string{"text", "jsonl", "csv"} {
		assert.Contains(t, person.Do("audit", "--format", format), masked)
	}
	assert.Equal(t, masked, gjson.Get(person.Do("audit", "--format", "jsonl"), "..2.also.1.resource").Str)

	replay := admin.Do(`query($rules: [AclRuleInput!]!) {policyReplay(input: {rules: $rules}) {changes {after entry {resource}}}}`,
		Vars{"rules": []Vars{Rule("DENIED", "NETWORK_ACCESS", "b.example")}})
	assert.JSONEq(t, `[{"after": "DENIED", "entry": {"resource": "make"}}]`, replay.Get("changes").Raw)
}

func TestHookAsksOnceAboutSeveralAddresses(t *testing.T) {
	t.Parallel()
	h := newHooked(t)
	running := h.Start(hookInput(h.Home, "web_extract", Vars{"urls": []string{"https://a.example/", "https://b.example/"}}), "hook", "hermes")
	ask := h.nextAsk()
	assert.Equal(t, []string{"https://a.example/", "https://b.example/"}, resourcesOf(ask))
	require.Len(t, h.owner.Audit(nil), 1)
	h.owner.Approve(ask.Get("id").Str)
	assert.Equal(t, Output{Stdout: "{}\n"}, running.Finish())
	assert.Equal(t, []string{"APPROVED"}, h.statuses())
}

func resourcesOf(ask gjson.Result) []string {
	return append([]string{ask.Get("resource").Str}, Strings(ask.Get("also.#.resource"))...)
}
