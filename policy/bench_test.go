package policy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gatehouse-agents/gatehouse/policy"
	"github.com/gatehouse-agents/gatehouse/seeds"
)

// manyRules returns n rules, of which only the last four match the benchmark's requests.
func manyRules(b *testing.B, n int) *policy.Rules {
	shapes := []string{
		"allow file /proj/p%d", "deny file /proj/app/s%d", "allow net h%d.example.com", "deny net api.example.com/p%d",
		"allow cmd git alias%d", "deny cmd git hook%d", "deny cmd rm -r /data/d%d", "deny net 2001:db8:%d::/48",
	}
	var texts []string
	for i := range n - 4 {
		texts = append(texts, fmt.Sprintf(shapes[i%len(shapes)], i))
	}
	return rules(b, append(texts, "allow file /proj/app", "allow net example.com", "allow cmd git", "allow cmd rm")...)
}

func BenchmarkDecide(b *testing.B) {
	for _, text := range []string{
		"file:READ /proj/app/src/main.go", "net https://api.example.com/v1/users", "cmd git status --short && rm -r build > out.log",
	} {
		for _, n := range []int{100, 10_000} {
			b.Run(fmt.Sprintf("%s/rules=%d", strings.Fields(text)[0], n), func(b *testing.B) {
				chain, r := policy.Chain{Rules: manyRules(b, n)}, request(plain, text)
				r.Cwd = "/proj/app"
				b.ReportAllocs()
				for b.Loop() {
					if d, err := chain.Decide(r); err != nil || d.Result != policy.Allowed {
						b.Fatal(d, err)
					}
				}
			})
		}
	}
}

// BenchmarkLargeLines times refusals, and the costliest lines within the limits.
func BenchmarkLargeLines(b *testing.B) {
	chain := policy.Chain{Rules: rules(b, "deny cmd git push -f", "deny file /srv/a", "allow cmd *"), Default: defaultCallback(b)}
	lines := map[string]string{
		"accepted-words":        "git push " + strings.Repeat("a/b ", 16_000),
		"accepted-expansions":   "git " + strings.Repeat("$a ", 16_000),
		"accepted-unparsed":     strings.Repeat("git push ", 14_000) + "'",
		"accepted-brackets":     "a " + strings.Repeat("[a]b", 30_000),
		"accepted-sed":          "sed '" + strings.Repeat("s/a/b/;", 18_000) + "'",
		"accepted-placeholders": "xargs " + strings.Repeat("-Ia ", 8000) + strings.Repeat("b ", 8000),
		"accepted-settings":     "git " + strings.Repeat("-c a=bcdefghi ", 8000),
		"accepted-options":      "env -" + strings.Repeat("i", 120_000) + " a",
	}
	for name, line := range oversized {
		lines["refused-"+name] = line
	}
	for name, line := range lines {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := chain.Decide(request(curator, "cmd "+line)); (err != nil) != strings.HasPrefix(name, "refused") {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkSimpleCommand times the commonest check: one plain command, with the preset and the default callback.
func BenchmarkSimpleCommand(b *testing.B) {
	chain := policy.Chain{Rules: index(b, seeds.Presets()["coding"]...), Default: defaultCallback(b)}
	chain.Memory = memory(b, policy.Answer{Type: policy.FileAccess, Resource: "/proj/app", Result: policy.Allowed})
	for _, line := range []string{"git status --short", "CI=1 go test ./..."} {
		b.Run(line, func(b *testing.B) {
			r := request(curator, "cmd "+line)
			r.Cwd = "/proj/app"
			b.ReportAllocs()
			for b.Loop() {
				if d, err := chain.Decide(r); err != nil || d.Result != policy.Allowed {
					b.Fatal(d, err)
				}
			}
		})
	}
}
