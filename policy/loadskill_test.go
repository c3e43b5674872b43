package policy_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gatehouse-agents/gatehouse/policy"
)

func TestLoadingASkillNeedsNoRuleAndObeysAny(t *testing.T) {
	chain := policy.Chain{
		Default: defaultCallback(t), Rules: rules(t, "deny fn agent.Skill.deploy", "ask fn agent.Skill.release"),
		Tools: []policy.ToolPolicy{{DenyUnlisted: true, Actions: map[string]bool{"shell:execute": true}}},
	}
	for _, c := range []struct {
		text, tool string
		want       policy.Result
	}{
		{"fn agent.Skill.notes", policy.LoadSkill, policy.Allowed},
		{"fn agent.Skill.notes", "", policy.AskUser},
		{"fn agent.Skill.deploy", policy.LoadSkill, policy.Denied},
		{"fn agent.Skill.release", policy.LoadSkill, policy.AskUser},
		{"cmd frobnicate", policy.LoadSkill, policy.AskUser},
	} {
		r := request(curator, c.text)
		r.Tool = c.tool
		assert.Equal(t, c.want, decide(t, chain, r).Result, c)
	}
}
