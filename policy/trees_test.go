package policy_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gatehouse-agents/gatehouse/policy"
)

func TestGitPrintsNoContentsOverADenyBelow(t *testing.T) {
	chainWith := workshop(t)
	open := chainWith(t)
	guarded := chainWith(t, policy.Rule{ID: "payroll", Type: policy.FileAccess, Prefix: repository + "/payroll", Result: policy.Denied, Enforced: true})
	for line, want := range map[string]policy.Result{
		"git grep salary":       policy.AskUser,
		"git diff":              policy.AskUser,
		"git diff main --":      policy.AskUser,
		"git diff-tree -p HEAD": policy.AskUser,
		"git range-diff a...b":  policy.AskUser,
		"git show":              policy.AskUser,
		"git cat-file -p 1a2b":  policy.AskUser,
		"git log -p":            policy.AskUser,
		"git log -S salary":     policy.AskUser,
		"git reflog -p":         policy.AskUser,
		"git stash show -p":     policy.AskUser,
		"git stash list -p":     policy.AskUser,
		"git status -v":         policy.AskUser,
		"git status":            policy.Allowed,
		"git log --oneline":     policy.Allowed,
		"git blame src/a.go":    policy.Allowed,
	} {
		assert.Equal(t, policy.Allowed, decide(t, open, inRepository(curator, "cmd "+line)).Result, line)
		assert.Equal(t, want, decide(t, guarded, inRepository(curator, "cmd "+line)).Result, line)
	}
}

func TestAnAdminsOwnAllowCoversATreeButNotWhatIsNamed(t *testing.T) {
	chain := policy.Chain{
		Rules:   index(t, rule("deny file /p/private"), forCurators("allow cmd *")),
		Default: defaultCallback(t),
	}
	for line, want := range map[string]policy.Result{
		"grep -r x .":                     policy.Allowed,
		"grep -r x src":                   policy.Allowed,
		"grep -r x private":               policy.Denied,
		"grep -r x '--include=.env*' src": policy.AskUser,
		"tee .git/hooks/pre-commit":       policy.AskUser,
		"tee .env":                        policy.AskUser,
	} {
		r := request(curator, "cmd "+line)
		r.Cwd, r.Machine = "/p", &policy.Machine{Home: "/home/dev", Secrets: []string{"/p/src/.env"}}
		assert.Equal(t, want, decide(t, chain, r).Result, line)
	}
}
