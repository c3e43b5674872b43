package e2e

import (
	"fmt"
	"net/http"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/pgtest"
)

func twoReplicas(t *testing.T, args ...string) (one, other *Server) {
	one = Start(t, args...)
	return one, one.Replica().Start()
}

func function(name string, more ...Vars) Vars {
	return With(Vars{"permissionType": "FUNCTION", "resource": name}, more...)
}

// resultOf returns a check's result, or its error's code.
func resultOf(caller *Client, input Vars) string {
	caller.T.Helper()
	response := caller.Try(CheckOp, Vars{"input": input})
	return response.Code() + response.Field().Get("result").Str
}

// loadOn starts checks that a rule allows on each server, and returns the caller of each.
func loadOn(t *testing.T, servers ...*Server) (*Load, []*Client) {
	servers[0].Admin().AddRules(Rule("ALLOWED", "FUNCTION", "load"))
	var callers []*Client
	for _, server := range servers {
		callers = append(callers, server.User("owner").Caller())
	}
	load := StartLoad(t, callers...)
	load.AwaitAnswers(callers...)
	return load, callers
}

func TestARevocationHoldsForTheVeryNextCheckOnAnotherReplica(t *testing.T) {
	t.Parallel()
	one, other := twoReplicas(t)
	one.Admin().AddRules(Rule("ALLOWED", "FUNCTION", "always"))
	type staged struct {
		caller *Client
		input  Vars
		revoke func()
	}
	byID := func(as *Client, field, id string) func() {
		return func() { as.Do(fmt.Sprintf(`mutation {%s(id: %q) {__typename}}`, field, id), nil) }
	}
	for name, test := range map[string]struct {
		want  string
		stage func(admin, owner *Client) staged
	}{
		"rule": {"DENIED", func(admin, owner *Client) staged {
			return staged{owner.Caller(), function("ruled"), byID(admin, "aclRuleDelete", admin.AddRules(Rule("ALLOWED", "FUNCTION", "ruled"))[0])}
		}},
		"token": {"unauthenticated", func(_, owner *Client) staged {
			caller := owner.Caller()
			return staged{caller, function("always"), byID(owner, "callerRevoke", caller.ID)}
		}},
		"rotated token": {"unauthenticated", func(_, owner *Client) staged {
			caller := owner.Caller()
			return staged{caller, function("always"), byID(owner, "callerTokenRotate", caller.ID)}
		}},
		"remembered answer": {"DENIED", func(_, owner *Client) staged {
			answer := owner.Do(`mutation {rememberedAnswerCreate(input: {permissionType: FUNCTION, prefix: "kept", result: ALLOWED, seconds: 3600}) {id}}`, nil)
			return staged{owner.Caller(), function("kept"), byID(owner, "rememberedAnswerForget", answer.Get("id").Str)}
		}},
		"tool permission": {"DENIED", func(admin, owner *Client) staged {
			return staged{owner.Caller(), Shell("pwd"), func() { applyToolTemplate(admin, "USER", owner.ID, "readonly") }}
		}},
		"built-in skill": {"DENIED", func(_, owner *Client) staged {
			return staged{owner.Caller(), function("always", Vars{"tool": "notes:write"}), func() { owner.Do(switchBuiltinOp, Vars{"name": "notes-write", "on": false}) }}
		}},
		"membership": {"forbidden", func(admin, owner *Client) staged {
			project := addProject(admin, owner.ID)
			return staged{owner.Caller(), function("always", Vars{"projectId": project}), func() { admin.Do(removeMemberOp, Vars{"id": project, "user": owner.ID}) }}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			for round := range 5 {
				s := test.stage(one.Admin().In(t), one.User(fmt.Sprint(name, round)).In(t))
				require.Equal(t, "ALLOWED", resultOf(s.caller.On(other), s.input))
				s.revoke()
				require.Equal(t, test.want, resultOf(s.caller.On(other), s.input))
			}
		})
	}
	t.Run("profile grant", func(t *testing.T) {
		admin, grantee := one.Admin().In(t), other.User("grantee").In(t)
		id := createProfile(admin, Vars{"displayName": "Ours", "kind": "SHARED"})
		admin.Do(grantOp, Vars{"input": Vars{"profileId": id, "userId": "grantee"}})
		grantee.Do(skillsOp, Vars{"id": id})
		admin.Do(`mutation($id: ID!) {profileGrantRevoke(profileId: $id, userId: "grantee") {role}}`, Vars{"id": id})
		require.Equal(t, "ai_profile_forbidden", grantee.Try(skillsOp, Vars{"id": id}).Code())
	})
}

