package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/policy"
)

func TestEveryCaseGetsOneAnswerEverywhere(t *testing.T) {
	t.Parallel()
	lines, err := os.ReadFile("../policy/testdata/decisions.jsonl")
	require.NoError(t, err)
	require.NotEmpty(t, lines)
	verdicts := map[string][]string{
		"ALLOWED":        {"ALLOWED ACL"},
		"DENIED_BY_RULE": {"DENIED ENFORCED_RULE", "DENIED ACL"},
		"NO_MATCH":       {"DENIED DEFAULT_DENY"},
		"NOT_ALLOWED":    {"DENIED ENFORCED_RULE", "DENIED ACL", "DENIED DEFAULT_DENY"},
	}
	admin := Start(t).Admin()
	agent := admin.Caller(Vars{"useDefaultCallback": false})
	for line := range strings.Lines(string(lines)) {
		c := gjson.Parse(line)
		t.Run(c.Get("id").Str, func(t *testing.T) {
			var list []policy.Rule
			for _, rule := range c.Get("rules").Array() {
				list = append(list, policy.Rule{
					Type: policy.Type(rule.Get("permissionType").Str), Prefix: rule.Get("resourcePrefix").Str,
					Result: policy.Result(rule.Get("result").Str), Enforced: true,
				})
			}
			rules, err := policy.NewRules(list)
			require.NoError(t, err)
			request := policy.Request{Type: policy.Type(c.Get("permissionType").Str), Resource: c.Get("resource").Str}
			evaluated, err := policy.Chain{Rules: rules}.Decide(request)
			require.NoError(t, err)
			verdict := string(evaluated.Result) + " " + string(evaluated.Stage)
			assert.Contains(t, verdicts[c.Get("expect").Str], verdict)

			applyPolicy(admin.In(t), `{"rules": `+c.Get("rules").Raw+`}`)
			input := Vars{"permissionType": request.Type, "resource": request.Resource}
			for _, decision := range []gjson.Result{agent.In(t).Evaluate(input), agent.In(t).Check(input)} {
				assert.Equal(t, verdict, Verdict(decision))
				assert.Equal(t, evaluated.Reason, decision.Get("reason").Str)
			}
		})
	}
}
