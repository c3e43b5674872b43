package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const quorumFields = `{id status open lateResult approvalsNeeded approvedByUserIds approvals {group count approvedBy {id name}}
	waitingFor answeredByName viewerCanApprove viewerCanDeny canRemember url answerableUntil}`

// sreTeam has an owner who is both an admin and in sre, and three others of sre.
type sreTeam struct {
	*Server
	t                             *testing.T
	admin, owner, caller, a, b, c *Client
}

func newSRETeam(t *testing.T, args ...string) sreTeam {
	t.Parallel()
	w := sreTeam{Server: Start(t, args...), t: t}
	w.admin, w.owner = w.Admin(), w.person("owner", "admin", "sre")
	w.a, w.b, w.c = w.person("a", "", "sre"), w.person("b", "", "sre"), w.person("c", "", "sre", "sec")
	w.caller = w.owner.Curator()
	return w
}

func (w sreTeam) person(id, role string, groups ...string) *Client {
	client := w.Bearer(Token(w.t, jwt.MapClaims{
		"sub": id, "name": strings.ToUpper(id), "roles": []string{role}, "groups": groups, "iat": time.Now().Unix(), "exp": time.Now().Add(time.Hour).Unix(),
	}))
	client.ID = id
	client.Do(`{viewer {id}}`, nil)
	return client
}

func (w sreTeam) require(prefix, group string, count int, remember bool) string {
	return w.admin.AddRules(Rule("ASK_USER", "COMMAND_LINE", prefix, Vars{"approval": Vars{"group": group, "count": count, "remember": remember}}))[0]
}

// giveUp lets a request's time run out.
func (w sreTeam) giveUp(id string) {
	w.SQL(`UPDATE permission_requests SET expires_at = now() - interval '1 second' WHERE id = $1`, id)
	require.Equal(w.t, "EXPIRED", w.caller.Request(id).Get("status").Str)
}

func quorumOf(viewer *Client, id string) gjson.Result {
	return viewer.Do(`query($id: ID!) {permissionRequest(id: $id) `+quorumFields+`}`, Vars{"id": id})
}

func tryApproval(who *Client, id string, more ...Vars) Response {
	return who.Try(ApproveOp, Vars{"input": With(Vars{"id": id}, more...)})
}

func openRequests(viewer *Client) []string {
	return Strings(viewer.Do(`{permissionRequests(open: true) {nodes {id}}}`, nil).Get("nodes.#.id"))
}

func storyOf(reader *Client, id string) (story []string) {
	for _, entry := range reader.Audit(nil) {
		if entry.Get("requestId").Str == id {
			story = append([]string{strings.TrimSpace(entry.Get("result").Str + " " + entry.Get("answeredByUserId").Str)}, story...)
		}
	}
	return story
}

func TestAGroupApprovesInPlaceOfTheOwner(t *testing.T) {
	w := newSRETeam(t)
	w.require("deploy", "sre", 2, false)
	updates := w.b.Subscribe(`subscription {permissionRequestUpdated `+quorumFields+`}`, nil)
	next := func() string {
		return updates.Next().Get("[status,approvalsNeeded,approvedByUserIds,viewerCanApprove]").Raw
	}
	id := w.caller.Ask(Shell("deploy prod"))
	assert.Equal(t, `["PENDING",2,[],true]`, next())
	assert.Equal(t, []string{id}, openRequests(w.a))

	outsider := w.person("outsider", "", "dev")
	assert.Empty(t, openRequests(outsider))
	for _, who := range []*Client{w.owner, w.admin, w.caller, outsider, w.person("auditor", "auditor", "sre")} {
		assert.Equal(t, "forbidden", tryApproval(who, id).Code(), who.ID)
	}
	assert.Contains(t, tryApproval(w.person("other-case", "", "SRE"), id).Message(), "letter case")
	assert.Equal(t, `[false,true]`, quorumOf(w.owner, id).Get("[viewerCanApprove,viewerCanDeny]").Raw)

	for range 2 {
		assert.Equal(t, "PENDING", w.a.Approve(id).Get("status").Str)
	}
	assert.Equal(t, `["PENDING",1,["a"],true]`, next())
	seen := quorumOf(w.a, id)
	assert.JSONEq(t, `[[{"group":"sre","count":2,"approvedBy":[{"id":"a","name":"A"}]}],"1 more person of sre",false]`, seen.Get("[approvals,waitingFor,viewerCanApprove]").Raw)
	assert.Equal(t, w.URL+"/inbox?request="+id, seen.Get("url").Str)

	assert.Equal(t, "approved by a and b", w.b.Approve(id).Get("decision.reason").Str)
	assert.Equal(t, `["APPROVED",0,["a","b"],false]`, next())
	assert.Equal(t, "B", quorumOf(w.caller, id).Get("answeredByName").Str)
	assert.Equal(t, []string{"ASK_USER", "ASK_USER a", "ALLOWED b"}, storyOf(w.admin, id))
	assert.NotEqual(t, id, w.caller.Ask(Shell("deploy prod")), "an approval is for one call")

	for _, who := range []*Client{w.owner, w.admin, w.b} {
		refused := w.caller.Ask(Shell("deploy " + who.ID))
		w.a.Approve(refused)
		assert.Equal(t, "DENIED", who.Deny(refused).Get("status").Str)
		assert.Equal(t, "request_already_answered", tryApproval(w.c, refused).Code())
	}

	w.require("deploy keys", "sec", 1, false)
	both := w.caller.Ask(Shell("deploy keys"))
	assert.Equal(t, `[3,"2 people of sre and 1 person of sec"]`, quorumOf(w.a, both).Get("[approvalsNeeded,waitingFor]").Raw)
	w.a.Approve(both)
	assert.Equal(t, "PENDING", w.b.Approve(both).Get("status").Str)
	assert.Equal(t, "APPROVED", w.c.Approve(both).Get("status").Str)
}

