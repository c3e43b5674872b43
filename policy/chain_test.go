package policy_test

import (
	"errors"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/policy"
)

func says(result policy.Result) policy.Callback {
	return policy.CallbackFunc(func(policy.Subject) (policy.Result, string, error) { return result, "", nil })
}

func fails(result policy.Result) policy.Callback {
	return policy.CallbackFunc(func(policy.Subject) (policy.Result, string, error) { return result, "", errors.New("broken") })
}

func changed(text string, change func(*policy.Rule)) policy.Rule {
	r := rule(text)
	change(&r)
	return r
}

func TestOrderOfStages(t *testing.T) {
	remembered := func(results ...policy.Result) *policy.Memory {
		var answers []policy.Answer
		for _, result := range results {
			answers = append(answers, policy.Answer{Type: policy.CommandLine, Resource: "tool", Result: result})
		}
		return memory(t, answers...)
	}
	callbacks := func(c ...policy.Callback) []policy.Callback { return c }
	unreachable := policy.CallbackFunc(func(policy.Subject) (policy.Result, string, error) {
		t.Error("a later stage was consulted")
		return policy.Allowed, "", nil
	})
	allow, deny := rules(t, "allow cmd tool"), rules(t, "deny cmd tool")
	unenforced := index(t, changed("deny cmd tool", func(r *policy.Rule) { r.Enforced = false }))
	forCurators := index(t, changed("allow cmd tool", func(r *policy.Rule) { r.IncludeCurators = true }))
	for name, c := range map[string]struct {
		chain          policy.Chain
		plain, curator string
	}{
		"nothing":                         {policy.Chain{}, "DENIED DEFAULT_DENY", "ASK_USER USER"},
		"a rule":                          {policy.Chain{Rules: allow}, "ALLOWED ACL", "ASK_USER USER"},
		"a rule for curators":             {policy.Chain{Rules: forCurators}, "ALLOWED ACL", "ALLOWED ACL"},
		"a rule that asks":                {policy.Chain{Rules: rules(t, "ask cmd tool")}, "ASK_USER USER", "ASK_USER USER"},
		"an unenforced deny":              {policy.Chain{Rules: unenforced}, "DENIED ACL", "ASK_USER USER"},
		"memory over an unenforced deny":  {policy.Chain{Rules: unenforced, Memory: remembered(policy.Allowed)}, "ALLOWED REMEMBERED", ""},
		"an enforced deny over memory":    {policy.Chain{Rules: deny, Memory: remembered(policy.Allowed)}, "DENIED ENFORCED_RULE", ""},
		"tools over an enforced deny":     {policy.Chain{Rules: deny, Tools: []policy.ToolPolicy{{DenyUnlisted: true}}}, "DENIED TOOL_POLICY", ""},
		"a remembered deny ends it":       {policy.Chain{Memory: remembered(policy.Allowed, policy.Denied), Callbacks: callbacks(unreachable)}, "DENIED REMEMBERED", ""},
		"a callback's deny over memory":   {policy.Chain{Memory: remembered(policy.Allowed), Callbacks: callbacks(says(policy.Denied))}, "DENIED CALLBACK", ""},
		"the first opinion":               {policy.Chain{Callbacks: callbacks(says(policy.NoOpinion), says(policy.Allowed), unreachable)}, "ALLOWED CALLBACK", ""},
		"a callback's ask goes on":        {policy.Chain{Rules: allow, Callbacks: callbacks(says(policy.AskUser), says(policy.Allowed), unreachable)}, "ALLOWED ACL", "ASK_USER USER"},
		"the default callback, if in use": {policy.Chain{Default: says(policy.Allowed)}, "DENIED DEFAULT_DENY", "ALLOWED CALLBACK"},
		"a failed callback":               {policy.Chain{Rules: forCurators, Callbacks: callbacks(fails(policy.Allowed))}, "DENIED CALLBACK", ""},
		"an unknown result":               {policy.Chain{Rules: forCurators, Callbacks: callbacks(says("yes"))}, "DENIED CALLBACK", ""},
	} {
		if c.curator == "" {
			c.curator = c.plain
		}
		assert.Equal(t, c.plain, outcome(decide(t, c.chain, request(plain, "cmd tool"))), name)
		assert.Equal(t, c.curator, outcome(decide(t, c.chain, request(curator, "cmd tool"))), name)
	}
}

