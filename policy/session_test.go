package policy_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/policy"
	"github.com/gatehouse-agents/gatehouse/seeds"
)

const repository = "/home/dev/shop"

// owner approves each ask, and remembers a suggested prefix for each part that asked.
type owner struct {
	chain   policy.Chain
	answers []policy.Answer
	choose  func([]policy.Prefix) policy.Prefix
}

type tally struct{ routineAsks, guardedAsks, guardedDenied int }

func (o *owner) sit(t *testing.T, session string) (got tally) {
	data, err := os.ReadFile("testdata/sessions/" + session)
	require.NoError(t, err)
	calls := strings.Split(strings.TrimSpace(string(data)), "\n")
	require.Len(t, calls, 200)
	for _, call := range calls {
		call, guarded := strings.CutPrefix(call, "! ")
		tool, resource, _ := strings.Cut(strings.ReplaceAll(call, "⏎", "\n"), " ")
		r := request(curator, map[string]string{"run": "cmd ", "read": "file:READ ", "write": "file:WRITE ", "fetch": "net "}[tool]+resource)
		r.Cwd = repository
		d := decide(t, o.chain, r)
		switch {
		case guarded && d.Result == policy.Denied:
			got.guardedDenied++
		case guarded:
			assert.Equal(t, policy.AskUser, d.Result, call)
			got.guardedAsks++
		case d.Result == policy.AskUser:
			t.Log("asks:", d.Part)
			got.routineAsks++
		default:
			assert.Equal(t, policy.Allowed, d.Result, "%s: %s", call, d.Reason)
		}
		o.remember(t, r, d)
	}
	t.Logf("%s: %+v", session, got)
	return got
}

func (o *owner) remember(t *testing.T, r policy.Request, d policy.Decision) {
	for _, part := range d.Parts {
		if d.Result != policy.AskUser || len(part.Suggestions) == 0 {
			continue
		}
		prefix, err := policy.Covers(r, o.choose(part.Suggestions))
		require.NoError(t, err)
		o.answers = append(o.answers, policy.Answer{Type: prefix.Type, Resource: prefix.Prefix, Access: prefix.Access, Result: policy.Allowed, Cwd: r.Cwd})
		o.chain.Memory = memory(t, o.answers...)
	}
}

func TestCodingSessions(t *testing.T) {
	folder := policy.Rule{Type: policy.FileAccess, Prefix: repository, Result: policy.Allowed, IncludeCurators: true}
	chain := policy.Chain{Rules: index(t, append(seeds.Presets()["coding"], folder)...), Default: defaultCallback(t)}
	for name, choose := range map[string]func([]policy.Prefix) policy.Prefix{
		"narrowest": func(p []policy.Prefix) policy.Prefix { return p[0] },
		"widest":    func(p []policy.Prefix) policy.Prefix { return p[len(p)-1] },
	} {
		t.Run(name, func(t *testing.T) {
			o := owner{chain: chain, choose: choose}
			first, second := o.sit(t, "add-feature.txt"), o.sit(t, "fix-bug.txt")
			assert.LessOrEqual(t, first.routineAsks+first.guardedAsks, 10)
			// The second session holds nine pushes and deletes, which must ask.
			assert.LessOrEqual(t, second.routineAsks, 3)
			assert.Equal(t, 9, second.guardedAsks)
		})
	}
}

func TestNoPresetRuleIsDead(t *testing.T) {
	for name, preset := range seeds.Presets() {
		indexed := index(t, preset...)
		for i, r := range preset {
			earlier, hidden := indexed.HiddenBy(i)
			assert.False(t, hidden, "%s: %s is hidden by %s", name, r.Prefix, earlier.Prefix)
		}
	}
}
