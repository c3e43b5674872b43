package e2e

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const (
	forgetAnswerOp = `mutation($id: ID!) {rememberedAnswerForget(id: $id) {id}}`
	earlyAnswerOp  = `mutation($input: RememberedAnswerCreateInput!) {rememberedAnswerCreate(input: $input) {id}}`
	editCallerOp   = `mutation($input: CallerUpdateInput!) {callerUpdate(input: $input) {lockedFields}}`
	newTokenOp     = `mutation($id: ID!, $at: DateTime) {callerTokenRotate(id: $id, expiresAt: $at) {caller {expiresAt}}}`
	endCallerOp    = `mutation($id: ID!) {callerRevoke(id: $id) {id}}`
)

func newestAnswer(of *Client) Vars {
	return Vars{"id": of.Do(`{rememberedAnswers {nodes {id}}}`, nil).Get("nodes.0.id").Str}
}

func allowEarly(prefix string) Vars {
	return Vars{"input": Vars{"permissionType": "COMMAND_LINE", "prefix": prefix, "result": "ALLOWED", "seconds": 3600}}
}

func TestAHostedCallerActsOnlyInARun(t *testing.T) {
	t.Parallel()
	server, _ := hosting(t)
	admin, owner := server.Admin(), server.User("owner")
	owner.Do(viewerOp, nil)
	admin.Do(userUpdateOp, Vars{"input": Vars{"userId": "owner", "canCreateCurators": false}})
	owner.StartRun("chat", "Hello.").Complete()
	hosted := owner.Do(`{callers {nodes {id}}}`, nil).Get("nodes.0.id").Str
	deploy := Shell("deploy", Vars{"callerId": hosted})

	for op, input := range map[string]any{CheckOp: deploy, BatchOp: []Vars{deploy}, EvaluateOp: deploy} {
		assert.Equal(t, "forbidden", owner.Try(op, Vars{"input": input}).Code(), op)
	}
	reply := owner.Call(evaluationRoute, evaluation(&Client{ID: hosted}, "execute", "COMMAND_LINE", "deploy"))
	assert.Contains(t, reply.Raw, "acts only in a run")
	assert.Empty(t, owner.Do(`{permissionRequests {nodes {id}}}`, nil).Get("nodes").Array())
	assert.Equal(t, "ASK_USER USER", Verdict(admin.Evaluate(deploy)), "an admin can still try it")
}

func TestAnOwnerCannotUndoADenyThatAnotherRemembered(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, approver := server.Admin(), server.User("approver")
	for _, denier := range []*Client{admin, approver} {
		owner := server.User("denied-by-" + denier.ID)
		project, curator := addProject(admin, owner.ID), owner.Curator()
		setMember(admin, project, "approver", true)
		deploy := deployIn(project)
		denier.Deny(curator.Ask(deploy), rememberPrefix("COMMAND_LINE", "deploy"))
		deny := newestAnswer(owner)

		assert.Equal(t, "forbidden", owner.Try(forgetAnswerOp, deny).Code())
		early := allowEarly("deploy")
		owner.Try(earlyAnswerOp, early)
		owner.Try(earlyAnswerOp, Vars{"input": With(early["input"].(Vars), Vars{"callerId": curator.ID})})
		assert.Equal(t, "DENIED REMEMBERED", Verdict(curator.Check(deploy)))

		owner.Do(endCallerOp, Vars{"id": curator.ID})
		replacement := owner.Curator()
		assert.Equal(t, "DENIED REMEMBERED", Verdict(replacement.Check(deploy)))
		assert.Equal(t, "forbidden", owner.Try(forgetAnswerOp, deny).Code())
		denier.Do(forgetAnswerOp, deny)
		assert.Equal(t, "ALLOWED REMEMBERED", Verdict(replacement.Check(deploy)))
	}
	assert.Len(t, admin.Do(`{adminEvents(filter: {action: "rememberedAnswer.widen"}) {nodes {id}}}`, nil).Get("nodes").Array(), 2)
}

func TestAnOwnerCannotUndoALateDenyByAnsweringAgain(t *testing.T) {
	t.Parallel()
	const lateOp = `mutation($id: ID!, $result: PermissionResult!) {permissionRequestRemember(input: {id: $id, result: $result, remember: {seconds: 600}}) {id}}`
	server := Start(t)
	owner := server.User("owner")
	curator := owner.Curator()
	id := curator.Ask(Shell("deploy", Vars{"timeoutSeconds": 1}))
	require.Equal(t, "EXPIRED", owner.Do(RequestOp, Vars{"id": id, "wait": 60}).Get("status").Str)
	server.Admin().Do(lateOp, Vars{"id": id, "result": "DENIED"})
	for _, result := range []string{"DENIED", "ALLOWED"} {
		owner.Try(lateOp, Vars{"id": id, "result": result})
		assert.Equal(t, "DENIED REMEMBERED", Verdict(curator.Check(Shell("deploy"))))
	}
}

