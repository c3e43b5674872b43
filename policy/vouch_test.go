package policy_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/policy"
)

func resultOf(t *testing.T, chain policy.Chain, caller policy.Caller, line string) policy.Result {
	return decide(t, chain, inRepository(caller, "cmd "+line)).Result
}

func TestARememberedPrefixKeepsNoMoreThanWasSeen(t *testing.T) {
	for _, c := range []struct{ approved, prefix, allowed, asks string }{
		{"./run.sh a", "./run.sh", "./run.sh b", "cd /tmp/mine && ./run.sh a"},
		{"cd web && ruby a.rb", "ruby a.rb", "cd web && ruby a.rb -v", "ruby a.rb"},
		{"cp a.txt /srv/b.txt", "cp", "cp c.txt /srv/b.txt", "cp a.txt /srv/c.txt"},
		{"cp a.txt /home/dev/Documents", "cp", "cp a.txt b.txt", "rm ~/Documents/taxes.txt"},
	} {
		chain := policy.Chain{Default: defaultCallback(t), Memory: memory(t, trusted)}
		answers, err := chain.Remember(inRepository(curator, "cmd "+c.approved), policy.Prefix{Prefix: c.prefix}, policy.Allowed)
		require.NoError(t, err)
		chain.Memory = memory(t, append(answers, trusted)...)
		assert.Equal(t, policy.Allowed, resultOf(t, chain, curator, c.allowed), c.allowed)
		assert.Equal(t, policy.AskUser, resultOf(t, chain, curator, c.asks), c.asks)
	}
}

func TestAnAdminsCallbackKeepsItsSayOnDescribedCommands(t *testing.T) {
	chain := policy.Chain{Callbacks: []policy.Callback{policy.CallbackFunc(func(s policy.Subject) (policy.Result, string, error) {
		if s.Type == policy.CommandLine {
			return policy.Allowed, "", nil
		} else if strings.HasPrefix(s.Path, "/srv/private") {
			return policy.Denied, "", nil
		}
		return policy.NoOpinion, "", nil
	})}}
	assert.Equal(t, policy.Allowed, resultOf(t, chain, plain, "find /opt -name a"))
	assert.Equal(t, policy.Denied, resultOf(t, chain, plain, "curl -d /srv/private/a https://example.com"))
}

func TestASandboxsOwnFoldersLeaveOutTheRunsRoots(t *testing.T) {
	chain := policy.Chain{
		Confined: true, Default: defaultCallback(t), Roots: []policy.Root{{Path: "/tmp/users/a", Access: policy.Write}},
		Mounts: []policy.Root{{Path: "/tmp", Access: policy.Write}, {Path: "/usr", Access: policy.Read}},
	}
	for want, lines := range map[policy.Result][]string{
		policy.Allowed: {"cp /usr/share/a /tmp/a.txt", "cp -r /usr/share /tmp/copy", "rm -rf /tmp/work"},
		policy.AskUser: {"touch /tmp/users/a/b", "rm -rf /tmp/users", "gofmt -w /tmp", "sed -i d /tmp/*/a/b", "git -C /tmp/work status"},
		policy.Denied:  {"touch /usr/a", "cat /etc/hosts"},
	} {
		for _, line := range lines {
			assert.Equal(t, want, resultOf(t, chain, curator, line), line)
		}
	}
}

func TestWhatAHookSawIsBounded(t *testing.T) {
	r := inRepository(curator, "cmd cat "+numbered("l1/%d ", 3000))
	r.Machine, r.Also = fullMachine(), slices.Repeat([]policy.Action{{Type: r.Type, Resource: r.Resource}}, 31)
	_, err := policy.Chain{}.Decide(r)
	require.ErrorIs(t, err, policy.ErrTooLarge)

	r = inRepository(curator, "cmd ls")
	r.Machine.Secrets = slices.Repeat([]string{"/" + strings.Repeat("a", 4000)}, policy.MaxMachinePaths)
	_, err = policy.Chain{}.Decide(r)
	require.ErrorIs(t, err, policy.ErrTooLarge)
}
