package policy_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/policy"
)

func call(arguments string) policy.Request {
	r := request(curator, "fn mcp.notes.edit")
	r.Arguments = arguments
	return r
}

func TestArgumentsThatProgramsCouldReadDifferentlyAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		``: "a JSON object", `[]`: "a JSON object", `null`: "a JSON object", `"{}"`: "a JSON object", "\ufeff{}": "a JSON object",
		`{} {}`: "nothing after it", `{}}`: "nothing after it", `{}x`: "nothing after it",
		`{`: "not valid JSON", `{"a":1,}`: "not valid JSON", `{"a" 1}`: "not valid JSON", `{"a":[1}`: "not valid JSON", `{"a":}`: "not valid JSON",
		`{"a":[1 2]}`: "not valid JSON", `{"a":NaN}`: "not valid JSON", `{1:2}`: "not valid JSON", `{"a":"\x"}`: "not valid JSON",
		`{"id":1,"id":1}`:             `duplicate key "id"`,
		`{"id":1,"\u0069d":2}`:        `duplicate key "id"`,
		`{"a":[{"b":{"c":1,"c":2}}]}`: `duplicate key "c"`,
		`{"id":1,"ID":2}`:             `"id" and "ID"`,
		`{"kind":1,"\u212aind":2}`:    "duplicate",
		`{"a":"b\u0000c"}`:            "NUL", "{\"a\":\"\x00\"}": "NUL", "{\"a\":\"\xff\"}": "UTF-8",
		`{"a":"\ud800"}`: "surrogate", `{"\udc00\ud800":1}`: "surrogate", `{"a":"\ud800\u0041"}`: "surrogate",
		`{"a":` + strings.Repeat("[", 64) + strings.Repeat("]", 64) + `}`: "nested",
	} {
		require.ErrorContains(t, policy.CheckArguments(text), want, text)
		if text != "" {
			d, err := policy.Chain{Rules: rules(t, "allow fn *")}.Decide(call(text))
			require.ErrorContains(t, err, want, text)
			assert.Equal(t, policy.Denied, d.Result)
		}
	}
	for _, text := range []string{" {}\r\n", `{"a":{"a":1},"b":[{"a":1},{"a":2}]}`, `{"":"\ud83d\ude00 \\u0000 \\ud800 \ufffd"}`, `{"n":1e999}`} {
		require.NoError(t, policy.CheckArguments(text), text)
	}
	require.ErrorIs(t, policy.CheckArguments(`{"a":"`+strings.Repeat("x", policy.MaxArguments)+`"}`), policy.ErrTooLarge)
	require.ErrorIs(t, policy.CheckArguments(`{"a":[`+strings.Repeat("0,", 50_000)+`0]}`), policy.ErrTooLarge)

	r := call("")
	r.Also = []policy.Action{{Type: policy.CommandLine, Resource: "ls", Arguments: "{}"}}
	_, err := policy.Chain{}.Decide(r)
	require.ErrorContains(t, err, "also[0]: only a FUNCTION has arguments")
}

func FuzzAdmittedArgumentsAreJSON(f *testing.F) {
	f.Add(`{"a":[1.50,{"b":"\ud83d\ude00\\"}],"c":null}`)
	f.Fuzz(func(t *testing.T, text string) {
		if policy.CheckArguments(text) != nil {
			return
		}
		var members map[string]json.RawMessage
		require.NoError(t, json.Unmarshal([]byte(text), &members))
		sorted, err := json.Marshal(members)
		require.NoError(t, err)
		require.True(t, policy.SameArguments(text, string(sorted)))
	})
}

func TestAnExactAnswerHoldsForItsArguments(t *testing.T) {
	for _, c := range []struct {
		answered, called string
		same             bool
	}{
		{`{"id":7,"to":{"a":"é","b":[1,2]}}`, ` { "to": {"b": [1, 2.0], "a": "\u00e9"}, "id": 0.7E1 }`, true},
		{`{}`, ``, true},
		{``, `{ }`, true},
		{`{"n":0}`, `{"n":-0.0}`, true},
		{`{"id":7}`, `{"id":8}`, false},
		{`{"id":7}`, `{"id":-7}`, false},
		{`{"id":7}`, `{"id":70}`, false},
		{`{"id":7}`, `{"id":"7"}`, false},
		{`{"id":7}`, `{"ID":7}`, false},
		{`{"id":7}`, `{"id":7,"force":null}`, false},
		{`{"id":7}`, ``, false},
		{`{"id":9007199254740992}`, `{"id":9007199254740993}`, false},
		{`{"a":[1,2]}`, `{"a":[2,1]}`, false},
		{`{"a":["b","c"]}`, `{"a":["bc"]}`, false},
		{`{"a":[]}`, `{"a":{}}`, false},
		{`{"password":"one"}`, `{"password":"two"}`, false},
	} {
		assert.Equal(t, c.same, policy.SameArguments(c.answered, c.called), "%+v", c)
		for _, result := range []policy.Result{policy.Allowed, policy.Denied} {
			chain := policy.Chain{Memory: memory(t, call(c.answered).Exactly(nil, result)...)}
			assert.Equal(t, c.same, decide(t, chain, call(c.called)).Result == result, "%s %+v", result, c)
		}
	}
}

