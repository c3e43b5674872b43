package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func TestAHooksFunctionIsRememberedWithItsArgumentsUnlessItsNameSaysAll(t *testing.T) {
	t.Parallel()
	h := newHooked(t)
	approved := func(tool string, input Vars) {
		running := h.claude("", tool, input)
		ask := h.nextAsk()
		assert.NotContains(t, ask.Get("description").Str, "hunter2")
		h.owner.Approve(ask.Get("id").Str, Vars{"remember": Vars{"seconds": 600}})
		assert.Regexp(t, "^allow: ", claudeSays(t, running.Finish()))
	}
	approved("mcp__shop__pay", Vars{"amount": 1, "password": "hunter2"})
	approved("mcp__shop__pay", Vars{"amount": 2, "password": "hunter2"})
	approved("WebSearch", Vars{"query": "one"})
	approved("Skill", Vars{"skill": "unseen", "args": "one"})
	for tool, input := range map[string]Vars{
		"mcp__shop__pay": {"amount": 1, "password": "hunter2"}, "WebSearch": {"query": "two"}, "Skill": {"skill": "unseen", "args": "two"},
	} {
		assert.Regexp(t, "^allow: ", claudeSays(t, h.claude("", tool, input).Finish()), tool)
	}
	assert.Len(t, h.statuses(), 4)

	h.server.Admin().AddRules(Rule("ALLOWED", "FUNCTION", "mcp.shop", Vars{"includeCurators": true}))
	paying := func(input string) Output {
		return h.Start(`{"tool_name": "mcp__shop__pay", "tool_input": `+input+`}`, "hook", "claude-code").Finish()
	}
	assert.Regexp(t, "^deny: .*the arguments .*amount", claudeSays(t, paying(`{"amount": 1, "amount": 2}`)))
	assert.Regexp(t, "^deny: .*arguments .*bytes", claudeSays(t, paying(`{"memo": "`+strings.Repeat("x", 1<<20)+`"}`)))
	escaped := paying(`{"memo": "` + strings.Repeat(`\"`, 400_000) + `"}`)
	assert.Equal(t, 2, escaped.Status)
	assert.Regexp(t, "blocked.*larger than", escaped.Stderr)
}