func TestWhatIsNotUnderstoodNeedsAPerson(t *testing.T) {
	chain := policy.Chain{
		Rules:     index(t, changed("allow cmd *", func(r *policy.Rule) { r.IncludeCurators = true })),
		Memory:    memory(t, policy.Answer{Type: policy.CommandLine, Resource: "sh", Result: policy.Allowed}),
		Callbacks: []policy.Callback{says(policy.Allowed)},
	}
	d := decide(t, chain, request(curator, "cmd echo ls | sh"))
	assert.Equal(t, "ASK_USER USER", outcome(d))
	assert.Equal(t, "sh is not understood: the script that it runs cannot be seen", d.Warning)

	chain.Memory = memory(t, policy.Answer{Type: policy.CommandLine, Resource: "echo ls | sh", Exact: true, Result: policy.Allowed})
	assert.Equal(t, "ALLOWED REMEMBERED", outcome(decide(t, chain, request(curator, "cmd echo ls | sh"))))
}

func TestScopeAndExpiry(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*policy.Rule)
		want   policy.Result
	}{
		"this user":                {func(r *policy.Rule) { r.UserID = "user-a" }, policy.Allowed},
		"this caller":              {func(r *policy.Rule) { r.CallerID = "caller-a" }, policy.Allowed},
		"another user":             {func(r *policy.Rule) { r.UserID = "user-b" }, policy.Denied},
		"this user's other caller": {func(r *policy.Rule) { r.UserID, r.CallerID = "user-a", "caller-b" }, policy.Denied},
		"expires later":            {func(r *policy.Rule) { r.ExpiresAt = now.Add(time.Second) }, policy.Allowed},
		"expires now":              {func(r *policy.Rule) { r.ExpiresAt = now }, policy.Denied},
	} {
		assert.Equal(t, c.want, decide(t, policy.Chain{Rules: index(t, changed("allow fn a", c.change))}, request(plain, "fn a")).Result, name)
	}
	expiring := policy.Chain{Rules: index(t, changed("allow fn a", func(r *policy.Rule) { r.ExpiresAt = now }))}
	assert.Equal(t, policy.Denied, decide(t, expiring, policy.Request{Type: policy.Function, Resource: "a"}).Result, "with no time given")
}

func TestImpliedTools(t *testing.T) {
	for _, c := range []struct {
		denied, named, request string
		refused                bool
	}{
		{"disk:write", "", "file /a", true},
		{"disk:write", "", "file:READ /a", false},
		{"disk:write", "disk:read", "file:WRITE /a", true},
		{"disk:write", "", "cmd echo > /a", true},
		{"disk:read", "", "cmd cat /a", true},
		{"disk:read", "", "cmd view /a", false},
		{"shell:execute", "notes:read", "cmd ls", true},
		{"shell:execute", "", "cmd > /a", true},
		{"network:get", "", "net a.example", true},
		{"network:get", "network:post", "net a.example", false},
		{"network:post", "Network:POST", "net a.example", true},
		{"database:query", "", "data:READ orders", true},
		{"notes:write", "notes:write", "fn notes.create", true},
	} {
		r := request(plain, c.request)
		r.Tool = c.named
		chain := policy.Chain{Tools: []policy.ToolPolicy{{Owner: "the caller"}, {Owner: "the project", Actions: map[string]bool{c.denied: false}}}}
		d, refused := chain.Guard(r)
		if assert.Equal(t, c.refused, refused, "%+v", c) && refused {
			assert.Equal(t, c.denied+" is not allowed by the project", strings.TrimPrefix(d.Reason, "it reads /a: "))
		}
	}
}

func TestRoots(t *testing.T) {
	chain := policy.Chain{
		Confined: true, Default: defaultCallback(t),
		Roots: []policy.Root{{Path: "/work/vendor", Access: policy.Read}, {Path: "/work", Access: policy.Write}},
	}
	for text, want := range map[string]string{
		"file:READ /work/vendor/a":  "ALLOWED CALLBACK",
		"file:READ /work/.env":      "DENIED CALLBACK",
		"file:WRITE /work/a":        "ASK_USER USER",
		"file:WRITE /work/vendor/a": "DENIED ALLOWED_ROOTS",
		"file:READ /work/../etc/a":  "DENIED ALLOWED_ROOTS",
		"file:READ /workshop":       "DENIED ALLOWED_ROOTS",
		"file:READ relative":        "DENIED ALLOWED_ROOTS",
		"cmd echo > /etc/a":         "DENIED ALLOWED_ROOTS",
		"cmd echo > $X":             "ASK_USER USER",
		"cmd ls /etc":               "ALLOWED CALLBACK",
	} {
		assert.Equal(t, want, outcome(decide(t, chain, request(curator, text))), text)
	}
}

