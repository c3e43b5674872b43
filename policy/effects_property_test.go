package policy_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/gatehouse-agents/gatehouse/policy"
	"github.com/gatehouse-agents/gatehouse/seeds"
)

const repository = "/home/dev/shop"

var trusted = policy.Answer{Type: policy.FileAccess, Resource: repository, Result: policy.Allowed}

// workshop is a chain with both presets after the given rules, and the repository trusted.
func workshop(t *testing.T) func(require.TestingT, ...policy.Rule) policy.Chain {
	presets, defaults := seeds.Presets(), defaultCallback(t)
	return func(t require.TestingT, first ...policy.Rule) policy.Chain {
		return policy.Chain{Rules: index(t, slices.Concat(first, presets["coding"], presets["services"])...), Memory: memory(t, trusted), Default: defaults}
	}
}

func inRepository(caller policy.Caller, text string) policy.Request {
	r := request(caller, text)
	r.Cwd, r.Machine = repository, &policy.Machine{Home: "/home/dev", Scratch: []string{"/tmp/mine"}}
	return r
}

// tableExamples returns the examples of the program table that can be split at blanks.
func tableExamples(t *testing.T) (examples [][]string) {
	files, err := filepath.Glob("internal/program/table/*.yaml")
	require.NoError(t, err)
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		var programs map[string]any
		require.NoError(t, yaml.Unmarshal(text, &programs))
		for _, name := range slices.Sorted(maps.Keys(programs)) {
			entry, _ := programs[name].(map[string]any)
			lines, _ := entry["examples"].(map[string]any)
			for _, line := range slices.Sorted(maps.Keys(lines)) {
				if !strings.ContainsAny(line, `'"\$`) {
					examples = append(examples, strings.Fields(line))
				}
			}
		}
	}
	require.Greater(t, len(examples), 500)
	return examples
}

func TestAnAdminsObjectionHoldsForDescribedCommands(t *testing.T) {
	examples, chainWith := tableExamples(t), workshop(t)
	rapid.Check(t, func(t *rapid.T) {
		words := slices.Clone(oneOf(t, examples...))
		objection := policy.Rule{
			ID: "objection", Type: policy.CommandLine, Prefix: filepath.Base(words[0]),
			Result: oneOf(t, policy.Denied, policy.AskUser), Enforced: oneOf(t, true, false), IncludeCurators: oneOf(t, true, false),
		}
		if at := rapid.IntRange(0, len(words)-1).Draw(t, "word"); at > 0 && words[at][0] != '-' {
			words[at] = repository + "/private/a"
			objection.Type, objection.Prefix = policy.FileAccess, repository+"/private"
		}
		if objection.Validate() != nil {
			t.Skip("no rule can name this program")
		}
		chain := chainWith(t, objection)
		if objection.Result == policy.Denied && !objection.Enforced {
			chain.Memory = nil // A person's answer outranks such a deny.
		}
		line := strings.Join(words, " ")
		d := decide(t, chain, inRepository(policy.Caller{Curator: oneOf(t, true, false)}, "cmd "+line))
		require.NotEqual(t, policy.Allowed, d.Result, line)
		// The commands that the default callback lists by name, such as ls, come before any rule but an enforced deny.
		listed := (!objection.Enforced || objection.Result != policy.Denied) && slices.Contains(seeds.DefaultCallback().AllowedCommands, words[0])
		if d = decide(t, chain, inRepository(curator, "cmd "+line)); !listed {
			require.NotEqual(t, policy.Allowed, d.Result, "%s: %s", line, d.Reason)
		}
	})
}

func TestAnUnknownFlagNeverTurnsAnAskIntoAnAllow(t *testing.T) {
	chain := workshop(t)(t)
	for _, words := range tableExamples(t) {
		if decide(t, chain, inRepository(curator, "cmd "+strings.Join(words, " "))).Result == policy.Allowed {
			continue
		}
		for at := 1; at <= len(words); at++ {
			if words[at-1][0] == '-' && at < len(words) {
				continue // There it could be the flag's value.
			}
			for _, flag := range []string{"--no-such-flag", "--no-such-flag=1"} {
				line := strings.Join(slices.Insert(slices.Clone(words), at, flag), " ")
				require.NotEqual(t, policy.Allowed, decide(t, chain, inRepository(curator, "cmd "+line)).Result, line)
			}
		}
	}
}

func TestACommandIsAllowedOnlyWhereItsToolWouldBe(t *testing.T) {
	chainWith := workshop(t)
	commands := map[string][]string{
		"file:READ":  {"cat @", "head -n 3 @", "grep x @", "sed -n 1p @", "jq . @", "sort @", "cp @ /tmp/mine/a", "diff /dev/null @", "base64 @", "awk 1 @"},
		"file:WRITE": {"tee @", "touch @", "cp /tmp/mine/a @", "sed -i s/a/b/ @", "sort -o @", "uniq - @", "rm @", "mv /tmp/mine/a.txt @", "go build -o @"},
		"net":        {"curl -s @", "wget -qO- @", "git ls-remote @"},
	}
	folders := []string{repository, repository + "/sub", repository + "/.git", "/home/dev", "/home/dev/.ssh", "/home/dev/go/pkg/mod", "/etc", "/tmp/mine", "/tmp/theirs"}
	hosts := []string{"example.org", "api.github.com", "docs.rs", "localhost:2375", "script.google.com"}
	rapid.Check(t, func(t *rapid.T) {
		var list []policy.Rule
		for range rapid.IntRange(0, 4).Draw(t, "rules") {
			r := policy.Rule{Result: oneOf(t, policy.Allowed, policy.Denied, policy.AskUser), Enforced: oneOf(t, true, false), IncludeCurators: oneOf(t, true, false)}
			if r.Type = oneOf(t, policy.FileAccess, policy.NetworkAccess); r.Type == policy.FileAccess {
				r.Prefix = oneOf(t, folders...)
			} else {
				r.Prefix = oneOf(t, hosts...)
			}
			r.Access = oneOf(t, policy.AnyAccess, policy.Read, policy.Write)
			list = append(list, r)
		}
		chain, tool := chainWith(t, list...), oneOf(t, "file:READ", "file:WRITE", "net")
		target := oneOf(t, folders...) + oneOf(t, "/a.txt", "/.env", "/.bashrc", "/.claude/settings.json")
		if tool == "net" {
			target = "https://" + oneOf(t, hosts...) + "/a"
		}
		caller := policy.Caller{Curator: oneOf(t, true, false), UseDefaultCallback: oneOf(t, true, false)}
		line := strings.ReplaceAll(oneOf(t, commands[tool]...), "@", target)
		if decide(t, chain, inRepository(caller, "cmd "+line)).Result == policy.Allowed {
			require.Equal(t, policy.Allowed, decide(t, chain, inRepository(caller, tool+" "+target)).Result, line)
		}
	})
}