func TestApprovalRulesAreTestedAgainWhenAnAnswerLands(t *testing.T) {
	w := newSRETeam(t)
	keyed := Shell("deploy keyed", Vars{"idempotencyKey": "k"})
	w.owner.Approve(w.caller.Ask(keyed))
	early, unseen, covered := w.caller.Ask(Shell("deploy a")), w.caller.Ask(Shell("deploy b")), w.caller.Ask(Shell("deploy prod now"))
	trusted := w.caller.Ask(Shell("deploy c"))
	w.owner.Approve(w.caller.Ask(Shell("deploy before")), Vars{"remember": Vars{"seconds": 3600}})
	w.require("deploy a", "sre", 2, false)
	w.require("deploy b", "sre", 1, false)
	w.require("deploy prod", "sre", 2, false)
	w.require("deploy before", "sre", 2, false)
	w.require("deploy keyed", "sre", 2, false)

	assert.Equal(t, "forbidden", tryApproval(w.owner, early).Code())
	assert.Contains(t, openRequests(w.a), early, "the group now sees it")
	assert.Equal(t, "APPROVED", w.a.Approve(unseen).Get("status").Str)
	assert.Equal(t, "DENIED", w.caller.Check(keyed).Get("result").Str)
	w.caller.Ask(Shell("deploy before"))
	w.owner.Approve(trusted, Vars{"remember": Vars{"seconds": 3600, "prefixes": []Vars{{"permissionType": "COMMAND_LINE", "prefix": "deploy"}}}})
	assert.Equal(t, "PENDING", w.owner.Request(covered).Get("status").Str)
	remembered := w.caller.Check(Shell("deploy d"))
	assert.Equal(t, "owner allowed it, and the answer was remembered", remembered.Get("reason").Str)
	assert.Equal(t, "owner", w.owner.Audit(nil)[0].Get("answeredByUserId").Str)

	w.a.Approve(early)
	w.admin.Do(`mutation {userUpdate(input: {userId: "a", disabled: true}) {id}}`, nil)
	assert.Equal(t, "PENDING", w.b.Approve(early).Get("status").Str, "a disabled user's approval no longer counts")
	w.admin.AddRules(Rule("DENIED", "COMMAND_LINE", "deploy a"))
	assert.Equal(t, "DENIED ENFORCED_RULE", Verdict(w.c.Approve(early).Get("decision")))

	softly := w.caller.Ask(Shell("release"))
	w.require("release", "sre", 1, false)
	w.admin.AddRules(Rule("DENIED", "COMMAND_LINE", "release", Vars{"enforced": false, "includeCurators": true}))
	assert.Equal(t, "DENIED", w.owner.Approve(softly).Get("status").Str)
}

