package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func TestTheDefaultsAreSafe(t *testing.T) {
	t.Parallel()
	runHookCases(t, "testdata/defaults.jsonl")
}

func TestACommandIsJudgedByItsEffects(t *testing.T) {
	t.Parallel()
	runHookCases(t, "testdata/effects.jsonl")
}

var expectations = map[string][]string{
	"allowed": {"allow"}, "denied": {"deny"}, "not-allowed": {"ask", "deny"}, "not-denied": {"allow", "ask"},
}

// runHookCases runs a file in the format of testdata/README.md. Cases with the same presets share a server.
func runHookCases(t *testing.T, file string) {
	lines, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NotEmpty(t, lines)
	byPresets := map[string][]gjson.Result{}
	for line := range strings.Lines(string(lines)) {
		require.True(t, gjson.Valid(line), line)
		presets := strings.Join(Strings(gjson.Get(line, "presets")), " ")
		byPresets[presets] = append(byPresets[presets], gjson.Parse(line))
	}
	for presets, cases := range byPresets {
		shop := newTrustedShop(t, strings.Fields(presets))
		for _, c := range cases {
			got, why := shop.play(c)
			assert.Contains(t, expectations[c.Get("expect").Str], got, "%s\n%s", strings.TrimSpace(c.Raw), why)
		}
	}
}

// trustedShop is a clone in a laptop's home, which its owner trusted when connecting Claude Code.
type trustedShop struct {
	*Laptop
	t             *testing.T
	owner, caller *Client
	hook          string // the command in Claude Code's settings
}

func newTrustedShop(t *testing.T, presets []string) *trustedShop {
	server := Start(t)
	for _, name := range presets {
		server.Admin().Do(`mutation($name: String!) {aclPresetApply(name: $name) {warnings}}`, Vars{"name": name})
	}
	return connectTrustedShop(t, server)
}

func connectTrustedShop(t *testing.T, server *Server) *trustedShop {
	s := &trustedShop{Laptop: NewLaptop(t), t: t, owner: server.User("owner")}
	s.Write("shop/.git/HEAD", "ref: refs/heads/main\n")
	s.Write("shop/.git/config", "[remote \"origin\"]\n\turl = https://github.com/example/shop.git\n")
	s.As(s.owner).Do("connect", "claude-code", "--trust", "shop")
	s.hook = gjson.Get(s.Read(claudeSettings), "hooks.PreToolUse.0.hooks.0.command").Str
	s.caller = server.Bearer(gjson.Get(s.Read(claudeRecord), "token").Str)
	return s
}

// play returns allow, ask or deny, and the reason.
func (s *trustedShop) play(c gjson.Result) (got, why string) {
	c = gjson.Parse(strings.ReplaceAll(c.Raw, "/home/dev", s.Home))
	if first := c.Get("after"); first.Exists() {
		defer s.forgetAllBut(s.remembered())
		s.call("Bash", Vars{"command": first.Str}, func(id string) { s.approveAndRemember(id, c.Get("expect").Str == "allowed") })
	}
	if check, ok := c.Get("check").Value().(Vars); ok {
		decision := s.caller.Evaluate(check)
		return map[string]string{"ALLOWED": "allow", "ASK_USER": "ask", "DENIED": "deny"}[decision.Get("result").Str], decision.Get("reason").Str
	}
	tool, input := "Bash", Vars{"command": c.Get("command").Str}
	if other, ok := c.Get("input").Value().(Vars); ok {
		tool, input = c.Get("tool").Str, other
	}
	return s.call(tool, input, func(id string) { s.owner.Approve(id) })
}

// call runs the hook, and approves what it asks, so that a denial is never the person's.
func (s *trustedShop) call(tool string, input Vars, approve func(id string)) (got, why string) {
	var stdout strings.Builder
	command := s.Program(hookInput(s.Path("shop"), tool, input), "sh", "-c", s.hook)
	command.Stdout = &stdout
	require.NoError(s.t, command.Start())
	done := make(chan error, 1)
	go func() { done <- command.Wait() }()
	for asked := false; ; {
		select {
		case err := <-done:
			require.NoError(s.t, err, input)
			got, why, _ = strings.Cut(claudeSays(s.t, Output{Stdout: stdout.String()}), ": ")
			if asked && got == "allow" {
				return "ask", why
			}
			return got, why
		case <-time.After(20 * time.Millisecond):
			for _, id := range Strings(s.owner.Do(`{permissionRequests {nodes {id status}}}`, nil).Get(`nodes.#(status=="PENDING")#.id`)) {
				approve(id)
				asked = true
			}
		}
	}
}

// approveAndRemember remembers the narrowest or the widest suggestion for each part, and with none the exact request.
func (s *trustedShop) approveAndRemember(id string, narrowest bool) {
	remember, prefixes := Vars{"seconds": 3600}, []any{}
	request := s.owner.Do(`query($id: ID!) {permissionRequest(id: $id) {parts {suggestedPrefixes {permissionType prefix}}}}`, Vars{"id": id})
	for _, part := range request.Get("parts").Array() {
		suggested := part.Get("suggestedPrefixes").Array()
		if !narrowest {
			slices.Reverse(suggested)
		}
		if len(suggested) > 0 {
			prefixes = append(prefixes, suggested[0].Value())
			remember["prefixes"] = prefixes
		}
	}
	s.owner.Approve(id, Vars{"remember": remember})
}

func (s *trustedShop) remembered() []string {
	return Strings(s.owner.Do(`{rememberedAnswers {nodes {id}}}`, nil).Get("nodes.#.id"))
}

func (s *trustedShop) forgetAllBut(kept []string) {
	for _, id := range s.remembered() {
		if !slices.Contains(kept, id) {
			s.owner.Do(`mutation($id: ID!) {rememberedAnswerForget(id: $id) {id}}`, Vars{"id": id})
		}
	}
}

func TestACaseCanApplyAPresetAndRememberAnAnswer(t *testing.T) {
	t.Parallel()
	shop := newTrustedShop(t, []string{"coding"})
	for _, c := range [][2]string{
		{`{"command": "git status"}`, "allow"},
		{`{"after": "report sales 2025", "command": "report sales 2024", "expect": "not-allowed"}`, "allow"},
		{`{"command": "report sales 2024"}`, "ask"},
		{`{"after": "report sales 2025", "command": "report costs", "expect": "allowed"}`, "ask"},
	} {
		got, why := shop.play(gjson.Parse(c[0]))
		assert.Equal(t, c[1], got, "%s\n%s", c[0], why)
	}
}
