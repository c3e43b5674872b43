package policy_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/policy"
)

func several(caller policy.Caller, texts ...string) policy.Request {
	r := request(caller, texts[0])
	for _, text := range texts[1:] {
		one := request(caller, text)
		r.Also = append(r.Also, policy.Action{Type: one.Type, Resource: one.Resource, Access: one.Access})
	}
	return r
}

func TestTheStrictestActionDecidesInAnyOrder(t *testing.T) {
	soft := rule("deny fn soft")
	soft.Enforced = false
	chain := policy.Chain{Rules: index(t, rule("allow file /open"), rule("ask net ask.example"), soft, rule("deny file /vault"))}
	ranked := []string{"file:WRITE /open/a", "net ask.example", "cmd tool", "fn soft", "file:READ /vault/key"}
	for i, first := range ranked {
		for j, second := range ranked {
			want, got := decide(t, chain, request(plain, ranked[max(i, j)])), decide(t, chain, several(plain, first, second))
			assert.Equal(t, outcome(want)+want.Reason+want.Part, outcome(got)+got.Reason+got.Part, "%s, %s", first, second)
			assert.Len(t, got.Parts, 2)
			decisive := slices.DeleteFunc(got.Trace, func(step policy.Step) bool { return !step.Decisive })
			require.Len(t, decisive, 1)
			assert.Equal(t, want.Part, decisive[0].Part)
			assert.Equal(t, got.Result == policy.AskUser, got.Asking != nil)
		}
	}
}

func TestSeveralActionsJoinWhatAsked(t *testing.T) {
	chain := policy.Chain{Rules: rules(t, "allow file /open", "ask file /review", "ask net ask.example")}
	r := several(plain, "file:WRITE /review/a", "file:WRITE ../open/b", "net ask.example", "file:WRITE c")
	r.Cwd = "/review"
	d := decide(t, chain, r)
	assert.Equal(t, []int{0, 2, 3}, d.Asking)
	assert.Equal(t, []string{"ask file /review", "ask net ask.example"}, d.AskedBy)
	assert.Equal(t, []string{"ask file /review", "allow file /open", "ask net ask.example"}, d.RuleIDs)

	prefix, err := policy.Covers(r, policy.Prefix{Type: policy.FileAccess, Prefix: "/open"})
	require.NoError(t, err)
	assert.Equal(t, policy.Prefix{Type: policy.FileAccess, Prefix: "/open", Access: policy.Write}, prefix)
	_, err = policy.Covers(r, policy.Prefix{Type: policy.FileAccess, Prefix: "/else"})
	require.Error(t, err)

	r.Also[2].Cwd = "/open"
	assert.Equal(t, []int{0, 2}, decide(t, chain, r).Asking)
}

func TestAnExactAnswerCoversOnlyItsOwnAction(t *testing.T) {
	chain := policy.Chain{Memory: memory(t, policy.Answer{Type: policy.Function, Resource: "a", Exact: true, Result: policy.Allowed})}
	assert.Equal(t, "DENIED DEFAULT_DENY", outcome(decide(t, chain, several(plain, "fn a", "fn b"))))
}

func TestABadActionRefusesTheRequest(t *testing.T) {
	chain := policy.Chain{Rules: rules(t, "allow fn *", "allow cmd *")}
	for want, texts := range map[string][]string{
		"also[1]: the resource is empty": {"fn a", "fn b", "fn  "},
		"1001 actions":                   slices.Repeat([]string{"fn a"}, policy.MaxActions+1),
		"32 commands":                    slices.Repeat([]string{"cmd ls"}, 33),
		"1048576 bytes":                  slices.Repeat([]string{"fn " + strings.Repeat("a", 16<<10)}, 65),
	} {
		d, err := chain.Decide(several(plain, texts...))
		require.ErrorContains(t, err, want)
		assert.Equal(t, policy.Denied, d.Result)
		_, refused := chain.Guard(several(plain, texts...))
		assert.True(t, refused, want)
	}
	assert.Equal(t, policy.Allowed, decide(t, chain, several(plain, slices.Repeat([]string{"fn a"}, policy.MaxActions)...)).Result)
}