func TestANewRuleTakesAWaitingRequestToItsGroup(t *testing.T) {
	w := newSRETeam(t)
	w.Replica().Start()
	other, id := w.caller.Ask(Shell("release")), w.caller.Ask(Shell("deploy prod"))
	updates := w.a.Subscribe(`subscription {permissionRequestUpdated `+quorumFields+`}`, nil)
	w.require("deploy", "sre", 1, false)
	assert.Equal(t, fmt.Sprintf(`[%q,"1 person of sre",true]`, id), updates.Next().Get("[id,waitingFor,viewerCanApprove]").Raw)
	assert.False(t, quorumOf(w.owner, id).Get("viewerCanApprove").Bool())
	assert.True(t, quorumOf(w.owner, other).Get("viewerCanApprove").Bool())
	w.a.Approve(id)
	assert.Equal(t, []string{"ASK_USER", "ASK_USER", "ALLOWED a"}, storyOf(w.admin, id))
}

func TestAGroupsRememberedAllowEndsWithAnyOfItsGivers(t *testing.T) {
	w := newSRETeam(t)
	w.require("deploy", "sre", 2, true)
	for line, givers := range map[string][]*Client{"deploy one": {w.a, w.b}, "deploy two": {w.c, w.b}} {
		id := w.caller.Ask(Shell(line))
		for _, giver := range givers {
			giver.Approve(id, Vars{"remember": Vars{"seconds": 3600}})
		}
		assert.Equal(t, "ALLOWED REMEMBERED", Verdict(w.caller.Check(Shell(line))))
	}
	w.admin.Do(`mutation {userUpdate(input: {userId: "a", disabled: true}) {id}}`, nil)
	assert.Equal(t, "ASK_USER USER", Verdict(w.caller.Check(Shell("deploy one"))))
	assert.Equal(t, "ALLOWED REMEMBERED", Verdict(w.caller.Check(Shell("deploy two"))))
}

func TestAGroupsApprovalIsRememberedOnlyByAgreement(t *testing.T) {
	w := newSRETeam(t)
	w.require("never", "sre", 1, false)
	rule := w.require("deploy", "sre", 2, true)
	hour := Vars{"remember": Vars{"seconds": 3600}}

	never := w.caller.Ask(Shell("never"))
	assert.False(t, quorumOf(w.a, never).Get("canRemember").Bool())
	assert.Equal(t, "invalid_input", tryApproval(w.a, never, hour).Code())
	w.giveUp(never)
	for _, who := range []*Client{w.owner, w.a} {
		assert.Equal(t, "forbidden", who.Try(`mutation($id: ID!) {permissionRequestRemember(input: {id: $id, result: ALLOWED, remember: {seconds: 60}}) {id}}`, Vars{"id": never}).Code())
	}

	id := w.caller.Ask(Shell("deploy prod"))
	w.a.Approve(id)
	w.b.Approve(id, hour)
	id, twin := w.caller.Ask(Shell("deploy prod")), w.caller.Ask(Shell("deploy prod"))
	assert.Equal(t, "forbidden", tryApproval(w.a, id, Vars{"remember": Vars{"seconds": 60, "scope": "USER"}}).Code())
	w.a.Approve(id, hour)
	w.b.Approve(id, Vars{"remember": Vars{"seconds": 86400, "prefixes": []Vars{{"permissionType": "COMMAND_LINE", "prefix": "deploy"}}}})
	assert.Equal(t, "APPROVED", w.caller.Request(twin).Get("status").Str)
	assert.Equal(t, "ALLOWED REMEMBERED", Verdict(w.caller.Check(Shell("deploy prod"))))
	w.caller.Ask(Shell("deploy other"))
	kept := w.owner.Do(`{rememberedAnswers {nodes {createdAt expiresAt}}}`, nil).Get("nodes.0")
	assert.Equal(t, time.Hour, kept.Get("expiresAt").Time().Sub(kept.Get("createdAt").Time()))

	w.admin.Do(`mutation($id: ID!) {aclRulePatch(id: $id, input: {approval: {group: "sre", count: 3, remember: true}}) {rule {id}}}`, Vars{"id": rule})
	w.caller.Ask(Shell("deploy prod"))
}

