package policy_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/policy"
	"github.com/gatehouse-agents/gatehouse/seeds"
)

func TestAListedHostIsNotSentTo(t *testing.T) {
	chain := policy.Chain{Default: defaultCallback(t)}
	for tool, want := range map[string]policy.Result{
		"network:get": policy.Allowed, "web:fetch": policy.Allowed, "Network:POST": policy.AskUser, "network:delete": policy.AskUser,
	} {
		r := request(curator, "net https://github.com/a")
		r.Tool = tool
		assert.Equal(t, want, decide(t, chain, r).Result, tool)
	}
	tunnel := request(curator, "net github.com:443")
	tunnel.PathUnseen = true
	assert.Equal(t, policy.AskUser, decide(t, chain, tunnel).Result)
}

func TestAnAdminCanListWhatIsExcepted(t *testing.T) {
	lists := seeds.DefaultCallback()
	lists.AllowedHosts = append(lists.AllowedHosts, "ours.openai.azure.com", "openai.azure.com", "localhost:9222")
	lists.HarmlessVariables = []string{"BUILD_*"}
	callback, err := lists.Compile()
	require.NoError(t, err)
	for text, want := range map[string]policy.Result{
		"net https://ours.openai.azure.com/a": policy.Allowed, "net https://theirs.openai.azure.com/a": policy.AskUser,
		"net http://localhost:9222/json": policy.Allowed, "net http://localhost:2375/info": policy.AskUser,
		"cmd echo $BUILD_ID": policy.Allowed, "cmd echo $BUILD_ID $TOKEN": policy.AskUser,
	} {
		assert.Equal(t, want, decide(t, policy.Chain{Default: callback}, request(curator, text)).Result, text)
	}
}

func TestWhatAllowsAnInheritedVariable(t *testing.T) {
	const line = `gh pr view "$PR_NUMBER"`
	job := policy.Caller{ID: "job", UseDefaultCallback: true}
	remembered := func(text string, exact bool) policy.Chain {
		return policy.Chain{Memory: memory(t, policy.Answer{Type: policy.CommandLine, Resource: text, Exact: exact, Result: policy.Allowed})}
	}
	for name, c := range map[string]struct {
		chain  policy.Chain
		caller policy.Caller
		want   string
	}{
		"an exact answer":     {remembered(line, true), curator, "ALLOWED REMEMBERED"},
		"a remembered prefix": {remembered("gh pr view", false), curator, "ASK_USER USER"},
		"a preset":            {policy.Chain{Rules: index(t, seeds.Presets()["coding"]...)}, job, "DENIED DEFAULT_DENY"},
		"a rule for jobs":     {policy.Chain{Rules: rules(t, "allow cmd gh pr view")}, job, "ALLOWED ACL"},
		"a rule that asks":    {policy.Chain{Rules: rules(t, "ask cmd gh")}, job, "ASK_USER USER"},
		"a rule for anything": {policy.Chain{Rules: rules(t, "allow cmd cli:*")}, job, "DENIED DEFAULT_DENY"},
	} {
		c.chain.Default = defaultCallback(t)
		assert.Equal(t, c.want, outcome(decide(t, c.chain, request(c.caller, "cmd "+line))), name)
	}
}

func TestARememberedDenyMeetsMacSpellings(t *testing.T) {
	for _, exact := range []bool{true, false} {
		for pair, want := range map[[2]string]policy.Result{
			{"/Users/dev/Taxes.txt", "file:READ /users/dev/taxes.TXT"}:                   policy.Denied,
			{"/Users/dev/Taxes.txt", "cmd cat /System/Volumes/Data/Users/dev/taxes.txt"}: policy.Denied,
			{"/etc/hosts", "file:READ /private/etc/hosts"}:                               policy.Denied,
			{"/private/tmp/a", "file:WRITE /tmp/a"}:                                      policy.Denied,
			{"/home/dev/Taxes.txt", "file:READ /home/dev/taxes.txt"}:                     policy.AskUser,
		} {
			chain := policy.Chain{Memory: memory(t, policy.Answer{Type: policy.FileAccess, Resource: pair[0], Exact: exact, Result: policy.Denied})}
			assert.Equal(t, want, decide(t, chain, request(curator, pair[1])).Result, "%v, exact: %v", pair, exact)
		}
	}
}