func requireAnAskCrosses(t *testing.T, curator *Client, answerer *Client, updates *Subscription, command string) {
	t.Helper()
	outcome := make(chan Response, 1)
	go func() {
		response, _ := curator.Send(CheckOp, Vars{"input": Shell(command), "wait": 3600}) // An empty response fails below.
		outcome <- response
	}()
	pushed := updates.Next()
	require.Equal(t, "PENDING "+command, pushed.Get("status").Str+" "+pushed.Get("resource").Str)
	answerer.Approve(pushed.Get("id").Str)
	require.Equal(t, "ALLOWED USER", Verdict((<-outcome).Field()))
	require.Equal(t, "APPROVED", updates.Next().Get("status").Str)
}

func TestAsksCrossReplicasEvenWhenTheListenersAreCutOff(t *testing.T) {
	t.Parallel()
	one, other := twoReplicas(t)
	curator, owner := one.User("owner").Curator(), other.User("owner")
	updates := owner.Subscribe(UpdatesOp, nil)
	requireAnAskCrosses(t, curator, owner, updates, "deploy first")

	const listeners = ` FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'gatehouse-listener'`
	database := one.Postgres()
	awaitListeners := func(besides []int32) (pids []int32) {
		require.Eventually(t, func() bool {
			err := database.QueryRow(t.Context(), "SELECT array_agg(pid)"+listeners+" AND pid <> ALL ($1)", besides).Scan(&pids)
			return err == nil && len(pids) == 2
		}, Patience, Tick)
		return pids
	}
	cut := awaitListeners([]int32{})
	one.SQL("SELECT pg_terminate_backend(pid)" + listeners)
	requireAnAskCrosses(t, curator, owner, updates, "deploy second")
	awaitListeners(cut)
}

func TestReplicasStartAndMigrateAtOnce(t *testing.T) {
	t.Parallel()
	one := New(t)
	one.DatabaseURL, one.Env = pgtest.EmptyURL(t), []string{"GATEHOUSE_JWT_SECRET="}
	replicas := []*Server{one, one.Replica(), one.Replica()}
	var starting sync.WaitGroup
	for _, replica := range replicas {
		starting.Go(func() { replica.Start() })
	}
	starting.Wait()
	require.False(t, t.Failed())

	token := Finish(t, one.Command("token", "--user", "owner")).Stdout
	for _, replica := range replicas {
		assert.Equal(t, []string{"owner_default", "shared_lite"},
			Strings(replica.Bearer(token[:len(token)-1]).Do(profilesOp, Vars{"agent": "hermes"}).Get("#.profileId")))
	}
}

func TestEveryAnswerOfAKilledServerHasItsAuditRow(t *testing.T) {
	t.Parallel()
	one, other := twoReplicas(t)
	load, callers := loadOn(t, one, other)
	curator := one.User("owner").Curator()
	request := curator.Ask(Shell("deploy"))
	for range 2 {
		one.Kill()
		load.AwaitAnswers(callers[1])
		one.Start()
		load.AwaitAnswers(callers[0])
	}
	other.User("owner").Approve(request)
	assert.Equal(t, "APPROVED", curator.Request(request).Get("status").Str)
	load.RequireAudited(one.Postgres())
	requireIntact(t, one)
}

func TestSIGTERMDrains(t *testing.T) {
	t.Parallel()
	one, other := twoReplicas(t)
	load, callers := loadOn(t, one, other)
	owner := one.User("owner")
	curator, updates := owner.Curator(), owner.Subscribe(UpdatesOp, nil)
	waiting := make(chan Response, 1)
	go func() {
		response, err := curator.Send(CheckOp, Vars{"input": Shell("deploy"), "wait": 3600})
		assert.NoError(t, err, "a waiting call is answered, not cut off")
		waiting <- response
	}()
	request := updates.Next().Get("id").Str

	one.Stop()
	assert.Equal(t, "closed 1001", updates.End())
	if response := <-waiting; response.Code() != "unavailable" {
		assert.Equal(t, request, response.Field().Get("request.id").Str, response.Raw)
	}
	assert.Equal(t, "APPROVED", owner.On(other).Approve(request).Get("status").Str)
	load.AwaitAnswers(callers[1])
	load.RequireAudited(one.Postgres())
}

func TestAnOlderBinaryRefusesANewerDatabase(t *testing.T) {
	t.Parallel()
	server := Start(t)
	server.SQL("INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999, true)")
	for _, args := range [][]string{{"serve", "--listen", "127.0.0.1:0"}, {"audit", "verify"}} {
		refused := Finish(t, server.Command(args...))
		assert.Equal(t, 1, refused.Status)
		assert.Contains(t, refused.Stderr, "the database is newer than this gatehouse (it has migration 99999)")
	}
	status, _ := server.Bearer("").Get("/readyz")
	assert.Equal(t, http.StatusServiceUnavailable, status, "one that was already running leaves the load balancer")
}
