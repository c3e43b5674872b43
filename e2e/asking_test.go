package e2e

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const cancelOp = `mutation($id: ID!) {permissionRequestCancel(id: $id) {status decision {result decidedBy}}}`

func TestFirstAnswerWins(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	id := owner.Curator().Ask(Shell("make deploy"))
	first := owner.Approve(id, Vars{"comment": "first"})

	assert.Equal(t, first.Raw, server.Admin().Approve(id, Vars{"comment": "second"}, rememberAnHour).Raw, "a repeat changes nothing")
	assert.Equal(t, "request_already_answered", owner.Try(DenyOp, Vars{"input": Vars{"id": id}}).Code())
	assert.Equal(t, "request_already_answered", owner.Try(cancelOp, Vars{"id": id}).Code())
	assert.Len(t, owner.Audit(nil), 2)
	assert.Empty(t, owner.Do(`{rememberedAnswers {nodes {id}}}`, nil).Get("nodes").Array())
}

func TestUnansweredRequestsAreNeverARefusal(t *testing.T) {
	t.Parallel()
	owner := Start(t).User("owner")
	curator := owner.Curator()

	expired := curator.Do(CheckOp, Vars{"input": Shell("make deploy", Vars{"timeoutSeconds": 1}), "wait": 80})
	assert.Equal(t, "DENIED UNANSWERED", Verdict(expired))
	assert.Equal(t, "EXPIRED", expired.Get("request.status").Str)
	id := expired.Get("request.id").Str
	assert.Equal(t, "request_already_answered", owner.Try(ApproveOp, Vars{"input": Vars{"id": id}}).Code())
	assert.Equal(t, []string{"DENIED", "UNANSWERED", ""}, Strings(owner.Audit(nil)[0].Get("[result,decidedBy,answeredByUserId]")))

	cancelled := curator.Do(cancelOp, Vars{"id": curator.Ask(Shell("make deploy"))})
	assert.Equal(t, "CANCELLED", cancelled.Get("status").Str)
	assert.Equal(t, "DENIED UNANSWERED", Verdict(cancelled.Get("decision")))

	owner.Do(`mutation($id: ID!) {permissionRequestRemember(input: {id: $id, result: ALLOWED, remember: {seconds: 60}}) {id}}`, Vars{"id": id})
	assert.Equal(t, "ALLOWED REMEMBERED", Verdict(curator.Check(Shell("make deploy"))))
	assert.Equal(t, "EXPIRED", curator.Request(id).Get("status").Str)
}

func TestTimeoutComesFromTheCheckTheCallerOrTheServer(t *testing.T) {
	t.Parallel()
	owner := Start(t).User("owner")
	timeout := func(caller *Client, more Vars) time.Duration {
		request := caller.Check(Shell("make", more)).Get("request")
		return request.Get("expiresAt").Time().Sub(request.Get("createdAt").Time())
	}
	assert.Equal(t, time.Minute, timeout(owner.Caller(Vars{"isCurator": true}), nil))
	assert.Equal(t, time.Hour, timeout(owner.Curator(), nil))
	assert.Equal(t, 24*time.Hour, timeout(owner.Curator(), Vars{"timeoutSeconds": 86400}))
}

func TestApproveDenyAndExpiryRaceToOneEnd(t *testing.T) {
	t.Parallel()
	server := Start(t)
	other := server.Replica().Start()
	owner := server.User("owner")
	curator := owner.Curator()

	const races = 30
	ids, told := make([]string, races), make([][2]string, races)
	for i := range ids {
		ids[i] = curator.Ask(Shell(fmt.Sprint("deploy ", i)))
	}
	// The deadlines are spread over the time that the answers take, so each of the three can win.
	server.SQL("UPDATE permission_requests SET expires_at = clock_timestamp() + random() * interval '400 ms'")
	var racers sync.WaitGroup
	for i, id := range ids {
		for j, racer := range []struct {
			client *Client
			op     string
		}{{owner, ApproveOp}, {owner.On(other), DenyOp}} {
			racers.Go(func() {
				response, _ := racer.client.Send(racer.op, Vars{"input": Vars{"id": id}}) // A failed call is told nothing, which fits no end.
				told[i][j] = response.Code() + response.Field().Get("status").Str
			})
		}
	}
	racers.Wait()

	const lost = "request_already_answered"
	for i, id := range ids {
		request := curator.Request(id)
		assert.Equal(t, map[string][2]string{
			"APPROVED": {"APPROVED", lost}, "DENIED": {lost, "DENIED"}, "EXPIRED": {lost, lost},
		}[request.Get("status").Str], told[i])
		entries := owner.Audit(Vars{"requestId": id})
		require.Len(t, entries, 2, "one ask and one end")
		assert.Equal(t, Verdict(request.Get("decision")), Verdict(entries[0]))
	}
}

