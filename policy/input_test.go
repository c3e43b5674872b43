package policy_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/policy"
)

func TestBadRequestsAreErrorsThatDeny(t *testing.T) {
	chain := policy.Chain{Rules: rules(t, "allow cmd *", "allow file *", "allow net *")}
	for message, r := range map[string]policy.Request{
		"NUL":               request(plain, "file /a\x00b"),
		"NUL byte":          request(plain, "file file:///a%00b"),
		"empty":             request(plain, "cmd cli: "),
		"does not agree":    request(plain, "net file:/etc"),
		"UTF-8":             request(plain, "file /\xff"),
		"permission type":   {Resource: "a"},
		"unknown access":    request(plain, "file:read /a"),
		"tool:action":       {Type: policy.CommandLine, Resource: "ls", Tool: "shell"},
		"working directory": {Type: policy.CommandLine, Resource: "ls", Cwd: "\x00"},
	} {
		d, err := chain.Decide(r)
		require.ErrorContains(t, err, message)
		require.NotErrorIs(t, err, policy.ErrTooLarge)
		assert.Equal(t, policy.Denied, d.Result)
		_, refused := chain.Guard(r)
		assert.True(t, refused)
	}
}

func nest(open, middle, end string, n int) string {
	return strings.Repeat(open, n) + middle + strings.Repeat(end, n)
}

var oversized = map[string]string{
	"length":        strings.Repeat("a", 128<<10+1),
	"substitutions": nest("a $(", "a", ")", 33),
	"unclosed":      strings.Repeat("$(", 60_000),
	"subshells":     nest("( ", "a", " )", 30_000),
	"parameters":    "a " + nest("${a:-", "a", "}", 20_000),
	"arithmetic":    "a $((" + strings.Repeat("1+", 60_000) + "1))",
	"wrappers":      nest("env ", "a", "", 10_000),
	"evals":         nest("eval ", "a", "", 10_000),
	"chain":         nest("a&&", "a", "", 40_000),
	"commands":      strings.Repeat("a;", 513),
	"words":         strings.Repeat("a ", 20_000),
	"deep folder":   "cd " + strings.Repeat("/a", 2000) + " && " + strings.Repeat("a ", 16_000),
	"braces":        "a " + strings.Repeat("{a,b}", 40),
}

func TestLimits(t *testing.T) {
	chain := policy.Chain{Rules: rules(t, "allow cmd *", "allow file *")}
	for name, line := range oversized {
		d, err := chain.Decide(request(plain, "cmd "+line))
		require.ErrorIs(t, err, policy.ErrTooLarge, name)
		assert.Equal(t, policy.Denied, d.Result, name)
	}
	for name, line := range map[string]string{
		"nesting":         nest("a \"$(", "a "+strings.Repeat("b ", 2000), ")\"", 32),
		"slices":          "a " + nest("${a:", "1", "}", 30),
		"commands":        nest("a&&", "a", "", 511),
		"quoted brackets": "cat > /a <<'E'\n" + strings.Repeat("$(({[", 20_000) + "\nE",
	} {
		assert.Equal(t, policy.Allowed, decide(t, chain, request(plain, "cmd "+line)).Result, name)
	}
}

func TestMalformedRulesNameTheRemedy(t *testing.T) {
	for text, message := range map[string]string{
		"deny cmd  ":                "empty",
		"deny cmd a && b":           "one command",
		"deny cmd A=1 b":            "one command",
		"deny cmd git push *":       "leave it out",
		"deny cmd file:/a":          "does not agree",
		"deny cmd:READ cat":         "leave the access out",
		"deny file .env":            "absolute path",
		"deny file /proj/**":        "leave out the *",
		"deny net *.example.com":    "leave out the *",
		"deny net 10.0.0.0/33":      "CIDR",
		"deny net 010.0.0.1":        "ambiguous",
		"deny net a.example:port":   "port",
		"deny net a.example/b?c=d":  "query",
		"deny net a.example b.test": "valid name",
		"deny fn notes.*":           "leave out the *",
		"permit fn notes":           "unknown result",
	} {
		require.ErrorContains(t, rule(text).Validate(), message, text)
	}
	_, err := policy.NewRules([]policy.Rule{rule("deny cmd rm"), rule("deny file a")})
	require.ErrorContains(t, err, "rule 2")
}

func TestMalformedDefaultsNameTheField(t *testing.T) {
	for field, d := range map[string]policy.Defaults{
		"allowedHosts":    {AllowedHosts: []string{"*.example"}},
		"deniedHostWords": {DeniedHostWords: []string{""}},
		"secretFiles":     {SecretFiles: []string{"*"}},
		"deniedCommands":  {DeniedCommands: []string{"a | b"}},
		"diskDevices":     {DiskDevices: []string{""}},
	} {
		_, err := d.Compile()
		require.ErrorContains(t, err, field)
	}
}

func TestHiddenBy(t *testing.T) {
	hidden := func(earlier, later policy.Rule) bool {
		_, ok := index(t, earlier, later).HiddenBy(1)
		return ok
	}
	for pair, want := range map[[2]string]bool{
		{"allow cmd git", "deny cmd git push"}:              true,
		{"deny cmd rm -r", "allow cmd rm -rf build"}:        true,
		{"deny cmd git push", "allow cmd git"}:              false,
		{"allow cmd *", "deny cmd rm"}:                      true,
		{"allow cmd rm", "deny cmd *"}:                      false,
		{"allow file /a", "deny file:WRITE /a/b"}:           true,
		{"allow file:READ /a", "deny file /a/b"}:            false,
		{"allow net example.com", "deny net a.example.com"}: true,
		{"deny net a.example:22", "allow net a.example"}:    false,
		{"deny net 10.0.0.0/8", "allow net 10.1.0.0/16"}:    true,
		{"deny net 10.0.0.0/16", "allow net 10.0.0.0/8"}:    false,
		{"deny net 10.0.0.0", "allow net 10.0.0.0/8"}:       false,
		{"allow fn a", "deny data a"}:                       false,
	} {
		assert.Equal(t, want, hidden(rule(pair[0]), rule(pair[1])), pair)
	}
	forUser := changed("allow fn a", func(r *policy.Rule) { r.UserID = "user-a" })
	assert.True(t, hidden(rule("deny fn a"), forUser))
	assert.False(t, hidden(forUser, rule("deny fn a")))
	assert.False(t, hidden(changed("allow fn a", func(r *policy.Rule) { r.ExpiresAt = now.Add(time.Hour) }), rule("deny fn a")))
}
