package e2e

import (
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const (
	lookUpCodeOp  = `query($code: String!) {connectRequest(code: $code) {status machine address agents {id callerName connected} trust project obstacle}}`
	confirmCodeOp = `mutation($code: String!, $project: ID) {connectRequestConfirm(code: $code, projectId: $project) {status}}`
	refuseCodeOp  = `mutation($code: String!) {connectRequestRefuse(code: $code) {status}}`
)

func startConnecting(server *Server, more Vars) Reply {
	wish := Vars{"machine": "laptop", "agents": []Vars{{"id": "claude-code", "name": "Claude Code", "timeoutSeconds": 300}}}
	return server.Bearer("").Call("POST /connect/start", With(wish, more))
}

func pollFor(server *Server, started Reply) Reply {
	return server.Bearer("").Call("POST /connect/token", Vars{"device_code": started.Get("device_code").Str})
}

func codeOf(started Reply) Vars { return Vars{"code": started.Get("user_code").Str} }

// showsCode runs connect until it waits for a person.
func showsCode(laptop *Laptop, args ...string) (*Running, Vars) {
	running := laptop.Start("", append([]string{"connect"}, args...)...)
	for {
		if link := regexp.MustCompile(`/connect\?user_code=(\S+)`).FindStringSubmatch(running.Line()); link != nil {
			return running, Vars{"code": link[1]}
		}
	}
}

func TestConnectByCode(t *testing.T) {
	t.Parallel()
	server, laptop := Start(t), NewLaptop(t)
	owner := server.User("owner")
	project := server.Admin().Do(`mutation {projectCreate(name: "Shop") {id}}`, nil).Get("id").Str
	server.Admin().Do(`mutation($id: ID!) {projectMemberSet(projectId: $id, userId: "owner") {id}}`, Vars{"id": project})
	laptop.Write("work/notes.md", "")
	trusted := func() []string { return Strings(owner.Do(`{rememberedAnswers {nodes {id}}}`, nil).Get("nodes.#.id")) }

	running, code := showsCode(laptop, "claude-code", "hermes", "--url", server.URL+"/", "--trust", "work", "--project", "shop", "--name", "Mine")
	shown := owner.Do(lookUpCodeOp, code)
	assert.JSONEq(t, `[["claude-code", "hermes"], ["`+laptop.Path("work")+`"], "shop", "127.0.0.1", ""]`, shown.Get("[agents.#.id,trust,project,address,obstacle]").Raw)
	assert.Contains(t, server.User("stranger").Try(confirmCodeOp, code).Message(), "none of your projects")
	owner.Do(confirmCodeOp, code)
	output := running.Finish()
	require.Zero(t, output.Status, output.Stderr)
	assert.NotContains(t, output.Stdout, "Your own token")
	assert.JSONEq(t, `[{"name": "Mine", "projectId": "`+project+`"}, {"name": "Mine", "projectId": "`+project+`"}]`, owner.Do(`{callers {nodes {name projectId}}}`, nil).Get("nodes").Raw)
	record, earlier := laptop.Read(claudeRecord), trusted()
	agent := server.Bearer(gjson.Get(record, "token").Str)
	assert.Equal(t, "ALLOWED REMEMBERED", Verdict(agent.Check(File("WRITE", laptop.Path("work/notes.md")))))

	// With nothing to confirm it shows no code, and it knows its server.
	assert.NotContains(t, laptop.Do("connect", "claude-code"), "user_code")
	assert.Contains(t, laptop.Run("connect", "claude-code", "--name", "Other").Stderr, "another name")
	running, code = showsCode(laptop, "claude-code", "--trust", "work")
	assert.Contains(t, server.User("stranger").Do(lookUpCodeOp, code).Get("obstacle").Str, "as another user")
	assert.Equal(t, "conflict", server.Admin().Try(confirmCodeOp, code).Code())
	server.Kill()
	server.Start()
	owner.Do(confirmCodeOp, code)
	require.Zero(t, running.Finish().Status)
	assert.Equal(t, record, laptop.Read(claudeRecord))
	assert.Len(t, liveCallers(owner), 2)
	assert.Len(t, trusted(), 2)
	assert.NotEqual(t, earlier, trusted())

	assert.Contains(t, laptop.Do("connect", "--remove", "--yes"), "Revoked")
	assert.Empty(t, liveCallers(owner))
	assert.Empty(t, trusted())
}

func TestConnectChecksItsURL(t *testing.T) {
	t.Parallel()
	laptop := NewLaptop(t)
	assert.Contains(t, laptop.Run("connect", "claude-code").Stderr, "name it with --url")
	for _, url := range []string{"", "gatehouse.example.com", "https://me:secret@gatehouse.example.com"} {
		assert.Contains(t, laptop.Run("connect", "claude-code", "--url", url).Stderr, "--url must look like")
	}
	assert.Contains(t, laptop.Do("connect", "claude-code", "--managed", "--print", "--url", "https://gatehouse.example.com"), "https://gatehouse.example.com")
}

func TestConnectByCodeLeavesNoStrayCaller(t *testing.T) {
	t.Parallel()
	server, laptop := Start(t), NewLaptop(t)
	owner := server.User("owner")
	refused, refusedCode := showsCode(laptop, "claude-code", "--url", server.URL)
	stopped, stoppedCode := showsCode(laptop, "claude-code", "--url", server.URL)
	unwritable, unwritableCode := showsCode(laptop, "hermes", "--url", server.URL, "--settings", laptop.Write(strings.Repeat("n", 250), ""))
	first, firstCode := showsCode(laptop, "claude-code", "--url", server.URL)
	second, secondCode := showsCode(laptop.As(owner), "claude-code", "--url", server.URL)
	require.NoError(t, stopped.Process.Kill())
	stopped.Finish()

	owner.Do(refuseCodeOp, refusedCode)
	for _, code := range []Vars{stoppedCode, unwritableCode, firstCode, secondCode} {
		owner.Do(confirmCodeOp, code)
	}
	assert.Contains(t, refused.Finish().Stderr, "refused in the console")
	assert.Contains(t, unwritable.Finish().Stderr, "too long")
	assert.Zero(t, first.Finish().Status)
	assert.Contains(t, second.Finish().Stdout, "keep GATEHOUSE_TOKEN out")
	require.Len(t, liveCallers(owner), 1)
	assert.Equal(t, gjson.Get(laptop.Read(claudeRecord), "callerId").Str, liveCallers(owner)[0].Get("id").Str)
}

func TestACodeGivesItsTokensOnceOnAnyReplica(t *testing.T) {
	t.Parallel()
	first := Start(t)
	second := first.Replica().Start()
	started := startConnecting(first, nil)
	assert.Regexp(t, `^[BCDFGHJKLMNPQRSTVWXZ]{4}-[BCDFGHJKLMNPQRSTVWXZ]{4}$`, started.Get("user_code").Str)
	first.SQL(`UPDATE connect_requests SET interval_seconds = 500`) // So that a slow test still polls too fast.
	for _, want := range []string{"authorization_pending", "slow_down"} {
		reply := pollFor(second, started)
		assert.Equal(t, []any{400, want}, []any{reply.Status, reply.Get("error").Str})
	}
	first.Kill()
	first.Start()
	owner := first.User("owner")
	owner.Do(confirmCodeOp, Vars{"code": " " + strings.ToLower(strings.Replace(started.Get("user_code").Str, "-", " – ", 1)) + "\r\n"})
	assert.Empty(t, liveCallers(owner))
	assert.Equal(t, "not_found", first.User("stranger").Try(confirmCodeOp, codeOf(started)).Code())
	assert.Equal(t, "conflict", owner.Try(refuseCodeOp, codeOf(started)).Code())

	var polls sync.WaitGroup
	answers, tokens := make([]string, 4), make([]string, 4)
	for i, replica := range []*Server{first, second, first, second} {
		polls.Go(func() {
			reply := pollFor(replica, started)
			answers[i], tokens[i] = reply.Get("error").Str, reply.Get("callers.0.token").Str
		})
	}
	polls.Wait()
	assert.ElementsMatch(t, []string{"", "invalid_grant", "invalid_grant", "invalid_grant"}, answers)
	assert.Len(t, liveCallers(owner), 1)
	token := strings.Join(tokens, "")
	assert.Equal(t, "forbidden", first.Bearer(token).Try(viewerOp, nil).Code())
	var stored string
	require.NoError(t, first.Postgres().QueryRow(t.Context(), `SELECT concat(
		(SELECT json_agg(r) FROM connect_requests r), (SELECT json_agg(c) FROM callers c), (SELECT json_agg(e) FROM admin_events e))`).Scan(&stored))
	for _, secret := range []string{token, started.Get("device_code").Str} {
		assert.NotContains(t, stored+first.Log()+second.Log(), secret)
	}
}

func TestCodesEndAndAreLimited(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner, guesser := server.User("owner"), server.User("guesser")
	late := startConnecting(server, nil)
	server.SQL(`UPDATE connect_requests SET expires_at = now() - interval '1 second'`)
	assert.Equal(t, "EXPIRED", owner.Do(lookUpCodeOp, codeOf(late)).Get("status").Str)
	assert.Equal(t, "conflict", owner.Try(confirmCodeOp, codeOf(late)).Code())
	assert.Equal(t, "expired_token", pollFor(server, late).Get("error").Str)

	started := startConnecting(server, nil)
	assert.Equal(t, "invalid_input", guesser.Try(lookUpCodeOp, Vars{"code": "AEIO-0123"}).Code())
	for i, letter := range "BBCDFG" { // The repeat is no new guess.
		operation := []string{lookUpCodeOp, confirmCodeOp, refuseCodeOp}[i%3]
		assert.Equal(t, "not_found", guesser.Try(operation, Vars{"code": strings.Repeat(string(letter), 8)}).Code())
	}
	assert.Equal(t, "limit_exceeded", guesser.Try(confirmCodeOp, codeOf(started)).Code())
	server.SQL(`UPDATE connect_guesses SET missed_at = now() - interval '11 minutes'`)
	guesser.Do(confirmCodeOp, codeOf(started))
	server.Admin().Do(`mutation {userUpdate(input: {userId: "guesser", disabled: true}) {id}}`, nil)
	assert.Contains(t, pollFor(server, started).Get("error_description").Str, "disabled")

	for _, bad := range []Vars{
		{"agents": nil}, {"machine": "a\x00b"}, {"trust": []string{"/"}}, {"trust": []string{"/home/me/work/.."}}, {"project": strings.Repeat("p", 20_000)},
		{"agents": []Vars{{"id": "a", "name": "A", "timeoutSeconds": 1, "token": owner.Token}}},
	} {
		assert.Equal(t, "invalid_input", startConnecting(server, bad).Get("error").Str, "%.100v", bad)
	}
	for range 100 {
		require.Equal(t, 200, startConnecting(server, nil).Status)
	}
	assert.Equal(t, 429, startConnecting(server, nil).Status)
}

func TestACallerThatRevokesItselfShedsNoDeny(t *testing.T) {
	t.Parallel()
	server := Start(t)
	owner := server.User("owner")
	caller, remember := owner.Curator(), Vars{"remember": Vars{"seconds": 3600}}
	server.Admin().Deny(caller.Ask(Shell("make deploy")), remember)
	owner.Deny(caller.Ask(Shell("make clean")), remember)
	owner.Approve(caller.Ask(Shell("make all")), remember)

	caller.Do(`mutation {callerDisconnect {id}}`, nil)
	assert.Equal(t, "unauthenticated", caller.Try(`mutation {callerDisconnect {id}}`, nil).Code())
	next := owner.Curator()
	assert.Equal(t, "DENIED REMEMBERED", Verdict(next.Check(Shell("make deploy"))))
	assert.Equal(t, "DENIED REMEMBERED", Verdict(next.Check(Shell("make clean"))))
	assert.Equal(t, "ASK_USER", next.Check(Shell("make all")).Get("result").Str)
}