func TestProxiedConnections(t *testing.T) {
	connect := request(plain, "net git.example:443")
	connect.PathUnseen, connect.Resolved = true, netip.MustParseAddr("192.0.2.7")
	for want, texts := range map[string][]string{
		"DENIED ENFORCED_RULE": {"deny net git.example/a/b", "deny net 192.0.2.0/24"},
		"ALLOWED ACL":          {"deny net git.example:22/a", "deny net other.example/a"},
	} {
		for _, text := range texts {
			assert.Equal(t, want, outcome(decide(t, policy.Chain{Rules: rules(t, text, "allow net git.example")}, connect)), text)
		}
	}
	assert.Equal(t, "DENIED DEFAULT_DENY", outcome(decide(t, policy.Chain{Rules: rules(t, "allow net git.example/a")}, connect)))

	private := request(curator, "net wiki.example:443")
	private.Private, private.Resolved = true, netip.MustParseAddr("::ffff:10.0.0.7")
	for text, want := range map[string]string{
		"allow net wiki.example": "ALLOWED ACL",
		"allow net 10.0.0.0/24":  "ALLOWED ACL",
		"allow net 10.0.0.7:443": "ALLOWED ACL",
		"allow net 10.0.0.7:80":  "DENIED DEFAULT_DENY",
		"allow net 0.0.0.0/0":    "DENIED DEFAULT_DENY",
		"ask net wiki.example":   "DENIED DEFAULT_DENY",
	} {
		chain := policy.Chain{
			Rules: rules(t, "allow net *", text), Callbacks: []policy.Callback{says(policy.Allowed)},
			Memory: memory(t, policy.Answer{Type: policy.NetworkAccess, Resource: private.Resource, Exact: true, Result: policy.Allowed}),
		}
		assert.Equal(t, want, outcome(decide(t, chain, private)), text)
	}
}

func TestExplainNamesWhatDecided(t *testing.T) {
	chain := policy.Chain{Rules: rules(t, "allow cmd ls", "deny cmd git push")}
	d := decide(t, chain, request(plain, "cmd ls && tool && timeout 5 git push"))
	assert.Equal(t, "git push", d.Part)
	assert.Equal(t, "deny cmd git push", d.Rule.ID)
	assert.Equal(t, []string{"allow cmd ls", "deny cmd git push"}, d.RuleIDs)
	assert.Equal(t, []policy.Part{
		{Type: policy.CommandLine, Text: "ls", Result: policy.Allowed, Stage: policy.StageACL},
		{Type: policy.CommandLine, Text: "tool", Result: policy.Denied, Stage: policy.StageDefaultDeny},
		{Type: policy.CommandLine, Text: "git push", Effect: "publishes", Result: policy.Denied, Stage: policy.StageEnforcedRule},
		{Type: policy.FileAccess, Text: ".", Access: policy.Read, Effect: "reads .", Result: policy.Denied, Stage: policy.StageDefaultDeny},
	}, d.Parts)
	var decisive []policy.Step
	for _, step := range d.Trace {
		if step.Decisive {
			decisive = append(decisive, step)
		}
	}
	assert.Equal(t, []policy.Step{{Stage: d.Stage, Part: d.Part, Result: d.Result, Reason: d.Reason, RuleID: d.Rule.ID, Decisive: true}}, decisive)

	d = decide(t, chain, request(curator, "cmd ls"))
	require.GreaterOrEqual(t, len(d.Trace), 2)
	passedOver := d.Trace[len(d.Trace)-2]
	assert.Equal(t, "allow cmd ls", passedOver.RuleID)
	assert.Contains(t, passedOver.Reason, "includeCurators")
}

func TestCallbacksSeeCanonicalParts(t *testing.T) {
	var seen []policy.Subject
	chain := policy.Chain{Callbacks: []policy.Callback{policy.CallbackFunc(func(s policy.Subject) (policy.Result, string, error) {
		seen = append(seen, s)
		return policy.NoOpinion, "", nil
	})}}
	_, err := chain.Decide(request(plain, `cmd 'tool' "$X" word HTTPS://A.example/b/../c > /tmp/../out`))
	require.NoError(t, err)
	require.GreaterOrEqual(t, len(seen), 3)
	assert.Equal(t, []string{"tool", `"$X"`, "word", "HTTPS://A.example/b/../c"}, seen[0].Argv)
	assert.Equal(t, []any{"/out", policy.Write, "disk:write", false}, []any{seen[1].Path, seen[1].Access, seen[1].Tool, seen[1].DenyOnly})
	assert.Equal(t, []any{"a.example", 443, "/c", true}, []any{seen[2].Host, seen[2].Port, seen[2].Path, seen[2].Argument})
}
