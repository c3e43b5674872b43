package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const replayOp = `query($input: PolicyReplayInput!) {policyReplay(input: $input) {
	examined changed skipped truncated caveats warnings changes {before after caveat entry {resource caller {name}}}}}`

func replayDraft(admin *Client, input Vars, rules ...Vars) gjson.Result {
	return admin.Do(replayOp, Vars{"input": With(input, Vars{"rules": append([]Vars{}, rules...)})})
}

// rowsOf returns each item of a list as the values at paths, joined by spaces.
func rowsOf(list gjson.Result, paths string) (rows []string) {
	for _, item := range list.Array() {
		rows = append(rows, strings.Join(Strings(item.Get("["+paths+"]")), " "))
	}
	return rows
}

func TestReplayShowsOnlyTheDraftsEffect(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner := server.Admin(), server.User("owner")
	agent, curator, revoked := owner.Caller(), owner.Curator(), owner.Caller()
	agent.Check(Shell("git status")) // denied then, allowed now, and no concern of the draft's
	admin.AddRules(Rule("ALLOWED", "COMMAND_LINE", "git"))
	agent.Check(Shell("git push"))
	agent.Check(Shell("make TOKEN=abc"))
	owner.Approve(curator.Ask(Shell("make")))
	revoked.Check(Shell("make"))
	owner.Do(`mutation($id: ID!) {callerRevoke(id: $id) {id}}`, Vars{"id": revoked.ID})
	logged := len(admin.Audit(nil))

	draft := []Vars{Rule("DENIED", "COMMAND_LINE", "git push"), Rule("ALLOWED", "COMMAND_LINE", "make", Vars{"includeCurators": true})}
	makes := []string{"make ASK_USER ALLOWED", "make TOKEN=*** DENIED ALLOWED"}
	for placement, changes := range map[string][]string{
		"LAST":    makes,
		"FIRST":   {makes[0], makes[1], "git push ALLOWED DENIED"},
		"INSTEAD": {makes[0], makes[1], "git push ALLOWED DENIED", "git status ALLOWED DENIED"},
	} {
		replay := replayDraft(admin, Vars{"placement": placement}, draft...)
		assert.Equal(t, changes, rowsOf(replay.Get("changes"), "entry.resource,before,after"), placement)
		assert.Equal(t, fmt.Sprintf("[4,1,%d,false]", len(changes)), replay.Get("[examined,skipped,changed,truncated]").Raw)
		assert.Contains(t, replay.Get("changes.1.caveat").Str, "masked")
		assert.Len(t, replay.Get("caveats").Array(), 1)
		assert.Equal(t, placement == "LAST", len(replay.Get("warnings").Array()) == 1, "only there is the deny hidden")
	}
	assert.Zero(t, replayDraft(admin, Vars{}).Get("changed").Int())
	assert.Zero(t, replayDraft(admin, Vars{"until": time.Now().Add(-time.Hour)}, draft...).Get("examined").Int())
	assert.Len(t, admin.Audit(nil), logged)
	assert.Equal(t, "ALLOWED ACL", Verdict(agent.Evaluate(Shell("git push"))))

	assert.Contains(t, admin.Try(replayOp, Vars{"input": Vars{"rules": []Vars{draft[0], Rule("DENIED", "FUNCTION", "")}}}).Message(), "rule 2")
	assert.Equal(t, "invalid_input", admin.Try(replayOp, Vars{"input": Vars{"rules": draft, "since": time.Now().Add(time.Hour)}}).Code())
}

func TestReplayGivesCallbacksTheTimeOfTheCheck(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin := server.Admin()
	server.User("owner").Caller().Check(Shell("make"))
	server.SQL(`UPDATE audit_entries SET "timestamp" = '2020-01-06T10:00:00Z'`)
	addCallback(admin, "DENIED", "now.getFullYear() > 2020")
	allow := Rule("ALLOWED", "COMMAND_LINE", "make")
	assert.Zero(t, replayDraft(admin, Vars{}, allow).Get("examined").Int())
	assert.EqualValues(t, 1, replayDraft(admin, Vars{"since": "2020-01-01T00:00:00Z"}, allow).Get("changed").Int())
}

func TestReplayIsBounded(t *testing.T) {
	t.Parallel()
	server := Start(t)
	server.User("owner").Caller().Check(Vars{"permissionType": "FUNCTION", "resource": "f"})
	server.SQL(`INSERT INTO audit_entries
		SELECT (jsonb_populate_record(e, jsonb_build_object('id', e.id + n))).* FROM audit_entries e, generate_series(1, 50000) n`)
	replay := replayDraft(server.Admin(), Vars{}, Rule("ALLOWED", "FUNCTION", "f"))
	assert.True(t, replay.Get("truncated").Bool())
	assert.LessOrEqual(t, replay.Get("examined").Int(), int64(50_000))
	assert.Equal(t, replay.Get("examined").Int(), replay.Get("changed").Int())
	assert.Len(t, replay.Get("changes").Array(), 200)
}

const suggestOp = `query($min: Int! = 3, $since: DateTime) {aclRuleSuggestions(minAnswers: $min, since: $since) {
	permissionType resourcePrefix access result includeCurators answers users}}`

