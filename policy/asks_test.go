package policy_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gatehouse-agents/gatehouse/policy"
)

func forCurators(text string) policy.Rule {
	return changed(text, func(r *policy.Rule) { r.IncludeCurators = true })
}

func asksBelow(folder string) policy.Callback {
	return policy.CallbackFunc(func(s policy.Subject) (policy.Result, string, error) {
		if strings.HasPrefix(s.Path, folder) {
			return policy.AskUser, "", nil
		}
		return policy.NoOpinion, "", nil
	})
}

func TestACallbacksAskHidesNoLaterDeny(t *testing.T) {
	ask := says(policy.AskUser)
	for name, chain := range map[string]policy.Chain{
		"a later callback":     {Callbacks: []policy.Callback{ask, ask, says(policy.Denied)}},
		"one that fails":       {Callbacks: []policy.Callback{ask, fails(policy.NoOpinion)}},
		"the default callback": {Callbacks: []policy.Callback{ask}, Default: defaultCallback(t)},
	} {
		for _, text := range []string{"file:READ /p/.env", "cmd cat /p/.env"} {
			assert.Equal(t, "DENIED CALLBACK", outcome(decide(t, chain, request(curator, text))), "%s: %s", name, text)
		}
	}
}

func TestACallbackAsksAboutArguments(t *testing.T) {
	chain := policy.Chain{Rules: index(t, forCurators("allow cmd view")), Callbacks: []policy.Callback{asksBelow("/srv/payroll")}}
	for _, text := range []string{"file:READ /srv/payroll/a", "cmd view /srv/payroll/a", "cmd view /srv/payroll/*"} {
		assert.Equal(t, "ASK_USER USER", outcome(decide(t, chain, request(curator, text))), text)
		assert.Equal(t, "DENIED DEFAULT_DENY", outcome(decide(t, chain, request(plain, text))), text)
	}
	assert.Equal(t, "ALLOWED ACL", outcome(decide(t, chain, request(curator, "cmd view /srv/menu/a"))))
}

func TestAnAnswerSilencesOnlyWhatAskedForIt(t *testing.T) {
	read := request(curator, "file:READ /p/payroll/a")
	for name, chain := range map[string]policy.Chain{
		"a rule":              {Rules: rules(t, "ask file /p/payroll")},
		"a rule for curators": {Rules: index(t, forCurators("ask file /p/payroll"))},
		"a callback":          {Callbacks: []policy.Callback{asksBelow("/p/payroll")}, CallbackIDs: []string{"c1"}},
		"both":                {Rules: rules(t, "ask file /p/payroll"), Callbacks: []policy.Callback{asksBelow("/p/payroll")}},
	} {
		askedBy := decide(t, chain, read).AskedBy
		for _, answer := range []policy.Answer{
			{Type: policy.FileAccess, Resource: "/p", Result: policy.Allowed},
			{Type: policy.FileAccess, Resource: read.Resource, Exact: true, Result: policy.Allowed},
		} {
			for _, other := range [][]string{nil, {policy.AskedAsCurator}, askedBy[1:]} {
				answer.AskedBy = other
				chain.Memory = memory(t, answer)
				assert.Equal(t, "ASK_USER USER", outcome(decide(t, chain, read)), name)
			}
			answer.AskedBy = askedBy
			chain.Memory = memory(t, answer)
			assert.Equal(t, "ALLOWED REMEMBERED", outcome(decide(t, chain, read)), name)
		}
	}
}

func TestALimitedAnswerAllowsNoMoreThanWhatAsked(t *testing.T) {
	ask := changed("ask cmd report daily", func(r *policy.Rule) { r.CallerID = plain.ID })
	limited := func(of policy.Type, prefix string) policy.Answer {
		return policy.Answer{Type: of, Resource: prefix, Result: policy.Allowed, AskedBy: []string{ask.ID}, Limited: true}
	}
	chain := policy.Chain{Rules: index(t, ask), Memory: memory(t, limited(policy.CommandLine, "report"), limited(policy.FileAccess, "/srv/books"))}
	assert.Equal(t, "ALLOWED REMEMBERED", outcome(decide(t, chain, request(plain, "cmd report daily /srv/books/b"))))
	for _, text := range []string{"cmd report purge", "file:READ /srv/books/a", "cmd report daily > /srv/books/a"} {
		assert.Equal(t, "DENIED DEFAULT_DENY", outcome(decide(t, chain, request(plain, text))), text)
	}
	sibling := policy.Caller{ID: "caller-b", UserID: plain.UserID}
	assert.Equal(t, "DENIED DEFAULT_DENY", outcome(decide(t, chain, request(sibling, "cmd report daily"))))
	assert.Equal(t, "ASK_USER USER", outcome(decide(t, chain, request(curator, "file:READ /srv/books/a"))))
}

func TestCoversAHome(t *testing.T) {
	for want, folders := range map[bool]string{
		true:  `/ // ~ ~/ /home /home/dev /home/dev/work/.. file:/root /Users /users/Dev /var/home/dev /System/Volumes/Data/Users/dev C:\ C:\Users\dev`,
		false: `~/work /home/dev/work /root/work /srv /tmp /var/www /mnt/data C:\src \\host\share\work`,
	} {
		for folder := range strings.FieldsSeq(folders) {
			assert.Equal(t, want, policy.Prefix{Type: policy.FileAccess, Prefix: folder}.CoversAHome(), folder)
		}
	}
}
