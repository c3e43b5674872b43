package policy_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gatehouse-agents/gatehouse/policy"
)

func TestRememberedAnswers(t *testing.T) {
	answer := func(text string, exact bool, result policy.Result) policy.Answer {
		r := request(curator, text)
		return policy.Answer{Type: r.Type, Resource: r.Resource, Access: r.Access, Exact: exact, Result: result, Cwd: "/proj"}
	}
	const exact, prefix, allowed, denied, asks = true, false, policy.Allowed, policy.Denied, policy.AskUser
	for _, c := range []struct {
		answer       policy.Answer
		request, cwd string
		want         policy.Result
	}{
		{answer("cmd make clean > log", exact, allowed), "cmd make clean > log", "/proj/", allowed},
		{answer("cmd make clean", exact, allowed), "cmd make clean", "/other", asks},
		{answer("cmd make clean", exact, allowed), "cmd make clean all", "/proj", asks},
		{answer("cmd make clean", exact, allowed), "cmd PATH=. make clean", "/proj", asks},
		{answer("cmd make clean", exact, denied), "cmd ls; env 'make'  clean", "/proj", denied},
		{answer("cmd view", prefix, allowed), "cmd view a && view b", "/other", allowed},
		{answer("cmd view", prefix, allowed), "cmd view a && tool", "/proj", asks},
		{answer("cmd make", prefix, allowed), "cmd make test && make lint", "/proj", allowed},
		{answer("cmd make", prefix, allowed), "cmd make test", "/other", asks},
		{answer("cmd make", prefix, allowed), "cmd make deploy", "/proj", asks},
		{answer("cmd make deploy", prefix, allowed), "cmd make -j4 deploy", "/proj", allowed},
		{answer("cmd ./run", prefix, allowed), "cmd ./run a", "/proj", allowed},
		{answer("cmd ./run", prefix, allowed), "cmd ./run a", "/other", asks},
		{answer("cmd ./run", prefix, allowed), "cmd cd /other && ./run a", "/proj", asks},
		{answer("cmd git push", prefix, denied), "cmd git -C a push", "/proj", denied},
		{answer("file:READ a", exact, allowed), "file:READ /proj/./a", "", allowed},
		{answer("file:READ a", exact, allowed), "file /proj/a", "", asks},
		{answer("file:READ a", exact, allowed), "file:READ /proj/a/b", "", asks},
		{answer("file:READ a", exact, denied), "cmd cat a", "/proj", denied},
		{answer("file:WRITE /proj", prefix, allowed), "cmd ls > a", "/proj", allowed},
		{answer("net https://a.example/b?c", exact, allowed), "net HTTPS://A.example:443/b?c", "", allowed},
		{answer("net https://a.example/b?c", exact, allowed), "net https://a.example/b?d", "", asks},
	} {
		r := request(curator, c.request)
		r.Cwd = c.cwd
		assert.Equal(t, c.want, decide(t, policy.Chain{Memory: memory(t, c.answer), Default: defaultCallback(t)}, r).Result, "%+v", c)
	}
	for _, change := range []func(*policy.Answer){
		func(a *policy.Answer) { a.CallerID = "caller-b" },
		func(a *policy.Answer) { a.ConversationID = "another" },
		func(a *policy.Answer) { a.ExpiresAt = now },
	} {
		a := answer("fn a", exact, allowed)
		change(&a)
		assert.Equal(t, asks, decide(t, policy.Chain{Memory: memory(t, a)}, request(curator, "fn a")).Result, "%+v", a)
	}
	require.Error(t, answer("cmd *", prefix, allowed).Validate())
	require.Error(t, answer("cmd ls", exact, asks).Validate())
}

func TestSuggest(t *testing.T) {
	for text, want := range map[string][]string{
		"cmd git commit -m a":                 {"git commit", "/home/user-a/proj"},
		"cmd timeout 5 tool switch dev":       {"tool switch dev", "tool switch", "tool"},
		"cmd npm run lint && mkdir -p a":      {"npm run lint", "mkdir", "/home/user-a/proj/a", "/home/user-a/proj"},
		"cmd python3.12 -m pytest -x":         {"python3.12 -m pytest"},
		"cmd bash scripts/a.sh":               {"bash scripts/a.sh"},
		"cmd bash -c 'tool a.txt'":            {"tool"},
		"cmd python -c 'print(1)'":            nil,
		"cmd sqlite3 a.db .tables":            nil,
		"cmd /usr/bin/node":                   nil,
		"cmd uv run python a.py":              {"uv run python a.py"},
		"cmd pnpm --filter web run storybook": {"pnpm run storybook"},
		"cmd kubectl delete pod a":            nil,
		"cmd git -C a status":                 {"git status", "/home/user-a/proj/a", "/home/user-a/proj"},
		"cmd $X a":                            nil,
		"file /home/user-a/proj/src/a.go":     {"/home/user-a/proj/src/a.go", "/home/user-a/proj/src", "/home/user-a/proj"},
		"file /home/user-a/notes.txt":         {"/home/user-a/notes.txt"},
		"file /etc/hosts":                     {"/etc/hosts"},
		"net https://u:p@a.example/b/c/d?e":   {"a.example/b/c", "a.example/b", "a.example"},
		"net http://[2001:db8::1]:8080":       {"[2001:db8::1]:8080"},
		"fn notes.read":                       {"notes.read", "notes"},
	} {
		r := request(curator, text)
		r.Cwd = "/home/user-a/proj"
		var got []string
		asked, err := policy.Chain{}.Explain(r)
		require.NoError(t, err)
		for _, part := range asked.Parts {
			for _, prefix := range part.Suggestions {
				got = append(got, prefix.Prefix)
			}
		}
		assert.Equal(t, want, got, text)
	}
}

func TestCovers(t *testing.T) {
	r := request(curator, "cmd git commit -m a > /proj/log/a")
	got, err := policy.Covers(r, policy.Prefix{Prefix: `cli: "git"  commit`})
	require.NoError(t, err)
	assert.Equal(t, policy.Prefix{Type: policy.CommandLine, Prefix: "git commit"}, got)

	got, err = policy.Covers(r, policy.Prefix{Type: policy.FileAccess, Prefix: "/proj//log/"})
	require.NoError(t, err)
	assert.Equal(t, policy.Prefix{Type: policy.FileAccess, Prefix: "/proj/log", Access: policy.Write}, got)

	for _, prefix := range []string{"*", "cli:*", "", "git push", "gi"} {
		_, err = policy.Covers(r, policy.Prefix{Prefix: prefix})
		require.Error(t, err, prefix)
	}
}

func TestAHomeInAnUnusualPlaceIsNeitherSuggestedNorRemembered(t *testing.T) {
	r := request(curator, "file:READ /srv/people/dev/taxes.txt")
	r.Machine = &policy.Machine{Home: "/srv/people/dev"}
	file := policy.Prefix{Type: policy.FileAccess, Prefix: r.Resource, Access: policy.Read}
	assert.Equal(t, []policy.Prefix{file}, decide(t, policy.Chain{}, r).Parts[0].Suggestions)
	for _, folder := range []string{"/srv/people/dev", "/srv/people"} {
		_, err := policy.Chain{}.Remember(r, policy.Prefix{Prefix: folder}, policy.Allowed)
		require.ErrorContains(t, err, "whole home")
		_, err = policy.Chain{}.Remember(r, policy.Prefix{Prefix: folder}, policy.Denied)
		require.NoError(t, err)
	}
}
