package policy_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/policy"
	"github.com/gatehouse-agents/gatehouse/seeds"
)

var (
	now     = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)
	plain   = policy.Caller{ID: "caller-a", UserID: "user-a"}
	curator = policy.Caller{ID: "caller-a", UserID: "user-a", Curator: true, UseDefaultCallback: true}
	types   = map[string]policy.Type{
		"cmd": policy.CommandLine, "file": policy.FileAccess, "net": policy.NetworkAccess, "fn": policy.Function, "data": policy.DataAccess,
	}
)

// rule reads "deny cmd git push", "allow file:READ /proj" or "ask net example.com".
func rule(text string) policy.Rule {
	fields := strings.SplitN(text, " ", 3)
	kind, access, _ := strings.Cut(fields[1], ":")
	result := map[string]policy.Result{"allow": policy.Allowed, "deny": policy.Denied, "ask": policy.AskUser}[fields[0]]
	return policy.Rule{ID: text, Type: types[kind], Access: policy.Access(access), Prefix: fields[2], Result: result, Enforced: true}
}

func rules(t require.TestingT, texts ...string) *policy.Rules {
	var list []policy.Rule
	for _, text := range texts {
		list = append(list, rule(text))
	}
	return index(t, list...)
}

func index(t require.TestingT, list ...policy.Rule) *policy.Rules {
	indexed, err := policy.NewRules(list)
	require.NoError(t, err)
	return indexed
}

func memory(t require.TestingT, answers ...policy.Answer) *policy.Memory {
	m, err := policy.NewMemory(answers)
	require.NoError(t, err)
	return m
}

func defaultCallback(t testing.TB) policy.Callback {
	callback, err := seeds.DefaultCallback().Compile()
	require.NoError(t, err)
	return callback
}

// request reads "cmd ls" or "file:READ /proj/a".
func request(caller policy.Caller, text string) policy.Request {
	head, resource, _ := strings.Cut(text, " ")
	kind, access, _ := strings.Cut(head, ":")
	return policy.Request{Type: types[kind], Access: policy.Access(access), Resource: resource, Caller: caller, Now: now}
}

// decide also checks that Decide, Explain and Guard agree.
func decide(t require.TestingT, chain policy.Chain, r policy.Request) policy.Decision {
	d, err := chain.Decide(r)
	require.NoError(t, err, r.Resource)
	explained, err := chain.Explain(r)
	require.NoError(t, err)
	bare := explained
	bare.Trace, bare.Parts = nil, nil
	require.Equal(t, d, bare, r.Resource)
	_, refused := chain.Guard(r)
	guarded := d.Stage == policy.StageToolPolicy || d.Stage == policy.StageAllowedRoots || d.Stage == policy.StageEnforcedRule
	require.Equal(t, guarded, refused, r.Resource)
	return explained
}

func outcome(d policy.Decision) string { return fmt.Sprint(d.Result, " ", d.Stage) }
