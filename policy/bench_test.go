package policy_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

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
		"accepted-patterns":     "rg " + strings.Repeat("-g a ", 4000) + strings.Repeat("b ", 4000),
		"accepted-braces":       "rg -g '{" + strings.Repeat("a,", 30_000) + "}" + strings.Repeat("b", 60_000) + "' x",
		"accepted-folders":      "git " + strings.Repeat("-C abcdefgh ", 4000) + "add " + strings.Repeat("a ", 4000),
		"accepted-suffixes":     "sed " + strings.Repeat("-ia ", 1000) + "p " + strings.Repeat("a ", 500),
		"accepted-copies":       "cp " + strings.Repeat("a ", 12_000),
		"accepted-tasks":        "make " + numbered("t%d ", 16_000),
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

func numbered(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

// BenchmarkTableSize shows that a line costs the same however many programs are described.
func BenchmarkTableSize(b *testing.B) {
	for _, n := range []int{1, 4000} {
		b.Run(fmt.Sprintf("programs=%d", n), func(b *testing.B) {
			programs, err := policy.ParsePrograms(numbered("tool%d: { flags: { switch: -v }, operands: read... }\n", n))
			require.NoError(b, err)
			chain := policy.Chain{Programs: programs, Default: defaultCallback(b), Memory: memory(b, trusted)}
			r := inRepository(curator, "cmd tool0 -v a.txt | sort")
			b.ReportAllocs()
			for b.Loop() {
				if d, err := chain.Decide(r); err != nil || d.Result != policy.Allowed {
					b.Fatal(d, err)
				}
			}
		})
	}
}

// fullMachine has as many of everything as it may. Its links lead to two folders, which so have many names.
func fullMachine() *policy.Machine {
	m := &policy.Machine{Home: "/home/dev"}
	for i := range policy.MaxMachinePaths {
		name := fmt.Sprintf("%s/%s%d", repository, strings.Repeat("a", 100), i)
		m.Scratch, m.Notes, m.Existing = append(m.Scratch, name+"s"), append(m.Notes, name+"n"), append(m.Existing, name+"e")
		m.Secrets, m.Settings = append(m.Secrets, name+"/no-secret"), append(m.Settings, name+"/settings")
		m.Links = append(m.Links, policy.Link{Path: fmt.Sprintf("%s/l%d", repository, i), Target: fmt.Sprintf("%s/t%d", repository, i%2)})
	}
	return m
}

// BenchmarkFullMachine times the costliest requests with what a hook saw. Some are refused as too large.
func BenchmarkFullMachine(b *testing.B) {
	chain := policy.Chain{Rules: index(b, seeds.Presets()["coding"]...), Default: defaultCallback(b), Memory: memory(b, trusted)}
	for name, c := range map[string]struct {
		line  string
		times int
	}{
		"words":   {"cmd cat " + numbered("f%d ", 16_000), 1},
		"linked":  {"cmd cat " + numbered("l1/%d ", 13_000), 1},
		"globs":   {"cmd cat " + strings.Repeat("*/../", 800) + "a " + strings.Repeat("*/a ", 16_000), 1},
		"deep":    {"cmd cat " + strings.Repeat(strings.Repeat("a/", 2000)+" ", 30), 1},
		"trees":   {"cmd grep -r x " + strings.Repeat(". ", 16_000), 1},
		"moves":   {"cmd " + strings.Repeat("mv "+numbered("f%d ", 30)+"d; ", 300), 1},
		"lines":   {"cmd cat " + numbered("l1/%d ", 3000), 32},
		"actions": {"file:WRITE l1/a", policy.MaxActions},
	} {
		b.Run(name, func(b *testing.B) {
			r := inRepository(curator, c.line)
			r.Machine, r.Also = fullMachine(), slices.Repeat([]policy.Action{{Type: r.Type, Resource: r.Resource, Access: r.Access}}, c.times-1)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := chain.Decide(r); err != nil && !errors.Is(err, policy.ErrTooLarge) {
					b.Fatal(err)
				}
			}
		})
	}
}
