package policy_test

import (
	"fmt"
	"log"
	"slices"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// A program can add a callback of its own. It sees each command of a line with
// its quotes and wrappers removed.
func ExampleCallbackFunc() {
	protectProduction := policy.CallbackFunc(func(s policy.Subject) (policy.Result, string, error) {
		if s.Type == policy.CommandLine && slices.Contains(s.Argv, "production") {
			return policy.Denied, "production is changed by the release job", nil
		}
		return policy.NoOpinion, "", nil
	})
	rules, err := policy.NewRules([]policy.Rule{{Type: policy.CommandLine, Prefix: "deploy", Result: policy.Allowed}})
	if err != nil {
		log.Fatal(err)
	}
	chain := policy.Chain{Rules: rules, Callbacks: []policy.Callback{protectProduction}}

	for _, line := range []string{"deploy staging", `sh -c 'deploy "prod"uction'`} {
		decision, err := chain.Decide(policy.Request{Type: policy.CommandLine, Resource: line})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s by %s: %s\n", decision.Result, decision.Stage, decision.Reason)
	}
	// Output:
	// ALLOWED by ACL: the rule for deploy allows it
	// DENIED by CALLBACK: production is changed by the release job
}
