package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func rememberPrefix(permissionType, prefix string) Vars {
	return Vars{"remember": Vars{"seconds": 3600, "prefixes": []Vars{{"permissionType": permissionType, "prefix": prefix}}}}
}

func TestExactAnswerCoversNothingElse(t *testing.T) {
	t.Parallel()
	owner := Start(t).User("owner")
	curator, here := owner.Curator(), Vars{"cwd": "/srv/app"}
	owner.Approve(curator.Ask(Shell("rm -r build", here)), rememberAnHour)
	owner.Approve(curator.Ask(File("READ", "/srv/app/notes")), rememberAnHour)

	assert.Equal(t, "ALLOWED REMEMBERED", Verdict(curator.Check(Shell("rm -r build", here))))
	assert.Equal(t, "ALLOWED REMEMBERED", Verdict(curator.Check(File("READ", "/srv/app/notes"))))
	for _, other := range []Vars{
		Shell("rm -r build src", here), Shell("rm -r build", Vars{"cwd": "/srv/other"}), Shell("rm -r build; make", here),
		File("WRITE", "/srv/app/notes"), File("READ", "/srv/app/notes/private"),
	} {
		assert.Equal(t, "ASK_USER USER", Verdict(curator.Evaluate(other)), other)
	}
}

func TestRememberScopes(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	curator, sibling, foreign := owner.Curator(), owner.Curator(), server.User("stranger").Curator()
	for scope, want := range map[string][]string{
		"CONVERSATION": {"ALLOWED", "ASK_USER", "ASK_USER", "ASK_USER"},
		"CALLER":       {"ALLOWED", "ALLOWED", "ASK_USER", "ASK_USER"},
		"USER":         {"ALLOWED", "ALLOWED", "ALLOWED", "ASK_USER"},
	} {
		first, second := Shell("make "+scope, Vars{"conversationId": "1"}), Shell("make "+scope, Vars{"conversationId": "2"})
		owner.Approve(curator.Ask(first), Vars{"remember": Vars{"seconds": 60, "scope": scope}})
		assert.Equal(t, want, []string{
			curator.Evaluate(first).Get("result").Str, curator.Evaluate(second).Get("result").Str,
			sibling.Evaluate(first).Get("result").Str, foreign.Evaluate(first).Get("result").Str,
		}, scope)
	}
}

func TestRememberedPrefixSettlesWhatItCovers(t *testing.T) {
	t.Parallel()
	owner := Start(t).User("owner")
	curator := owner.Curator()
	id, covered := curator.Ask(Shell("cargo build --release")), curator.Ask(Shell("cargo build && pwd"))
	uncovered := []string{curator.Ask(Shell("cargo build && cargo publish")), owner.Curator().Ask(Shell("cargo build"))}
	suggested := owner.Do(`query($id: ID!) {permissionRequest(id: $id) {suggestedPrefixes {prefix}}}`, Vars{"id": id})
	assert.Contains(t, Strings(suggested.Get("suggestedPrefixes.#.prefix")), "cargo build")

	owner.Approve(id, rememberPrefix("COMMAND_LINE", "cargo build"))
	settled := curator.Request(covered)
	assert.Equal(t, "ALLOWED REMEMBERED", Verdict(settled.Get("decision")))
	assert.Equal(t, "owner", settled.Get("answeredByUserId").Str)
	for _, id := range uncovered {
		assert.Equal(t, "PENDING", owner.Request(id).Get("status").Str)
	}

	answers := owner.Do(`{rememberedAnswers {nodes {id resource exact scope caller {id}}}}`, nil).Get("nodes").Array()
	require.Len(t, answers, 1)
	assert.Equal(t, []string{"cargo build", "false", "CALLER", curator.ID}, Strings(answers[0].Get("[resource,exact,scope,caller.id]")))
	owner.Do(`mutation($id: ID!) {rememberedAnswerForget(id: $id) {id}}`, Vars{"id": answers[0].Get("id").Str})
	assert.Equal(t, "ASK_USER USER", Verdict(curator.Check(Shell("cargo build"))))
}

func TestBadRememberLeavesTheRequestPending(t *testing.T) {
	t.Parallel()
	owner := Start(t).User("owner")
	id := owner.Curator().Ask(Shell("cargo build"))
	for _, bad := range []Vars{
		rememberPrefix("COMMAND_LINE", "*"), rememberPrefix("COMMAND_LINE", ""), rememberPrefix("COMMAND_LINE", "rm"), rememberPrefix("FILE_ACCESS", "/"),
		{"remember": Vars{"seconds": 0}}, {"remember": Vars{"seconds": 30*86400 + 1}}, {"remember": Vars{"seconds": 60, "scope": "CONVERSATION"}},
	} {
		assert.Equal(t, "invalid_input", owner.Try(ApproveOp, Vars{"input": With(bad, Vars{"id": id})}).Code(), bad)
	}
	assert.Equal(t, "PENDING", owner.Request(id).Get("status").Str)
}

func TestRememberedAnswerExpires(t *testing.T) {
	t.Parallel()
	owner := Start(t).User("owner")
	curator := owner.Curator()
	owner.Approve(curator.Ask(Shell("make")), Vars{"remember": Vars{"seconds": 1}})
	assert.Eventually(t, func() bool {
		response, _ := curator.Send(CheckOp, Vars{"input": Shell("make")})
		return response.Field().Get("result").Str == "ASK_USER"
	}, Patience, Tick)
	assert.Empty(t, owner.Do(`{rememberedAnswers {nodes {id}}}`, nil).Get("nodes").Array())
}

func TestAnOldRequestIsNoWayRoundAWithdrawnRight(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	curator := owner.Curator()
	id := curator.Check(Shell("make", Vars{"timeoutSeconds": 1})).Get("request.id").Str
	require.Equal(t, "EXPIRED", owner.Do(RequestOp, Vars{"id": id, "wait": 30}).Get("status").Str)
	server.Admin().Do(`mutation {userUpdate(input: {userId: "owner", canCreateCurators: false}) {id}}`, nil)

	const lateOp = `mutation($id: ID!, $result: PermissionResult!) {permissionRequestRemember(input: {id: $id, result: $result, remember: {seconds: 60}}) {id}}`
	assert.Equal(t, "forbidden", owner.Try(lateOp, Vars{"id": id, "result": "ALLOWED"}).Code())
	assert.Equal(t, "DENIED DEFAULT_DENY", Verdict(curator.Check(Shell("make"))))
	owner.Do(lateOp, Vars{"id": id, "result": "DENIED"})
}
