package e2e

import (
	"fmt"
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

func TestSuggestionsFollowRepeatedAnswers(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner, other := server.Admin(), server.User("owner"), server.User("user-a")
	agent := owner.Curator()
	other.Approve(other.Curator().Ask(Shell("go test ./b")))
	for i := range 3 {
		for _, line := range []string{"go test ./a", "npm run lint", "git push", "bash", "cargo build", "make check"} {
			owner.Approve(agent.Ask(Shell(line)))
		}
		owner.Approve(agent.Ask(File("READ", fmt.Sprintf("/srv/app/docs/%d.md", i))))
		owner.Deny(agent.Ask(Shell("npm publish")))
		owner.Deny(agent.Ask(Shell("gcc a.c && rm -r out")))
	}
	owner.Deny(agent.Ask(Shell("cargo build --force")))
	agent.Ask(Shell("npm run lint"))
	admin.AddRules(Rule("ASK_USER", "COMMAND_LINE", "make"))

	const suggestOp = `query($min: Int! = 3, $since: DateTime) {aclRuleSuggestions(minAnswers: $min, since: $since) {
		permissionType resourcePrefix access result includeCurators answers users}}`
	suggestions := admin.Do(suggestOp, nil)
	require.Equal(t, []string{"ALLOWED go test  4 2", "ALLOWED /srv/app/docs READ 3 1", "DENIED npm publish  3 1", "ALLOWED npm run lint  3 1"},
		rowsOf(suggestions, "result,resourcePrefix,access,answers,users"))
	assert.Len(t, admin.Do(suggestOp, Vars{"min": 4}).Array(), 1)
	assert.Empty(t, admin.Do(suggestOp, Vars{"since": time.Now().Add(time.Hour)}).Array())

	admin.Do(RulesOp, Vars{"input": suggestions.Get("#.{permissionType,resourcePrefix,access,result,includeCurators}").Value()})
	assert.Equal(t, "ALLOWED ACL", Verdict(agent.Check(Shell("go test ./c"))))
	assert.Empty(t, admin.Do(suggestOp, nil).Array())
}

func TestPresetAppliesOnce(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, agent := server.Admin(), server.User("owner").Curator()
	const applyOp = `mutation($name: String!) {aclPresetApply(name: $name) {warnings rules {id}}}`
	agent.Ask(Shell("git status"))
	preset := admin.Do(`{aclPresets {name ruleCount rules {permissionType resourcePrefix result enforced includeCurators access description}}}`, nil).Get(`#(name=="coding")`)
	assert.EqualValues(t, 1, admin.Do(replayOp, Vars{"input": Vars{"rules": preset.Get("rules").Value()}}).Get("changed").Int())

	applied := admin.Do(applyOp, Vars{"name": "coding"})
	assert.Equal(t, preset.Get("ruleCount").Int(), applied.Get("rules.#").Int())
	assert.Empty(t, applied.Get("warnings").Array())
	assert.Equal(t, "ALLOWED ACL", Verdict(agent.Check(Shell("git status"))))
	assert.Equal(t, "ASK_USER USER", Verdict(agent.Check(Shell("git push"))))
	assert.Empty(t, admin.Do(applyOp, Vars{"name": "coding"}).Get("rules").Array())
	assert.Equal(t, "not_found", admin.Try(applyOp, Vars{"name": "cooking"}).Code())
}
