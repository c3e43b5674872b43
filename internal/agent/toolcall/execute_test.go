package toolcall

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/policy"
)

func TestACPCommandMeetsAnEnforcedDenyInAnyForm(t *testing.T) {
	rules, err := policy.NewRules([]policy.Rule{
		{ID: "rm", Type: policy.CommandLine, Prefix: "rm", Result: policy.Denied, Enforced: true, IncludeCurators: true},
		{ID: "vault", Type: policy.FileAccess, Prefix: "/vault", Result: policy.Denied, Enforced: true, IncludeCurators: true},
		{ID: "all", Type: policy.CommandLine, Prefix: "*", Result: policy.Allowed, IncludeCurators: true},
	})
	require.NoError(t, err)
	decide := func(title, input string) policy.Decision {
		checks, err := ACP(ACPCall{Agent: "own", Kind: "execute", Title: title, Input: []byte(input), Cwd: "/w"})
		require.NoError(t, err)
		require.Len(t, checks, 1)
		decision, err := policy.Chain{Rules: rules}.Decide(policy.Request{Type: checks[0].Type, Resource: checks[0].Resource, Cwd: checks[0].Cwd, Caller: policy.Caller{Curator: true}})
		require.NoError(t, err)
		return decision
	}
	for _, input := range []string{
		`{"command":["rm","-r","x"]}`, `{"command":["bash","-lc","ls; rm x"]}`, `{"command":["rm x"]}`, `{"cmd":"rm x"}`, `{"command":"env","args":["rm","x"]}`,
		`{"command":["rm",1]}`, `{"command":["cat","key"],"cwd":"/vault"}`, `{"command":"ls","cmd":"rm x"}`, `{"script":"rm x"}`,
	} {
		assert.Equal(t, policy.StageEnforcedRule, decide("ls", input).Stage, input)
	}
	for _, title := range []string{"rm x", "`rm x`", "Run rm -r x", "terminal: rm x", "Let's rm x (now)", "cat /vault/key"} {
		assert.Equal(t, policy.StageEnforcedRule, decide(title, `{}`).Stage, title)
	}
	for _, title := range []string{"ls", "bash", ""} {
		decision := decide(title, ``)
		assert.Equal(t, policy.AskUser, decision.Result, title)
		assert.Contains(t, decision.Warning, "not understood")
	}
	assert.Equal(t, policy.Allowed, decide("", `{"command":["echo","a; rm x",""]}`).Result)
}