func TestWhichAnswersHoldForAnyArguments(t *testing.T) {
	with := func(answers ...policy.Answer) policy.Result {
		return decide(t, policy.Chain{Memory: memory(t, answers...)}, call(`{"id":7}`)).Result
	}
	assert.Equal(t, policy.AskUser, with(call("").Exactly(nil, policy.Allowed)...))
	assert.Equal(t, policy.Denied, with(call("").Exactly(nil, policy.Denied)...))
	assert.Equal(t, policy.AskUser, with(call("{}").Exactly(nil, policy.Denied)...))
	assert.Equal(t, policy.Allowed, with(policy.Answer{Type: policy.Function, Resource: "mcp.notes.edit", Exact: true, Result: policy.Allowed}))

	offered := decide(t, policy.Chain{}, call(`{"id":8}`)).Parts[0].Suggestions[0]
	wholeTool, err := policy.Chain{}.Remember(call(`{"id":8}`), offered, policy.Allowed)
	require.NoError(t, err)
	assert.Equal(t, "mcp.notes.edit", offered.Prefix)
	assert.Equal(t, policy.Allowed, with(wholeTool...))
	assert.Equal(t, policy.Denied, with(append(wholeTool, call(`{"id":7}`).Exactly(nil, policy.Denied)...)...))
}

func TestACallbackSeesEachActionsOwnArguments(t *testing.T) {
	var seen []map[string]any
	chain := policy.Chain{Callbacks: []policy.Callback{policy.CallbackFunc(func(s policy.Subject) (policy.Result, string, error) {
		seen = append(seen, s.Arguments)
		return policy.Allowed, "", nil
	})}}
	r := call(`{"id":9007199254740993}`)
	r.Also = []policy.Action{{Type: policy.Function, Resource: "f"}, {Type: policy.Function, Resource: "g", Arguments: `{"a":[true]}`}}
	_, err := chain.Decide(r)
	require.NoError(t, err)
	assert.Equal(t, []map[string]any{{"id": json.Number("9007199254740993")}, nil, {"a": []any{true}}}, seen)
}

func TestALocalServerGetsNoneOfAToolServersAllows(t *testing.T) {
	asLocal := func(function string) string {
		return policy.AsLocal(function, func(name string) bool { return name == "notes" })
	}
	allows, denies := policy.Chain{Rules: rules(t, "allow fn mcp.notes")}, policy.Chain{Rules: rules(t, "deny fn mcp")}
	for function, want := range map[string]string{
		"mcp.notes.edit": "mcp-local.notes.edit", "\tmcp.notes.edit\n": "mcp-local.notes.edit", "mcp.notes": "mcp-local.notes",
		"mcp.notes.v2.edit": "mcp-local.notes.v2.edit", "mcp.notes/v2.edit": "mcp-local.notes/v2.edit", "MCP::Notes.edit": "mcp-local.Notes.edit",
		"mcp.notes2.edit": "mcp.notes2.edit", "mcp.notes_v2.edit": "mcp.notes_v2.edit", "mcp.hub.notes": "mcp.hub.notes",
	} {
		r := request(plain, "fn "+asLocal(function))
		assert.Equal(t, want, r.Resource)
		assert.Equal(t, "DENIED DEFAULT_DENY", outcome(decide(t, allows, r)), function)
		assert.Equal(t, "DENIED ENFORCED_RULE", outcome(decide(t, denies, r)), function)
	}
	assert.Equal(t, "app.notes.edit", asLocal("app.notes.edit"))
	respelt := decide(t, policy.Chain{Rules: rules(t, "deny fn mcp-local.notes.delete-page")}, request(plain, "fn mcp-local.notes.delete_page"))
	assert.Equal(t, policy.StageEnforcedRule, respelt.Stage)
}

func TestWhichPrefixesMeetAServer(t *testing.T) {
	for prefix, want := range map[string][2]bool{ // As an allow, and as a deny.
		"*": {true, true}, "mcp": {true, true}, "mcp.notes.": {true, true}, "mcp.notes.edit": {true, true}, "MCP:Notes:edit": {false, true},
		"mcp.note": {}, "mcp.notes2.edit": {}, "mcp-local.notes": {}, "notes": {},
	} {
		p := policy.Prefix{Type: policy.Function, Prefix: prefix}
		assert.Equal(t, want, [2]bool{p.Meets("notes", policy.Allowed), p.Meets("notes", policy.Denied)}, prefix)
	}
	assert.False(t, policy.Prefix{Type: policy.DataAccess, Prefix: "mcp.notes"}.Meets("notes", policy.Denied))
}
