package seeds

import "github.com/gatehouse-agents/gatehouse/policy"

// DemoRules returns the rules that `gatehouse demo` starts with, in order.
func DemoRules() []policy.Rule {
	return []policy.Rule{
		{Type: policy.CommandLine, Prefix: "git push --force", Result: policy.Denied, Enforced: true, Description: "History is shared"},
		{Type: policy.FileAccess, Prefix: "/srv/payroll", Result: policy.Denied, Enforced: true, Description: "No agent reads payroll"},
		{Type: policy.CommandLine, Prefix: "git status", Result: policy.Allowed, IncludeCurators: true, Description: "Only reads"},
		{Type: policy.CommandLine, Prefix: "npm test", Result: policy.Allowed, IncludeCurators: true, Description: "Tests run unasked"},
		{Type: policy.FileAccess, Prefix: "/srv/handbook", Access: policy.Read, Result: policy.Allowed, IncludeCurators: true, Description: "The team's handbook"},
		{Type: policy.NetworkAccess, Prefix: "api.example.com", Result: policy.AskUser, Description: "Production needs a person"},
	}
}
