package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func aliased(count int, field string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "a%d: %s ", i, field)
	}
	return text.String()
}

func TestAnOperationsWorkIsBoundedBeforeAnyOfItIsDone(t *testing.T) {
	t.Parallel()
	admin := Start(t).Admin()
	caller := admin.Caller()
	one := func(kind, fields string) string { return kind + "($input: PermissionInput!) {" + fields + "}" }
	many := func(fields string) string { return "mutation($input: [PermissionInput!]!) {" + fields + "}" }
	const batch, check, evaluate = "permissionCheckBatch(input: $input) {result}", "permissionCheck(input: $input)", "permissionEvaluate(input: $input)"
	short := func(count int) Vars { return Vars{"input": slices.Repeat([]Vars{Shell("pwd")}, count)} }
	line := strings.Repeat("echo "+strings.Repeat("a", 300)+";", 400)
	long := Vars{"input": Shell(line)}
	several := Shell("pwd", Vars{"also": slices.Repeat([]Vars{Shell("pwd")}, 500)})

	for name, test := range map[string]struct {
		query  string
		vars   Vars
		reason string
	}{
		"batches":               {many(aliased(400, batch)), short(1000), "at most 1000 checks"},
		"batches in fragments":  {many("...F ... on Mutation {b: "+batch+"}") + " fragment F on Mutation {a: " + batch + "}", short(501), "at most 1000 checks"},
		"a batch and a check":   {many(batch + ` permissionCheck(input: {permissionType: FUNCTION, resource: "f"}) {result}`), short(1000), "at most 1000 checks"},
		"further actions":       {one("mutation", aliased(2, check+" {result}")), Vars{"input": several}, "at most 1000 checks"},
		"batches of several":    {many(aliased(2, batch)), Vars{"input": []Vars{several}}, "at most 1000 checks"},
		"long checks":           {one("mutation", aliased(40, check+" {result}")), long, "each use of a variable"},
		"long evaluations":      {one("query", aliased(300, evaluate+" {trace {part}}")), long, "each use of a variable"},
		"one variable as items": {one("mutation", "permissionCheckBatch(input: ["+strings.Repeat("$input ", 40)+"]) {result}"), long, "at most 4194304"},
		"traces":                {one("mutation", check+" {"+aliased(300, "trace {part}")+"}"), long, "Decision.trace more than 20"},
		"nested copies":         {one("mutation", check+" {"+aliased(5, "trace {...F}")+"}") + " fragment F on TraceStep {" + aliased(5, "part") + "}", long, "TraceStep.part more than 20"},
		"a long alias":          {many("permissionCheckBatch(input: $input) {" + strings.Repeat("a", 256) + ": result}"), short(1000), "more than 255 bytes"},
		"replays":               {"{" + aliased(4, "policyReplay(input: {rules: []}) {examined}") + "}", nil, "at most 3 of policyReplay"},
		"pages":                 {"{" + aliased(21, "permissionRequests {nodes {id}}") + "}", nil, "at most 20 pages"},
	} {
		response := caller.Try(test.query, test.vars)
		assert.Equal(t, "limit_exceeded", response.Code(), name)
		assert.Contains(t, response.Message(), test.reason, name)
		assert.Equal(t, "limit_exceeded", caller.Subscribe(test.query, test.vars).End(), "%s, on a socket", name)
	}
	defaults := With(evaluation(caller, "execute", "COMMAND_LINE", line), Vars{"evaluations": slices.Repeat([]Vars{{}}, 1000)})
	assert.Equal(t, []any{400, "limit_exceeded"}, caller.Call("POST /access/v1/evaluations", defaults).Fault())
	require.Empty(t, admin.Audit(nil))

	assert.Len(t, caller.Do(many(aliased(2, batch)), short(500)).Array(), 500)
	assert.NotEmpty(t, caller.Do(one("query", evaluate+" {"+aliased(2, "trace {stage part result reason ruleId decisive}")+"}"), long).Get("a1").Array())
	admin.Do("{"+aliased(3, "policyReplay(input: {rules: []}) {examined}")+"}", nil)
}