func TestARememberedAllowEndsWithTheRightToGiveIt(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner := server.Admin(), server.User("owner")
	curator := owner.Curator()
	for name, withdraw := range map[string]func(project, user string){
		"demoted":  func(project, user string) { setMember(admin, project, user, false) },
		"removed":  func(project, user string) { admin.Do(removeMemberOp, Vars{"id": project, "user": user}) },
		"disabled": func(_, user string) { admin.Do(userUpdateOp, Vars{"input": Vars{"userId": user, "disabled": true}}) },
	} {
		approver, project, other := server.User(name), addProject(admin, "owner"), addProject(admin, "owner")
		for _, id := range []string{project, other} {
			setMember(admin, id, name, true)
			approver.Approve(curator.Ask(deployIn(id)), rememberAnHour)
		}
		wipe := Shell("wipe", Vars{"projectId": project})
		approver.Deny(curator.Ask(wipe), rememberAnHour)
		setMember(admin, project, name, true)
		require.Equal(t, "ALLOWED REMEMBERED", Verdict(curator.Check(deployIn(project))), name)

		// An answer that is under way must not slip past.
		racing := Shell("publish", Vars{"projectId": project})
		answer := Vars{"input": With(Vars{"id": curator.Ask(racing)}, rememberAnHour)}
		var answering sync.WaitGroup
		answering.Go(func() { _, _ = approver.Send(ApproveOp, answer) })
		withdraw(project, name)
		answering.Wait()

		assert.Equal(t, "ASK_USER USER", Verdict(curator.Check(deployIn(project))), name)
		assert.Equal(t, "ASK_USER USER", Verdict(curator.Check(racing)), name)
		assert.Equal(t, "DENIED REMEMBERED", Verdict(curator.Check(wipe)), name)
		assert.Equal(t, name != "disabled", Verdict(curator.Check(deployIn(other))) == "ALLOWED REMEMBERED", name)
	}
}

func TestWhatAnAdminSetOnACallerIsLocked(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner := server.Admin(), server.User("owner")
	for _, c := range []struct {
		field        string
		admins, owns any
	}{{"isCurator", false, true}, {"isCurator", true, false}, {"timeoutSeconds", 5, 600}, {"timeoutSeconds", 5, nil}, {"timeoutSeconds", nil, 600}, {"name", "held", "free"}} {
		id := owner.Curator().ID
		set := func(field string, value any) Vars { return Vars{"input": Vars{"id": id, field: value}} }
		assert.Empty(t, owner.Do(editCallerOp, set(c.field, c.owns)).Get("lockedFields").Array())
		assert.Equal(t, []string{c.field}, Strings(admin.Do(editCallerOp, set(c.field, c.admins)).Get("lockedFields")))
		owner.Do(editCallerOp, set(c.field, c.admins))
		assert.Equal(t, "forbidden", owner.Try(editCallerOp, set(c.field, c.owns)).Code(), c)
		assert.Equal(t, "forbidden", owner.Try(editCallerOp, set("unlock", true)).Code(), c)
		admin.Do(editCallerOp, set("unlock", true))
		owner.Do(editCallerOp, set(c.field, c.owns))
	}
}

func TestRotationKeepsAnAdminsExpiry(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner := server.Admin(), server.User("owner")
	id, end := owner.Caller().ID, time.Now().Add(time.Hour).Truncate(time.Second)
	rotate := func(as *Client, at any) int64 {
		return as.Do(newTokenOp, Vars{"id": id, "at": at}).Get("caller.expiresAt").Time().Unix()
	}
	rotate(admin, end)
	assert.Equal(t, end.Unix(), rotate(owner, nil))
	assert.Equal(t, "forbidden", owner.Try(newTokenOp, Vars{"id": id, "at": end.Add(time.Second)}).Code())
	assert.Equal(t, end.Unix()-60, rotate(owner, end.Add(-time.Minute)))
	assert.Equal(t, end.Unix(), rotate(owner, nil), "an earlier end does not make the expiry the owner's")

	server.SQL("UPDATE callers SET admin_expires_at = now() - interval '1 minute'")
	assert.Equal(t, "forbidden", owner.Try(newTokenOp, Vars{"id": id}).Code())
	rotate(admin, nil)
	rotate(owner, end.Add(time.Hour))
}

