package policy_test

import (
	"fmt"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// needs reads "cmd kubectl delete" as a rule that two people of group must approve.
func needs(group, text string) policy.Rule {
	r := rule("ask " + text)
	r.Approval = &policy.Approval{Group: group, Count: 2, Remember: true}
	return r
}

func groupsOf(d policy.Decision) (groups []string) {
	for _, required := range d.Required {
		groups = append(groups, required.Group)
	}
	return groups
}

func everythingAllowed() (allows []policy.Rule) {
	for _, text := range []string{"cmd kubectl", "cmd rm", "cmd *", "file *", "net *", "data *", "fn *"} {
		allow := rule("allow " + text)
		allow.IncludeCurators = true
		allows = append(allows, allow)
	}
	return allows
}

func TestAnApprovalAppliesWhereverADenyCould(t *testing.T) {
	allowAll := policy.CallbackFunc(func(policy.Subject) (policy.Result, string, error) { return policy.Allowed, "", nil })
	for prefix, requests := range map[string][]string{
		"cmd kubectl delete": {
			"cmd kubectl delete pod a", "cmd /usr/bin/kubectl -n shop delete pod a", "cmd ls && sudo kubectl delete ns a",
			`cmd bash -c "kubectl delete pod a"`, "cmd kubectl $VERB pod a", `cmd eval "$PRE kubectl delete pod a"`, "cmd kubectl delete pod a; if (",
		},
		"data:WRITE kubernetes/prod": {"cmd kubectl --context prod delete pod a", "cmd kubectl delete pod a", "data:WRITE Kubernetes/PROD/shop"},
		"data:WRITE *":               {"cmd kubectl --context prod delete pod a", "cmd kubectl --context prod delete pod a --never-heard-of"},
		"file:WRITE /srv/prod":       {"file:WRITE /srv/x/../prod/a", "cmd echo x > /srv/prod/a", "cmd cp a /srv/prod/a", "cmd rm -r /srv", "cmd frob /srv/prod/a"},
		"net prod.example.com":       {"net https://API.prod.example.com/a", "cmd curl https://prod.example.com"},
		"fn mcp.bank.pay":            {"fn mcp.bank.pay"},
	} {
		for _, text := range requests {
			for _, caller := range []policy.Caller{plain, curator} {
				r := request(caller, text)
				r.Cwd = "/proj"
				chain := policy.Chain{
					Rules: index(t, append(everythingAllowed(), needs("sre", prefix))...), Callbacks: []policy.Callback{allowAll},
					Memory: memory(t, r.Exactly(nil, policy.Allowed)...),
				}
				d := decide(t, chain, r)
				assert.Equal(t, "ASK_USER USER [sre]", fmt.Sprint(outcome(d), " ", groupsOf(d)), "%s: %s (curator: %t)", prefix, text, caller.Curator)
				assert.Contains(t, d.Reason, "2 people of sre")
			}
		}
	}
}

func TestAnApprovalLeavesAloneWhatItCannotMatch(t *testing.T) {
	expired, others := needs("sre", "cmd ls"), needs("sre", "cmd cat")
	expired.ExpiresAt, others.UserID = now, "user-b"
	chain := policy.Chain{Rules: index(t, append(everythingAllowed(), expired, others, needs("sre", "data:WRITE kubernetes/prod"))...)}
	for _, text := range []string{"cmd ls", "cmd cat a", "cmd kubectl --context prod get pods", "cmd kubectl --context dev delete pod a"} {
		d := decide(t, chain, request(plain, text))
		assert.Equal(t, policy.Allowed, d.Result, text)
		assert.Empty(t, d.Required, text)
	}
}

func TestAnApprovalMeetsAResolvedAddress(t *testing.T) {
	r := request(plain, "net https://example.com")
	r.Resolved = netip.MustParseAddr("203.0.113.7")
	assert.Equal(t, []string{"sre"}, groupsOf(decide(t, policy.Chain{Rules: index(t, rule("allow net *"), needs("sre", "net 203.0.113.0/24"))}, r)))
}

func TestEveryApprovalAppliesAndOutranksAnOrdinaryAsk(t *testing.T) {
	r := request(curator, "cmd make a && terraform apply")
	r.Also = []policy.Action{{Type: policy.Function, Resource: "pay"}}
	d := decide(t, policy.Chain{Rules: index(t, rule("ask cmd make"), needs("sre", "cmd terraform"), needs("sec", "cmd terraform apply"), needs("cfo", "fn pay"))}, r)
	assert.ElementsMatch(t, []string{"sre", "sec", "cfo"}, groupsOf(d))
	assert.NotNil(t, d.Rule.Approval)
}

func TestADenyStillWins(t *testing.T) {
	approval, soft := needs("sre", "cmd terraform"), rule("deny cmd terraform destroy")
	soft.Enforced = false
	denyAll := policy.CallbackFunc(func(policy.Subject) (policy.Result, string, error) { return policy.Denied, "", nil })
	r := request(plain, "cmd terraform destroy")
	for stage, chain := range map[policy.Stage]policy.Chain{
		policy.StageEnforcedRule: {Rules: index(t, approval, rule("deny cmd terraform destroy"))},
		policy.StageACL:          {Rules: index(t, approval, soft)},
		policy.StageCallback:     {Rules: index(t, approval), Callbacks: []policy.Callback{denyAll}},
		policy.StageRemembered:   {Rules: index(t, approval), Memory: memory(t, r.Exactly(nil, policy.Denied)...)},
		policy.StageToolPolicy:   {Rules: index(t, approval), Tools: []policy.ToolPolicy{{DenyUnlisted: true}}},
	} {
		assert.Equal(t, "DENIED "+string(stage), outcome(decide(t, chain, r)))
	}
	alone := policy.Chain{Rules: index(t, approval, needs("sre", "file /srv/prod"))}
	assert.Equal(t, "ASK_USER USER", outcome(decide(t, alone, r)), "it needs no allow beside it")
	for _, text := range []string{"cmd terraform destroy && frob", "cmd frob /srv/prod/a"} {
		assert.Equal(t, "DENIED DEFAULT_DENY", outcome(decide(t, alone, request(plain, text))), "it allows no other command: %s", text)
	}
}

func TestOnlyAnAnswerRememberedUnderTheRuleMeetsIt(t *testing.T) {
	approval := needs("sre", "cmd deploy")
	stricter := approval
	stricter.Approval = &policy.Approval{Group: "sre", Count: 3, Remember: true}
	for _, caller := range []policy.Caller{plain, curator} {
		r := request(caller, "cmd deploy prod")
		asked := decide(t, policy.Chain{Rules: index(t, approval)}, r)
		answer := policy.Answer{Type: policy.CommandLine, Resource: "deploy prod", Result: policy.Allowed, By: "user-b", AskedBy: append(asked.AskedBy, approval.ID)}
		assert.Equal(t, policy.AskUser, decide(t, policy.Chain{Rules: index(t, approval), Memory: memory(t, answer)}, r).Result)

		answer.AskedBy = append(answer.AskedBy, asked.Required[0].Key)
		d := decide(t, policy.Chain{Rules: index(t, approval), Memory: memory(t, answer)}, r)
		assert.Equal(t, "ALLOWED REMEMBERED", outcome(d))
		assert.Equal(t, "user-b", d.AnsweredBy)
		assert.Contains(t, d.Reason, "user-b allowed it")
		assert.Equal(t, policy.AskUser, decide(t, policy.Chain{Rules: index(t, stricter), Memory: memory(t, answer)}, r).Result)
		assert.Equal(t, []string{"sec"}, groupsOf(decide(t, policy.Chain{Rules: index(t, approval, needs("sec", "cmd deploy prod")), Memory: memory(t, answer)}, r)))
	}
}

func TestARuleCanBeForAGroup(t *testing.T) {
	list := []policy.Rule{rule("deny fn a"), rule("ask fn b"), needs("sre", "fn c"), rule("allow fn d")}
	for i := range list {
		list[i].Group = "dev"
	}
	chain := policy.Chain{Rules: index(t, append(list, rule("allow fn a"), rule("allow fn b"), rule("allow fn c"))...)}
	results := func(stale bool, groups ...string) (all []policy.Result, last string) {
		for _, name := range []string{"a", "b", "c", "d"} {
			d := decide(t, chain, request(policy.Caller{Groups: groups, GroupsStale: stale}, "fn "+name))
			all, last = append(all, d.Result), d.Reason
		}
		return all, last
	}
	got, _ := results(false, "ops", "dev")
	assert.Equal(t, "[DENIED ASK_USER ASK_USER ALLOWED]", fmt.Sprint(got))
	got, _ = results(false, "Dev")
	assert.Equal(t, "[DENIED ASK_USER ASK_USER DENIED]", fmt.Sprint(got))
	got, why := results(true, "dev")
	assert.Equal(t, "[DENIED ASK_USER ASK_USER DENIED]", fmt.Sprint(got))
	assert.Contains(t, why, "sign in")
	got, why = results(true, "ops")
	assert.Equal(t, "[ALLOWED ALLOWED ALLOWED DENIED]", fmt.Sprint(got))
	assert.NotContains(t, why, "sign in")
	_, hidden := chain.Rules.HiddenBy(len(list))
	assert.False(t, hidden, "a group's rule hides none that is for everyone")
}

func TestABadApprovalIsRefused(t *testing.T) {
	for want, edit := range map[string]func(*policy.Rule){
		"only an ASK_USER": func(r *policy.Rule) { r.Result = policy.Allowed },
		"from 1 to 20":     func(r *policy.Rule) { r.Approval.Count = 0 },
		"needs the group":  func(r *policy.Rule) { r.Approval.Group = "" },
		"a space":          func(r *policy.Rule) { r.Group = "dev " },
	} {
		r := needs("sre", "fn a")
		edit(&r)
		require.ErrorContains(t, r.Validate(), want)
	}
}

func TestATimedAllowBeforeAnEnforcedDenyIsFound(t *testing.T) {
	for prefix, want := range map[string]bool{"file /srv": true, "file /srv/prod": true, "file /srv/prod/a": true, "file *": true, "file /opt": false, "fn srv": false} {
		timed := rule("allow " + prefix)
		timed.ExpiresAt = now.Add(time.Hour)
		for i := range 2 {
			_, _, found := index(t, timed, rule("deny file /srv/prod")).Suspension(i, now)
			assert.Equal(t, want, found, prefix)
			_, _, found = index(t, rule("deny file /srv/prod"), timed).Suspension(i, now)
			assert.False(t, found, prefix)
			_, _, found = index(t, timed, rule("deny file /srv/prod")).Suspension(i, timed.ExpiresAt)
			assert.False(t, found, prefix)
		}
	}
}