func TestALateApprovalLetsTheSameCallThroughOnce(t *testing.T) {
	w := newSRETeam(t, "--max-pending", "5")
	w.require("deploy", "sre", 2, false)
	call := Shell("deploy prod", Vars{"cwd": "/srv/a"})
	waits := func(caller *Client, input Vars) time.Duration {
		request := caller.Check(input).Get("request")
		w.owner.Deny(request.Get("id").Str)
		return request.Get("expiresAt").Time().Sub(request.Get("createdAt").Time())
	}
	usual, hasty := w.owner.Caller(Vars{"isCurator": true}), w.owner.Curator(Vars{"timeoutSeconds": 120})
	assert.Equal(t, time.Minute, waits(usual, Shell("other")))
	assert.Equal(t, 15*time.Minute, waits(usual, call))
	assert.Equal(t, 2*time.Minute, waits(hasty, call))
	assert.Equal(t, 10*time.Minute, waits(hasty, With(call, Vars{"maxTimeoutSeconds": 600})))

	id := w.caller.Ask(call)
	w.a.Approve(id)
	w.giveUp(id)
	assert.Contains(t, w.caller.Request(id).Get("decision.reason").Str, "still waits for 1 more person of sre")
	until := quorumOf(w.b, id).Get("answerableUntil").Str
	assert.Equal(t, id, w.caller.Ask(With(call, Vars{"timeoutSeconds": 86400})), "a retry asks nobody twice")
	assert.Equal(t, fmt.Sprintf(`["PENDING",["a"],%q]`, until), quorumOf(w.b, id).Get("[status,approvedByUserIds,answerableUntil]").Raw)
	assert.Equal(t, until, w.caller.Request(id).Get("expiresAt").Str)
	const cancel = `mutation($id: ID!) {permissionRequestCancel(id: $id) {open}}`
	assert.True(t, w.caller.Do(cancel, Vars{"id": id}).Get("open").Bool())
	assert.Equal(t, []string{id}, openRequests(w.b))
	assert.Equal(t, "DENIED", w.b.Approve(id).Get("decision.result").Str, "the call that gave up stays denied")
	assert.Equal(t, `[false,"ALLOWED"]`, quorumOf(w.b, id).Get("[open,lateResult]").Raw)

	waits(w.caller, With(call, Vars{"cwd": "/srv/b"}))
	waits(w.caller, With(call, Vars{"resource": "deploy prod --all"}))
	w.owner.Deny(w.owner.Curator().Ask(call))
	results := w.caller.Do(BatchOp, Vars{"input": []Vars{With(call, Vars{"idempotencyKey": "k"}), call}})
	assert.Equal(t, []string{"ALLOWED", "ASK_USER"}, Strings(results.Get("#.result")))
	assert.Equal(t, "ALLOWED", w.caller.Check(With(call, Vars{"idempotencyKey": "k"})).Get("result").Str, "a lost reply is repeated")
	assert.Equal(t, []string{"ASK_USER", "ASK_USER a", "DENIED", "ASK_USER", "DENIED", "ASK_USER b", "ALLOWED b", "ALLOWED b"}, storyOf(w.admin, id))

	id = results.Get("1.request.id").Str
	for name, spoil := range map[string]func(){
		"an hour later":     func() { w.SQL(`UPDATE permission_requests SET repeat_until = now() WHERE id = $1`, id) },
		"its owner cancels": func() { w.owner.Do(cancel, Vars{"id": id}) },
	} {
		w.giveUp(id)
		w.a.Approve(id)
		w.b.Approve(id)
		spoil()
		fresh := w.caller.Ask(call)
		assert.NotEqual(t, id, fresh, name)
		id = fresh
	}
	w.giveUp(id)
	w.SQL(`UPDATE permission_requests SET answerable_until = now() WHERE id = $1`, id)
	assert.Equal(t, "request_already_answered", tryApproval(w.a, id).Code())
	assert.Empty(t, openRequests(w.a))

	for i := range 5 {
		w.giveUp(w.caller.Ask(Shell(fmt.Sprint("deploy ", i))))
	}
	assert.Contains(t, w.caller.Try(CheckOp, Vars{"input": call}).Message(), "5 pending requests", "giving up makes no room to flood the group")
}

func TestRacingApproversCountOnceEach(t *testing.T) {
	w := newSRETeam(t)
	w.require("deploy", "sre", 2, false)
	replica := w.Replica().Start()
	onBoth := func(do func(*Client), clients ...*Client) {
		var racing sync.WaitGroup
		for _, client := range clients {
			racing.Go(func() { do(client) })
			racing.Go(func() { do(client.On(replica)) })
		}
		racing.Wait()
	}
	for i := range 6 {
		call := Shell(fmt.Sprint("deploy ", i))
		id := w.caller.Ask(call)
		approve := func(who *Client) { assert.Empty(t, tryApproval(who, id).Code()) }
		late := i%2 == 1
		if late {
			w.giveUp(id)
		}
		onBoth(approve, w.a)
		assert.EqualValues(t, 1, quorumOf(w.a, id).Get("approvalsNeeded").Int())
		onBoth(approve, w.a, w.b, w.c)
		if late {
			onBoth(func(caller *Client) { caller.Check(call) }, w.caller, w.caller)
		}
		assert.Len(t, quorumOf(w.a, id).Get("approvedByUserIds").Array(), 2)
		assert.Regexp(t, `^ASK_USER,(ASK_USER a|DENIED,ASK_USER a,ASK_USER [bc]),ALLOWED [bc]$`, strings.Join(storyOf(w.admin, id), ","))
	}
}