func TestAnUpgradeFindsWhatAdminsSetAndWhatFormerApproversAllowed(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, owner := server.Admin(), server.User("owner")
	curator, held, free, project := owner.Curator(), owner.Curator().ID, owner.Curator().ID, addProject(admin, "owner")
	admin.Do(editCallerOp, Vars{"input": Vars{"id": held, "isCurator": false}})
	admin.Do(newTokenOp, Vars{"id": held, "at": time.Now().Add(time.Hour)})
	owner.Do(editCallerOp, Vars{"input": Vars{"id": held, "name": "mine"}})
	owner.Do(editCallerOp, Vars{"input": Vars{"id": free, "isCurator": false}})
	for _, name := range []string{"former", "current"} {
		setMember(admin, project, name, true)
		server.User(name).Approve(curator.Ask(Shell(name, Vars{"projectId": project})), rememberAnHour)
	}
	server.Stop()
	server.SQL(`UPDATE project_members SET approver = false WHERE user_id = 'former';
		ALTER TABLE callers DROP locked_fields, DROP admin_expires_at; DROP INDEX remembered_answers_for_others;
		DELETE FROM goose_db_version WHERE version_id = 27`)
	server.Start()

	owner = owner.On(server)
	assert.Equal(t, "forbidden", owner.Try(editCallerOp, Vars{"input": Vars{"id": held, "isCurator": true}}).Code())
	assert.NotEmpty(t, owner.Do(newTokenOp, Vars{"id": held}).Get("caller.expiresAt").Str)
	owner.Do(editCallerOp, Vars{"input": Vars{"id": held, "name": "still mine"}})
	owner.Do(editCallerOp, Vars{"input": Vars{"id": free, "isCurator": true}})
	assert.Equal(t, []string{"current"}, Strings(owner.Do(`{rememberedAnswers {nodes {resource}}}`, nil).Get("nodes.#.resource")))
}

// raceForRoom sends eight at once, and counts them by their error code.
func raceForRoom(t *testing.T, send func(i int) (Response, error)) map[string]int {
	var senders sync.WaitGroup
	var counting sync.Mutex
	codes := map[string]int{}
	for i := range 8 {
		senders.Go(func() {
			response, err := send(i)
			if err != nil {
				t.Error(err)
				return
			}
			counting.Lock()
			defer counting.Unlock()
			codes[response.Code()]++
		})
	}
	senders.Wait()
	return codes
}

func TestAUserHasAtMostAThousandCallers(t *testing.T) {
	t.Parallel()
	server, _ := hosting(t)
	owner := server.User("owner")
	first := owner.Caller()
	server.SQL(`INSERT INTO callers (id, owner_user_id, name, is_curator, use_default_callback, created_at)
		SELECT 'c' || n, 'owner', 'filler', false, true, now() FROM generate_series(1, 997) n`)
	assert.Equal(t, map[string]int{"": 2, "limit_exceeded": 6},
		raceForRoom(t, func(int) (Response, error) { return owner.Send(CallerOp, Vars{"input": Vars{"name": "more"}}) }))
	assert.Equal(t, "limit_exceeded", owner.Try(StartOp, Vars{"input": Vars{"agentId": "chat", "prompt": "Hello."}}).Code())
	server.User("stranger").Caller()
	owner.Do(endCallerOp, Vars{"id": first.ID})
	owner.Caller()
}

func TestAUserHasAtMostTenThousandAnswers(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	curator := owner.Curator()
	server.SQL(`INSERT INTO remembered_answers (id, user_id, caller_id, conversation_id, project_id, permission_type, resource, exact, access, cwd,
			result, answered_by_user_id, created_at, expires_at)
		SELECT '0-' || n, 'owner', '', '', '', 'FUNCTION', 'f' || n, true, '', '', 'ALLOWED', 'owner', now(), now() + interval '1 hour' * sign(n)
		FROM generate_series(-5, 9998) n`)
	assert.Equal(t, map[string]int{"": 2, "limit_exceeded": 6},
		raceForRoom(t, func(i int) (Response, error) {
			return owner.Send(earlyAnswerOp, allowEarly("make "+string(rune('a'+i))))
		}))

	id := curator.Ask(Shell("deploy"))
	assert.Equal(t, "limit_exceeded", owner.Try(ApproveOp, Vars{"input": With(Vars{"id": id}, rememberAnHour)}).Code())
	assert.Equal(t, "PENDING", owner.Request(id).Get("status").Str)
	own := newestAnswer(owner)
	server.Admin().Deny(id, rememberAnHour)
	assert.Equal(t, "DENIED REMEMBERED", Verdict(curator.Check(Shell("deploy"))), "a full memory keeps no admin's deny out")
	owner.Do(forgetAnswerOp, own)
	owner.Do(earlyAnswerOp, allowEarly("make z"))
}