func TestAResponseIsBoundedByWhatItsDataHolds(t *testing.T) {
	t.Parallel()
	owner := Start(t).User("owner")
	curator := owner.Curator()
	diffs := map[string]string{}
	for i := range 20 {
		diff := strings.Repeat(fmt.Sprintf("+%078d\n", i), 3000)
		diffs[curator.Ask(Shell("deploy", Vars{"diff": diff, "timeoutSeconds": 600}))] = diff
	}
	page := func(copies int) string { return "{permissionRequests {nodes {id " + aliased(copies, "diff") + "}}}" }
	for query, reason := range map[string]string{
		page(100): "PermissionRequest.diff more than 20",
		page(10):  "larger than 33554432 bytes",
		"{" + aliased(10, "permissionRequests {nodes {diff}}") + "}": "larger than 33554432 bytes",
	} {
		response := owner.Try(query, nil)
		assert.Equal(t, "limit_exceeded", response.Code())
		assert.Contains(t, response.Message(), reason)
		assert.Less(t, len(response.Raw), 1000)
		assert.Equal(t, "limit_exceeded", owner.Subscribe(query, nil).End())
	}
	assert.Equal(t, "limit_exceeded", owner.Subscribe("subscription {permissionRequestUpdated {"+aliased(5, "diff")+"}}", nil).End())

	for range 3 { // More than the server sends at once.
		nodes := owner.Do(page(5), nil).Get("nodes").Array()
		require.Len(t, nodes, len(diffs))
		for _, node := range nodes {
			require.True(t, diffs[node.Get("id").Str] == node.Get("a4").Str) //nolint:testifylint // Equal would print both.
		}
	}
}

// Each diff takes 900 KB as JSON, so that all the events together are past the limit of one.
func TestEachEventOfASubscriptionIsMeasuredAlone(t *testing.T) {
	t.Parallel()
	owner := Start(t).User("owner")
	curator, diff := owner.Curator(), strings.Repeat("\x01", 150_000)
	var ids []string
	for range 12 {
		ids = append(ids, curator.Ask(Shell("deploy", Vars{"diff": diff, "timeoutSeconds": 600})))
	}
	updates := owner.Subscribe("subscription {permissionRequestUpdated {id "+aliased(4, "diff")+"}}", nil)
	for _, id := range ids {
		event := updates.Next()
		require.Equal(t, id, event.Get("id").Str)
		require.Len(t, event.Get("a3").Str, len(diff))
	}
}

func TestADiffIsReadOnlyForWhoAsksAndThenOnce(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	curator := owner.Curator()
	read, unread := curator.Ask(Shell("deploy", Vars{"diff": "+one"})), curator.Ask(Shell("deploy", Vars{"diff": "+two"}))
	require.Equal(t, "+one", owner.Do(`query($id: ID!) {permissionRequest(id: $id) {diff}}`, Vars{"id": read}).Get("diff").Str)

	// With the column gone, whatever selects it fails, and SELECT * finds no diff.
	server.SQL("ALTER TABLE permission_requests RENAME diff TO elsewhere")
	updates := owner.Subscribe(UpdatesOp, nil)
	assert.Equal(t, []string{read, unread}, []string{updates.Next().Get("id").Str, updates.Next().Get("id").Str})
	withDiffs := owner.Subscribe(`subscription {permissionRequestUpdated {diff}}`, nil)
	assert.Equal(t, "+one", withDiffs.Next().Get("diff").Str, "the shared copy")
	assert.Equal(t, "internal", withDiffs.End(), "nobody had read the second")
}

func TestAShortLineCannotStoreAHugeExplanation(t *testing.T) {
	t.Parallel()
	owner := Start(t).User("owner")
	curator := owner.Curator()
	const op = `query($id: ID!) {permissionRequest(id: $id) {warning parts {text result} decision {trace {part reason result decisive}}}}`
	read := func(line string) gjson.Result {
		id := curator.Ask(Shell(line, Vars{"cwd": strings.Repeat("/folder", 130)}))
		owner.Deny(id)
		return owner.Do(op, Vars{"id": id})
	}
	huge := read("pwd; cp x .git/{1..2000}")
	assert.Less(t, len(huge.Raw), 200_000)
	assert.Contains(t, huge.Get("warning").Str, "too many parts")
	assert.Equal(t, "ASK_USER", huge.Get("parts.0.result").Str, "what asks is kept first")

	small := read("pwd; cp x .git/{1..2}")
	assert.Empty(t, small.Get("warning").Str)
	assert.Equal(t, "pwd", small.Get("parts.0.text").Str)
	assert.Contains(t, small.Get("parts").Raw, "/.git/2")
}