func TestStaleGroupsTellThePersonToSignIn(t *testing.T) {
	w := newSRETeam(t)
	w.require("deploy", "sre", 1, false)
	w.admin.AddRules(Rule("DENIED", "FUNCTION", "wipe", Vars{"group": "sre"}), Rule("ALLOWED", "FUNCTION", "page", Vars{"group": "sre"}), Rule("ALLOWED", "FUNCTION", "wipe"))
	call := func(caller *Client, name string) gjson.Result {
		return caller.Check(Vars{"permissionType": "FUNCTION", "resource": name})
	}
	age := func(span string) *Client {
		w.SQL(`UPDATE users SET groups_at = now() - $1::interval, version = version + 1 WHERE id = 'a'`, span)
		return w.User("a") // This token has no claim, and so changes nothing.
	}
	job, id := w.a.Caller(), w.caller.Ask(Shell("deploy"))
	assert.Equal(t, "DENIED", call(w.User("stranger").Caller(), "page").Get("result").Str)

	stale := age("25 hours")
	assert.Contains(t, tryApproval(stale, id).Message(), "sign in again")
	assert.Equal(t, []string{id}, openRequests(stale))
	assert.Equal(t, "ALLOWED", call(job, "page").Get("result").Str)

	stale = age("31 days")
	assert.Contains(t, tryApproval(stale, id).Message(), "sign in again")
	assert.Empty(t, openRequests(stale))
	assert.Contains(t, call(job, "page").Get("reason").Str, "sign in")
	assert.Equal(t, "DENIED ENFORCED_RULE", Verdict(call(job, "wipe")))

	assert.Equal(t, "APPROVED", w.person("a", "", "sre", "dev").Approve(id).Get("status").Str)
	assert.Equal(t, "invalid_input", w.admin.Try(RulesOp, Vars{"input": []Vars{Rule("ALLOWED", "FUNCTION", "x", Vars{"group": ""})}}).Code())
}

func TestTheTerminalAndReplayShowAGroupsApproval(t *testing.T) {
	w := newSRETeam(t)
	w.owner.Approve(w.caller.Ask(Shell("deploy old")))
	replayed := w.admin.Do(`query($rules: [AclRuleInput!]!) {policyReplay(input: {rules: $rules}) {examined changes {reason}}}`,
		Vars{"rules": []Vars{Rule("ASK_USER", "COMMAND_LINE", "deploy", Vars{"approval": Vars{"group": "sre"}})}})
	assert.Contains(t, replayed.Get("changes.0.reason").Str, "1 person of sre")

	w.require("deploy", "sre", 2, false)
	id, laptop := w.caller.Ask(Shell("deploy prod")), NewLaptop(t)
	watch := laptop.As(w.c).Start("", "approvals", "watch", "--json")
	next := func() string { return gjson.Get(watch.Line(), "[status,open,approvalsNeeded]").Raw }
	assert.Equal(t, `["PENDING",true,2]`, next())
	assert.Contains(t, laptop.As(w.owner).Run("approvals", "approve", id).Stderr, "someone else in sre")
	assert.Contains(t, laptop.As(w.a).Do("approvals", "approve", id), "  approvals: 1 of 2 from sre (A)\n  approvals: waiting for 1 more person of sre\n")
	assert.Equal(t, `["PENDING",true,1]`, next())
	w.giveUp(id)
	assert.Equal(t, `["EXPIRED",true,1]`, next())
	assert.Contains(t, laptop.As(w.b).Do("approvals"), "late: the agent gave up")
	assert.Contains(t, laptop.As(w.b).Do("approvals", "approve", id), "let through once")
	assert.Equal(t, `["EXPIRED",false,0]`, next())
	assert.EqualValues(t, 2, w.admin.Do(`{policyReplay(input: {}) {examined}}`, nil).Get("examined").Int(), "an approval is no check")
}
