package e2e

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func TestACallersRateIsLimitedOnlyWhenSet(t *testing.T) {
	t.Parallel()
	server := Start(t, "--caller-rate", "1")
	owner := server.User("owner")
	flooder, sibling := owner.Caller(), owner.Caller()
	batch := Vars{"input": slices.Repeat([]Vars{Shell("pwd")}, 1000)}

	flooder.Do(BatchOp, batch) // It takes the next 1,000 seconds.
	assert.Equal(t, "limit_exceeded", resultOf(flooder, Shell("pwd")))
	assert.Equal(t, "limit_exceeded", flooder.Try(EvaluateOp, Vars{"input": Shell("pwd")}).Code())
	assert.Equal(t, []any{http.StatusTooManyRequests, "limit_exceeded"},
		flooder.Call("POST /access/v1/evaluation", evaluation(flooder, "execute", "COMMAND_LINE", "pwd")).Fault())
	assert.Equal(t, "ALLOWED", resultOf(sibling, Shell("pwd")))

	unlimited := server.Replica()
	unlimited.Args = nil
	flooder = flooder.On(unlimited.Start())
	flooder.Do(BatchOp, batch)
	assert.Equal(t, "ALLOWED", resultOf(flooder, Shell("pwd")))
}

// flood makes count calls at once, and returns their responses as they come.
func flood(t *testing.T, count int, as *Client, query string, vars Vars) <-chan Response {
	responses := make(chan Response, count)
	var calls sync.WaitGroup
	for range count {
		calls.Go(func() {
			response, err := as.Send(query, vars)
			assert.NoError(t, err)
			responses <- response
		})
	}
	t.Cleanup(calls.Wait)
	return responses
}

// The test holds the audit table, so what it compares is places in a queue and not times.
func TestAFloodOfBatchesQueuesBehindItselfAndNotAheadOfOthers(t *testing.T) {
	server := Start(t) // Not parallel: the table must be let go before the server gives up on it.
	flooder, bystander := server.User("owner").Caller(), server.User("stranger").Caller()
	flooder.Check(function("f"))
	bystander.Check(function("f"))
	holder, err := server.Postgres().Begin(t.Context())
	require.NoError(t, err)
	_, err = holder.Exec(t.Context(), "LOCK audit_entries IN SHARE MODE")
	require.NoError(t, err)

	const queued = 32
	// AuthZEN's batches are the quickest to read, so the queue fills in time on a slow machine too.
	batch := With(evaluation(flooder, "call", "FUNCTION", "f"), Vars{"evaluations": slices.Repeat([]Vars{{}}, 1000)})
	statuses := make(chan int, queued+1)
	var calls sync.WaitGroup
	defer calls.Wait()
	for range queued + 1 {
		calls.Go(func() { statuses <- flooder.Call("POST /access/v1/evaluations", batch).Status })
	}
	require.Equal(t, http.StatusTooManyRequests, <-statuses)
	require.NoError(t, holder.Rollback(t.Context()))
	assert.Less(t, bystander.Check(function("f")).Get("auditId").Int(), int64(queued*1000/2), "it overtook the queue")
}

func TestFloodsOfAsksAndWaitsDoNotHoldUpOthers(t *testing.T) {
	t.Parallel()
	one, other := twoReplicas(t, "--max-pending", "5")
	owner, stranger := one.User("owner"), other.User("stranger")
	flooder := owner.Curator()
	request := flooder.Ask(Shell("deploy"))

	outcomes := map[string]int{}
	for _, responses := range []<-chan Response{
		flood(t, 20, flooder, CheckOp, Vars{"input": Shell("deploy")}), flood(t, 20, flooder.On(other), CheckOp, Vars{"input": Shell("deploy")}),
	} {
		for range 20 {
			outcomes[(<-responses).Code()]++
		}
	}
	assert.Equal(t, map[string]int{"": 4, "limit_exceeded": 36}, outcomes, "the limit holds across replicas")

	const maxWaits = 500
	waits := flood(t, maxWaits+1, flooder, RequestOp, Vars{"id": request, "wait": 3600})
	require.Equal(t, "limit_exceeded", (<-waits).Code())
	requireAnAskCrosses(t, stranger.On(one).Curator(), stranger, stranger.Subscribe(UpdatesOp, nil), "deploy")
	owner.Deny(request)
	for range maxWaits {
		require.Equal(t, "DENIED", (<-waits).Field().Get("status").Str)
	}
}

func TestAUsersSubscriptionsAreLimited(t *testing.T) {
	t.Parallel()
	server := Start(t, "--max-subscriptions", "2")
	owner, stranger := server.User("owner"), server.User("stranger")
	owner.Curator().Ask(Shell("deploy"))
	first := owner.Subscribe(UpdatesOp, nil)
	first.Next()
	owner.Subscribe(UpdatesOp, nil).Next()
	assert.Equal(t, "limit_exceeded", owner.Subscribe(UpdatesOp, nil).End())
	requireAnAskCrosses(t, stranger.Curator(), stranger, stranger.Subscribe(UpdatesOp, nil), "deploy")

	first.Close()
	awaitMetric(owner, "gatehouse_subscriptions", "2")
	owner.Subscribe(UpdatesOp, nil).Next()
}

func TestAStalledSubscriberIsDroppedAndHoldsUpNobody(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	defer cancel()
	//nolint:bodyclose // Dial owns the body.
	stalled, _, err := websocket.Dial(ctx, server.URL+"/graphql", &websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}})
	require.NoError(t, err)
	defer func() { _ = stalled.CloseNow() }()
	require.NoError(t, wsjson.Write(ctx, stalled, Vars{"type": "connection_init", "payload": Vars{"Authorization": owner.Token}}))
	require.NoError(t, wsjson.Write(ctx, stalled, Vars{"type": "subscribe", "id": "1",
		"payload": Vars{"query": `subscription {permissionRequestUpdated {a: diff b: diff c: diff d: diff}}`}}))
	awaitMetric(owner, "gatehouse_subscriptions", "1")

	curator, updates := owner.Curator(), owner.Subscribe(UpdatesOp, nil)
	for i := range 20 { // 16 MB, more than the sockets' buffers hold.
		id := curator.Ask(Shell(fmt.Sprint("deploy ", i), Vars{"diff": strings.Repeat("+", 200_000)}))
		require.Equal(t, id, updates.Next().Get("id").Str)
	}
	updates.Close()
	awaitMetric(owner, "gatehouse_subscriptions", "0")
}