func TestPendingRequestSurvivesKill9(t *testing.T) {
	t.Parallel()
	server := New(t)
	server.DatabaseURL = "" // The private Postgres goes down with the server.
	owner := server.Start().User("owner")
	curator := owner.Curator()
	owner.Approve(curator.Ask(Shell("make test")), rememberAnHour)
	id := curator.Ask(Shell("make deploy"))

	server.Kill()
	server.Start()

	assert.Equal(t, []string{id, "PENDING"}, Strings(owner.Subscribe(UpdatesOp, nil).Next().Get("[id,status]")))
	owner.Approve(id)
	assert.Equal(t, "ALLOWED USER", Verdict(curator.Request(id).Get("decision")))
	assert.Equal(t, "ALLOWED REMEMBERED", Verdict(curator.Check(Shell("make test"))))
}

func TestIdempotencyKey(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	curator, keyed := owner.Curator(), Shell("make deploy", Vars{"idempotencyKey": "k"})

	ids := make([]string, 8)
	var retries sync.WaitGroup
	for i := range ids {
		retries.Go(func() {
			response, _ := curator.Send(CheckOp, Vars{"input": keyed})
			ids[i] = response.Field().Get("request.id").Str
		})
	}
	retries.Wait()
	id := curator.Ask(keyed)
	for _, found := range ids {
		assert.Equal(t, id, found)
	}
	assert.Len(t, owner.Audit(Vars{"requestId": id}), len(ids)+1, "each replay is audited")
	assert.NotEqual(t, id, owner.Curator().Ask(keyed), "a key belongs to its caller")
	for _, other := range []Vars{{"resource": "make clean"}, {"resource": "pwd"}, {"cwd": "/srv"}} {
		assert.Equal(t, "conflict", curator.Try(CheckOp, Vars{"input": With(keyed, other)}).Code())
	}

	owner.Approve(id)
	assert.Equal(t, "ALLOWED USER", Verdict(curator.Check(keyed)))
	server.Admin().AddRules(Rule("DENIED", "COMMAND_LINE", "make"))
	assert.Equal(t, "DENIED ENFORCED_RULE", Verdict(curator.Check(keyed)))
	server.SQL("UPDATE permission_requests SET ended_at = ended_at - interval '301 s'")
	assert.Equal(t, "conflict", curator.Try(CheckOp, Vars{"input": keyed}).Code())

	twice := Shell("deploy", Vars{"idempotencyKey": "twice"})
	found := Strings(curator.Do(BatchOp, Vars{"input": []Vars{twice, twice}}).Get("#.request.id"))
	assert.Equal(t, found[0], found[1])
}

func TestPendingRequestsAreLimitedPerCaller(t *testing.T) {
	t.Parallel()
	owner := Start(t, "--max-pending", "2").User("owner")
	curator := owner.Curator()
	first := curator.Ask(Shell("one"))
	assert.Equal(t, "limit_exceeded", curator.Try(BatchOp, Vars{"input": []Vars{Shell("two"), Shell("three")}}).Code())
	curator.Ask(Shell("two"))
	assert.Equal(t, "limit_exceeded", curator.Try(CheckOp, Vars{"input": Shell("three")}).Code())
	assert.Equal(t, "ALLOWED CALLBACK", Verdict(curator.Check(Shell("pwd"))))
	owner.Curator().Ask(Shell("three"))
	owner.Deny(first)
	curator.Ask(Shell("three"))
}

func TestRequestsReachOnlyThoseConcerned(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner, stranger := server.User("owner"), server.User("stranger")
	mine, sibling, theirs := owner.Curator(), owner.Curator(), stranger.Curator()
	early := mine.Ask(Shell("early"))
	owner.Deny(mine.Ask(Shell("ended")))
	inbox, all := owner.Subscribe(UpdatesOp, nil), server.Admin().Subscribe(UpdatesOp, nil)
	assert.Equal(t, early, inbox.Next().Get("id").Str)
	assert.Equal(t, early, all.Next().Get("id").Str)

	foreign, late := theirs.Ask(Shell("foreign")), sibling.Ask(Shell("late"))
	assert.Equal(t, late, inbox.Next().Get("id").Str)
	assert.Equal(t, []string{foreign, late}, []string{all.Next().Get("id").Str, all.Next().Get("id").Str})

	pending := func(c *Client) []string {
		return Strings(c.Do(`{permissionRequests(status: PENDING) {nodes {id}}}`, nil).Get("nodes.#.id"))
	}
	assert.Equal(t, []string{late, early}, pending(owner))
	assert.Equal(t, []string{early}, pending(mine))
	assert.Equal(t, []string{foreign}, pending(stranger))
	assert.Equal(t, "forbidden", sibling.Try(RequestOp, Vars{"id": early}).Code())
}

func TestChangesArriveWithoutANotification(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	id, inbox := owner.Curator().Ask(Shell("make")), owner.Subscribe(UpdatesOp, nil)
	inbox.Next()
	server.SQL(`WITH tick AS (UPDATE request_clock SET revision = revision + 1 RETURNING revision)
		UPDATE permission_requests SET status = 'CANCELLED', ended_at = now(), revision = tick.revision FROM tick`)
	assert.Equal(t, []string{id, "CANCELLED"}, Strings(inbox.Next().Get("[id,status]")))
}
