package policy_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// allowsAll has every kind of allow that must not lift a hold.
func allowsAll(t *testing.T) policy.Chain {
	return policy.Chain{
		Rules:     index(t, forCurators("allow file /p"), forCurators("allow file *"), forCurators("allow cmd *")),
		Callbacks: []policy.Callback{says(policy.Allowed)},
		Memory: memory(t,
			policy.Answer{Type: policy.FileAccess, Resource: "/p", Result: policy.Allowed},
			policy.Answer{Type: policy.FileAccess, Resource: "/p/.git/config", Result: policy.Allowed}),
	}
}

func TestExamplesOfFilesThatRunLater(t *testing.T) {
	list, err := os.ReadFile("runslater.txt")
	require.NoError(t, err)
	chain := allowsAll(t)
	for line := range strings.Lines(string(list)) {
		verb, paths, _ := strings.Cut(strings.TrimSpace(line), " ")
		require.Contains(t, []string{"", "#", "kind", "files", "held", "ordinary"}, verb)
		want, isExample := map[string][]policy.Result{"held": {policy.AskUser, policy.Denied}, "ordinary": {policy.Allowed, policy.Allowed}}[verb]
		if !isExample {
			continue
		}
		for path := range strings.FieldsSeq(paths) {
			write := "file:WRITE " + path
			assert.Equal(t, want, []policy.Result{decide(t, chain, request(curator, write)).Result, decide(t, chain, request(plain, write)).Result}, path)
			assert.Equal(t, policy.Allowed, decide(t, chain, request(plain, "file:READ "+path)).Result, path)
		}
	}
}

func TestCommandsThatWriteFilesThatRunLater(t *testing.T) {
	for want, lines := range map[policy.Result][]string{
		policy.AskUser: {
			"echo x >> .git/hooks/pre-push", "cd .git/hooks && echo x > pre-push", "sh -c 'echo x > ~/.zshrc'", "echo x | tee .mcp.json",
			"cp /tmp/tasks.json .vscode/", "cp .mcp.json backup", "mv a Jenkinsfile", "ln -s /tmp/a .claude", "sed -i s/a/b/ .github/workflows/*.yml", "dd of=.envrc", "cp a .gi?/config",
			"git clone https://example.com/a.git",
		},
		policy.Allowed: {
			"cat .git/config", "git add .github/workflows/ci.yml", "cat .mcp.json > backup", "git commit -m 'Fix ci/.gitlab-ci.yml'",
			"find . -not -path './.git/*'", "rm build/*", "gofmt -w *.go", "cp a .claude/worktrees/x/",
			"grep -r x . --exclude-dir=.git", "git ls-remote https://example.com/a.git",
		},
	} {
		for _, line := range lines {
			r := request(curator, "cmd "+line)
			r.Cwd = "/p"
			assert.Equal(t, want, decide(t, allowsAll(t), r).Result, line)
		}
	}
}

func TestWhatLiftsAHold(t *testing.T) {
	const path = "/p/.github/workflows/ci.yml"
	exact := memory(t, policy.Answer{Type: policy.FileAccess, Resource: path, Access: policy.Write, Exact: true, Result: policy.Allowed})
	trusted := memory(t, policy.Answer{Type: policy.FileAccess, Resource: "/p", Result: policy.Allowed})
	for name, c := range map[string]struct {
		chain          policy.Chain
		plain, curator string
	}{
		"an exact answer":            {policy.Chain{Memory: exact}, "ALLOWED REMEMBERED", "ALLOWED REMEMBERED"},
		"a rule on the file":         {policy.Chain{Rules: index(t, forCurators("allow file "+path))}, "ALLOWED ACL", "ALLOWED ACL"},
		"that, after a wider one":    {policy.Chain{Rules: index(t, rule("allow file /p"), forCurators("allow file /p/.github/workflows"))}, "ALLOWED ACL", "ALLOWED ACL"},
		"that, and a trusted folder": {policy.Chain{Rules: rules(t, "allow file "+path), Memory: trusted}, "ALLOWED REMEMBERED", "ALLOWED REMEMBERED"},
		"a rule on a folder above":   {policy.Chain{Rules: index(t, forCurators("allow file /p/.github"))}, "DENIED DEFAULT_DENY", "ASK_USER USER"},
		"a rule on it that asks":     {policy.Chain{Rules: rules(t, "ask file "+path), Memory: trusted}, "ASK_USER USER", "ASK_USER USER"},
		"a deny":                     {policy.Chain{Rules: rules(t, "deny file /p"), Memory: exact}, "DENIED ENFORCED_RULE", "DENIED ENFORCED_RULE"},
		"a callback's deny":          {policy.Chain{Callbacks: []policy.Callback{says(policy.Denied)}, Memory: exact}, "DENIED CALLBACK", "DENIED CALLBACK"},
	} {
		assert.Equal(t, c.plain, outcome(decide(t, c.chain, request(plain, "file:WRITE "+path))), name)
		assert.Equal(t, c.curator, outcome(decide(t, c.chain, request(curator, "file:WRITE "+path))), name)
	}

	d := decide(t, policy.Chain{}, request(curator, "file:WRITE "+path))
	assert.Equal(t, "it writes "+path+", which can run code later (a CI system's settings), so a person must decide", d.Reason)
	assert.Empty(t, d.Parts[0].Suggestions)
}
