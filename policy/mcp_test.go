package policy_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gatehouse-agents/gatehouse/policy"
)

func TestAnMCPToolIsMatchedInEachAgentsSpelling(t *testing.T) {
	for _, c := range []struct {
		written, called      string
		allow, deny, exactly bool
	}{
		{"mcp.git-hub.delete-repo", "mcp.git-hub.delete-repo", true, true, true},
		{"mcp.git-hub.delete-repo", "mcp.git-hub.delete_repo", true, true, true},
		{"mcp.git-hub.delete_repo", "mcp.git-hub.delete-repo", true, true, true},
		{"mcp.hub.repo.force-push", "mcp.hub.repo_force_push", true, true, true},
		{"mcp.hub.repo_push", "mcp.hub.repo.push", true, true, true},
		{"mcp.hub.my-repo", "mcp.hub.my-repo.push", true, true, false},
		{"MCP::hub/delete-repo", "mcp.hub.delete-repo", false, true, false},
		{"mcp.hub.delete", "mcp.hub.delete_repo", false, false, false},
		{"mcp.hub.delete", "mcp.hub.delete-repo", false, false, false},
		{"mcp.git-hub.push", "mcp.git_hub.push", false, false, false},
		{"mcp.git-hub", "mcp.git_hub.push", false, false, false},
		{"app.hub.delete-repo", "app.hub.delete_repo", false, false, false},
	} {
		r := request(curator, "fn "+c.called)
		for result, want := range map[policy.Result]bool{policy.Allowed: c.allow, policy.Denied: c.deny} {
			gives := func(chain policy.Chain) bool { return decide(t, chain, r).Result == result }
			byRule := policy.Rule{ID: "r", Type: policy.Function, Prefix: c.written, Result: result, IncludeCurators: true}
			answer := policy.Answer{Type: policy.Function, Resource: c.written, Result: result}
			assert.Equal(t, want, gives(policy.Chain{Rules: index(t, byRule)}), "rule %s %+v", result, c)
			assert.Equal(t, want, gives(policy.Chain{Memory: memory(t, answer)}), "prefix %s %+v", result, c)
			answer.Exact = true
			assert.Equal(t, c.exactly, gives(policy.Chain{Memory: memory(t, answer)}), "exact %s %+v", result, c)
		}
	}
}
