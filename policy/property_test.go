package policy_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// TestMain seeds the property tests. Flags on the command line still win.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func oneOf[T any](t *rapid.T, values ...T) T { return rapid.SampledFrom(values).Draw(t, "") }

func joined(t *rapid.T, pieces ...string) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 10).Draw(t, "pieces"), "")
}

func TestIndexAgreesWithAFirstMatchScan(t *testing.T) {
	spell := func(of policy.Type, steps []string) string {
		switch of {
		case policy.FileAccess:
			return "/" + strings.Join(steps, "/")
		case policy.NetworkAccess:
			labels := slices.Clone(steps)
			slices.Reverse(labels)
			return strings.Join(labels, ".")
		case policy.CommandLine:
			return strings.Join(steps, " ")
		default:
			return strings.Join(steps, ".")
		}
	}
	steps := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "ab", "b"}), 1, 3)
	rapid.Check(t, func(t *rapid.T) {
		of, resource := oneOf(t, policy.FileAccess, policy.NetworkAccess, policy.CommandLine, policy.Function), steps.Draw(t, "resource")
		var list []policy.Rule
		want := ""
		for i := range rapid.IntRange(0, 30).Draw(t, "rules") {
			r, prefix := policy.Rule{
				ID: strconv.Itoa(i), Type: oneOf(t, of, of, policy.DataAccess), Result: oneOf(t, policy.Allowed, policy.Denied, policy.AskUser), Enforced: oneOf(t, true, false),
				UserID: oneOf(t, "", "user-a", "user-b"), CallerID: oneOf(t, "", "caller-a", "caller-b"), ExpiresAt: oneOf(t, time.Time{}, now.Add(time.Hour), now),
			}, steps.Draw(t, "prefix")
			if r.Prefix = spell(r.Type, prefix); i%9 == 8 {
				r.Prefix, prefix = "*", nil
			}
			if r.Type == policy.FileAccess {
				r.Access = oneOf(t, policy.AnyAccess, policy.Read, policy.Write)
			}
			inForce := r.Type == of && r.UserID != "user-b" && r.CallerID != "caller-b" && !r.ExpiresAt.Equal(now) && r.Access != policy.Write
			if want == "" && inForce && len(prefix) <= len(resource) && slices.Equal(prefix, resource[:len(prefix)]) {
				want = r.ID
			}
			list = append(list, r)
		}
		d := decide(t, policy.Chain{Rules: index(t, list...)}, policy.Request{Type: of, Resource: spell(of, resource), Access: policy.Read, Caller: plain, Now: now})
		require.Equal(t, want, strings.Join(d.RuleIDs, ","))
	})
}

func TestCanonicalTwiceChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		requireStableCanonicalForm(t, policy.FileAccess, oneOf(t, "/", "//", `C:\`, `\\`, `\\?\`, "~/")+joined(t, "/", `\`, "..", ".", "a", "É", "e\u0301", " ", ":", "İ"))
		requireStableCanonicalForm(t, policy.NetworkAccess, oneOf(t, "", "HTTPS://", "http://u@")+oneOf(t, "A.example.", "bücher.example", "[::FFFF:1.2.3.4]", "[::1]")+
			oneOf(t, "/", ":443/", ":80/")+joined(t, "/", "..", "a", "%2F", "%2e", "%", "?", "#", "é"))
		requireStableCanonicalForm(t, policy.CommandLine, "a "+joined(t, " ", "b", `"c d"`, `'e"'`, `\'`, `\ `, "$'\\t'", `"$X"`, "*", "=", "''", `\#`))
	})
}

// anyLine draws a line in which inner runs.
func anyLine(t *rapid.T, inner string) string {
	quoted := func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }
	for range rapid.IntRange(0, 5).Draw(t, "layers") {
		other := oneOf(t, "ls", "cd /a", "echo 'a; b' > /a", "A=1", "exit", "$X", "f() { ls; }", "cat <<< a")
		switch form := oneOf(t, "%[2]s; %[1]s", "%s && %s", "%[2]s || %[1]s", "%s | %s", "%s & %s", "%[2]s # a\n%[1]s", "( %s ); %s", "{ %s; } 2>&1; %s",
			`echo "$( %s )"; %s`, "cat <( %s ) <( %s )", "if %[2]s; then %[1]s; fi", "while %s; do %s; done", "case a in a) %s;; b) %s;; esac", "B=${C:-$( %s )}; %s",
			"sh -c ", "eval ", "env A=1 timeout 5 bash -lc ", "sudo -u a xargs sh -c ", "sh <<< "); {
		case strings.Contains(form, "%"):
			inner = fmt.Sprintf(form, inner, other)
		default:
			inner = form + quoted(inner)
		}
	}
	return inner
}

func TestADeniedCommandIsNeverAllowed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		chain := policy.Chain{
			Rules:     rules(t, "deny cmd rm", "deny cmd git push", "allow cmd *", "allow file *"),
			Callbacks: []policy.Callback{says(oneOf(t, policy.Allowed, policy.NoOpinion))},
		}
		r := request(oneOf(t, plain, curator), "cmd "+anyLine(t, oneOf(t, "rm a", "/bin/rm a", `r"m" a`, "nice rm a", "git push", "git -C a push")))
		chain.Memory = memory(t, policy.Answer{Type: r.Type, Resource: r.Resource, Exact: true, Result: policy.Allowed})
		require.Equal(t, "DENIED ENFORCED_RULE", outcome(decide(t, chain, r)), r.Resource)
	})
}

func TestAnErrorNeverAllows(t *testing.T) {
	everything := rules(t, "allow cmd *", "allow file *", "allow net *", "allow fn *")
	rapid.Check(t, func(t *rapid.T) {
		r := request(plain, oneOf(t, "cmd "+anyLine(t, "ls"), "file /a", "net a.example", "fn a"))
		chain := policy.Chain{Rules: everything, Memory: memory(t, policy.Answer{Type: r.Type, Resource: r.Resource, Exact: true, Result: policy.Allowed})}
		require.Equal(t, policy.Allowed, decide(t, chain, r).Result)

		broken := chain
		broken.Callbacks = []policy.Callback{says(policy.NoOpinion), fails(oneOf(t, policy.Allowed, policy.NoOpinion, policy.AskUser)), says(policy.Allowed)}
		require.Equal(t, policy.Denied, decide(t, broken, r).Result)

		r.Resource += oneOf(t, "\x00", "\xff")
		d, err := chain.Decide(r)
		require.Error(t, err)
		require.Equal(t, policy.Denied, d.Result)
	})
}

// A plain line skips the parser, and one that ends in a newline does not.
func TestPlainLinesAreReadAsTheParserReadsThem(t *testing.T) {
	chain := policy.Chain{Rules: rules(t, "deny cmd rm", "deny file /proj/b", "allow cmd *")}
	words := strings.Fields(`a b rm -c -- A=1 A+=1 PATH=. @test a,b +x 1 : . /proj/b cd env sh time let export declare typeset local readonly nameref
		if then elif else fi for in do done while until case esac select function coproc`)
	rapid.Check(t, func(t *rapid.T) {
		line := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 1, 4).Draw(t, "words"), oneOf(t, " ", "  "))
		r := request(plain, "cmd "+line)
		r.Cwd = "/proj"
		got := outcome(decide(t, chain, r))
		r.Resource += "\n"
		require.Equal(t, outcome(decide(t, chain, r)), got)
	})
}