func TestSuggestionsFollowRepeatedAnswers(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner, other := server.Admin(), server.User("owner"), server.User("user-a")
	agent := owner.Curator()
	other.Approve(other.Curator().Ask(Shell("bazel test //b")))
	for i := range 3 {
		for _, line := range []string{"bazel test //a", "mix lint", "git push", "bash", "swift build", "rake check"} {
			owner.Approve(agent.Ask(Shell(line)))
		}
		owner.Approve(agent.Ask(File("READ", fmt.Sprintf("/srv/app/docs/%d.md", i))))
		owner.Deny(agent.Ask(Shell("npm publish")))
		owner.Deny(agent.Ask(Shell("gcc a.c && rm -r out")))
	}
	owner.Deny(agent.Ask(Shell("swift build --force")))
	agent.Ask(Shell("mix lint"))
	admin.AddRules(Rule("ASK_USER", "COMMAND_LINE", "rake"))

	suggestions := admin.Do(suggestOp, nil)
	require.Equal(t, []string{"ALLOWED bazel test  4 2", "ALLOWED /srv/app/docs READ 3 1", "ALLOWED mix lint  3 1", "DENIED npm publish  3 1"},
		rowsOf(suggestions, "result,resourcePrefix,access,answers,users"))
	assert.Len(t, admin.Do(suggestOp, Vars{"min": 4}).Array(), 1)
	assert.Empty(t, admin.Do(suggestOp, Vars{"since": time.Now().Add(time.Hour)}).Array())

	admin.Do(RulesOp, Vars{"input": suggestions.Get("#.{permissionType,resourcePrefix,access,result,includeCurators}").Value()})
	assert.Equal(t, "ALLOWED ACL", Verdict(agent.Check(Shell("bazel test //c"))))
	assert.Empty(t, admin.Do(suggestOp, nil).Array())
}

func TestSuggestionsAllowNoMoreThanPeopleApproved(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner := server.Admin(), server.User("owner")
	applyPolicy(admin, shopctl)
	agent, inApp := owner.Curator(), Vars{"cwd": "/srv/app"}
	for range 3 {
		for _, line := range []string{"sed -n 1p /srv/wiki/a.md", "go test ./...", "shopctl orders --site eu", "curl https://example.com/a"} {
			owner.Approve(agent.Ask(Shell(line, inApp)))
		}
		owner.Deny(agent.Ask(Shell("cat /srv/taxes.txt", inApp)))
		owner.Deny(agent.Ask(Shell("make deploy", inApp)))
	}
	suggestions := admin.Do(suggestOp, nil)
	require.ElementsMatch(t, []string{
		"ALLOWED /srv/wiki/a.md READ", "ALLOWED shop/eu/orders READ", "ALLOWED example.com/a READ", "DENIED /srv/taxes.txt READ", "DENIED make deploy ",
	}, rowsOf(suggestions, "result,resourcePrefix,access"))

	admin.Do(RulesOp, Vars{"input": suggestions.Get("#.{permissionType,resourcePrefix,access,result,includeCurators}").Value()})
	for line, want := range map[string]string{
		"sed -n 1p /srv/wiki/a.md": "ALLOWED", "shopctl orders --site eu": "ALLOWED", "curl https://example.com/a": "ALLOWED",
		"sed -i 1d /srv/wiki/a.md": "ASK_USER", "sed -n 1p /etc/hosts": "ASK_USER", "go test -o /usr/bin/ls": "ASK_USER",
		"shopctl orders --site eu -o /etc/a": "ASK_USER", "curl -d x https://example.com/a": "ASK_USER",
	} {
		assert.Equal(t, want, agent.Evaluate(Shell(line, inApp)).Get("result").Str, line)
	}
}

func TestReplayLaysNothingOfAHooksMachineToTheDraft(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, shop := server.Admin(), connectTrustedShop(t, server)
	applyPolicy(admin, releasedCoding(t))
	admin.AddRules(Rule("DENIED", "FILE_ACCESS", shop.Path("private")))
	shop.Write("shop/a.txt", "")
	require.NoError(t, os.Symlink(shop.Write("private/b.txt", ""), shop.Path("shop/link.txt")))
	require.NoError(t, os.Symlink(shop.Write("Documents/c.txt", ""), shop.Path("shop/away.txt")))
	shop.expect(map[string]string{"cat ~/shop/a.txt": "allow", "cat link.txt": "deny", "cat away.txt": "ask"})
	applyPreset(admin, "coding")

	changes := func(placement string, rules ...Vars) []string {
		return rowsOf(replayDraft(admin, Vars{"placement": placement}, rules...).Get("changes"), "entry.resource,before,after")
	}
	assert.Empty(t, changes("FIRST"))
	assert.Empty(t, changes("LAST", Rule("ALLOWED", "FILE_ACCESS", "~/shop", Vars{"includeCurators": true})), "the trusted folder had allowed it")
	assert.Empty(t, changes("FIRST", Rule("DENIED", "FILE_ACCESS", shop.Path("shop/link.txt"))), "its target had denied it")
	assert.Equal(t, []string{"cat away.txt ASK_USER ALLOWED"},
		changes("LAST", Rule("ALLOWED", "FILE_ACCESS", "~/Documents", Vars{"includeCurators": true})), "its request kept the link")
	assert.ElementsMatch(t, []string{"cat ~/shop/a.txt ALLOWED DENIED", "cat away.txt ASK_USER DENIED"}, changes("FIRST", Rule("DENIED", "COMMAND_LINE", "cat")))
	assert.Contains(t, replayDraft(admin, Vars{}).Get("caveats.0").Str, "machine")
}
