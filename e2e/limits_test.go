package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func TestInputPastALimitIsRefusedAndWritesNothing(t *testing.T) {
	t.Parallel()
	owner := Start(t).User("owner")
	caller := owner.Caller()
	var aliases strings.Builder
	for i := range 1001 {
		fmt.Fprintf(&aliases, "a%d: __typename ", i)
	}
	inType := func(opening, closing string, times int) string {
		return `{__type(name: "Query") {` + strings.Repeat(opening, times) + "name" + strings.Repeat(closing, times) + "}}"
	}
	for name, test := range map[string]struct {
		as     *Client
		query  string
		vars   Vars
		reason string
	}{
		"body":       {caller, CheckOp, Vars{"input": Shell(strings.Repeat("a", 1<<20))}, "1048576 bytes"},
		"tokens":     {caller, "mutation {permissionCheckBatch(input: [" + strings.Repeat("{} ", 8000) + "]) {result}}", nil, "token limit"},
		"selections": {owner, "{" + aliases.String() + "}", nil, "1000 fields"},
		"repeats":    {owner, "{" + strings.Repeat("__typename ", 51) + "}", nil, "in one place"},
		"depth":      {owner, inType("ofType {", "}", 19), nil, "20 fields deep"},
		"complexity": {owner, inType("fields {type {", "}}", 5), nil, "complexity"},
		"page":       {owner, AuditOp, Vars{"first": 101}, "at most 100"},
		"batch":      {caller, BatchOp, Vars{"input": slices.Repeat([]Vars{Shell("pwd")}, 1001)}, "at most 1000"},
		"resource":   {caller, CheckOp, Vars{"input": Shell(strings.Repeat("a", 500_000))}, "resource"},
	} {
		response := test.as.Try(test.query, test.vars)
		assert.Equal(t, "limit_exceeded", response.Code(), name)
		assert.Contains(t, response.Message(), test.reason, name)
	}
	require.Empty(t, owner.Audit(nil))

	require.Len(t, caller.Do(BatchOp, Vars{"input": slices.Repeat([]Vars{Shell("pwd")}, 1000)}).Array(), 1000)
	require.Len(t, owner.Do(AuditOp, Vars{"first": 100}).Get("nodes").Array(), 100)
}

// Some of these pass validation, and fail only when they are converted to a resolver's arguments.
func TestArgumentsOfTheWrongFormAreInvalidInput(t *testing.T) {
	t.Parallel()
	owner := Start(t).User("owner")
	for name, response := range map[string]Response{
		"not a time":          owner.Try(AuditOp, Vars{"filter": Vars{"since": "yesterday"}}),
		"a time as an object": owner.Try(`{auditEntries(filter: {since: {}}) {nodes {id}}}`, nil),
		"a list as an ID":     owner.Try(AuditOp, Vars{"filter": Vars{"userId": []any{1.5}}}),
		"a number as an enum": owner.Try(AuditOp, Vars{"filter": Vars{"result": 1}}),
		"a huge number":       owner.Try(`{auditEntries(first: 99999999999999999999) {nodes {id}}}`, nil),
		"a huge ID":           owner.Try(`{permissionRequest(id: 99999999999999999999) {id}}`, nil),
		"null for a default":  owner.Try(`query($n: Int = 60) {auditCounts(bucketSeconds: $n) {start}}`, Vars{"n": nil}),
	} {
		assert.Equal(t, "invalid_input", response.Code(), "%s: %s", name, response.Raw)
	}
}
