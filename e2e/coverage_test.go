package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func checkSaying(t *testing.T, caller *Client, userAgent string) {
	body := `{"query": "mutation {permissionCheck(input: {permissionType: COMMAND_LINE, resource: \"pwd\"}) {result}}"}`
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, caller.URL+"/graphql", strings.NewReader(body))
	require.NoError(t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + caller.Token}, "Content-Type": {"application/json"}, "User-Agent": {userAgent}}
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
}

func TestCoverage(t *testing.T) {
	t.Parallel()
	server, laptop := Start(t), NewLaptop(t)
	busy, quiet := server.User("busy"), server.User("quiet")
	old, odd := quiet.Caller(Vars{"name": "old"}), quiet.Caller(Vars{"name": "odd"})
	quiet.Caller(Vars{"name": "new"})
	server.User("none").Caller().Do(`mutation {callerDisconnect {id}}`, nil)
	laptop.As(busy).Do("connect", "claude-code", "--name", "hooked")
	lastSeen := func() string { return busy.Do(`{callers {nodes {lastSeenAt}}}`, nil).Get("nodes.0.lastSeenAt").Str }
	assert.Empty(t, lastSeen(), "only a check counts")
	laptop.Start(hookInput("/", "Bash", Vars{"command": "pwd"}), "hook", "claude-code").Finish()
	assert.NotEmpty(t, lastSeen())

	checkSaying(t, old, "gatehouse-hook/v1.2.3 (codex)")
	checkSaying(t, old, "curl/8")
	checkSaying(t, odd, "gatehouse-hook/\xff (<b>)")
	server.Stop() // It saves what it has gathered.
	server.Start()
	server.SQL(`UPDATE caller_sightings SET last_seen_at = now() - interval '8 days' WHERE caller_id = $1`, old.ID)

	auditor := server.User("auditor", "auditor")
	read := func(arguments string) Response {
		return auditor.Try(`{coverage(`+arguments+`) {nodes {user {id} state callerCount callers {name agent hookVersion quiet}} pageInfo {endCursor}}}`, nil)
	}
	page := read("first: 2").Field()
	assert.JSONEq(t, `[["auditor", "NO_CALLER"], ["busy", "COVERED"]]`, page.Get("nodes.#.[user.id,state]").Raw)
	assert.Equal(t, "claude-code", page.Get("nodes.1.callers.0.agent").Str)
	assert.NotEmpty(t, page.Get("nodes.1.callers.0.hookVersion").Str)
	assert.Equal(t, []string{"none", "quiet"}, Strings(read("after: "+page.Get("pageInfo.endCursor").Raw).Field().Get("nodes.#.user.id")))
	assert.JSONEq(t, `[{"user": {"id": "quiet"}, "state": "QUIET", "callerCount": 3, "callers": [
		{"name": "old", "agent": "codex", "hookVersion": "v1.2.3", "quiet": true},
		{"name": "new", "agent": "", "hookVersion": "", "quiet": false},
		{"name": "odd", "agent": "", "hookVersion": "", "quiet": false}]}]`, read("state: QUIET").Field().Get("nodes").Raw)
	assert.JSONEq(t, `[]`, read("state: QUIET, quietDays: 9").Field().Get("nodes").Raw)
	assert.Equal(t, []string{"none"}, Strings(read(`search: " NON"`).Field().Get("nodes.#.user.id")))
	assert.Equal(t, "invalid_input", read("quietDays: 0").Code())

	server.SQL(`INSERT INTO users (id, disabled) SELECT 'user-' || n, n > 4000 FROM generate_series(1, 5000) AS n`)
	server.SQL(`INSERT INTO callers (id, owner_user_id, name, is_curator, use_default_callback, token_hash, created_at)
		SELECT 'caller-' || n, 'user-' || (n % 3000 + 1), 'never used', true, true, int4send(n), now() - interval '8 days' FROM generate_series(1, 9000) AS n`)
	assert.JSONEq(t, `{"covered": 1, "quiet": 3001, "noCaller": 1002}`, auditor.Do(`{coverageTotals {covered quiet noCaller}}`, nil).Raw)
	assert.Len(t, read("state: QUIET, first: 100").Field().Get("nodes.#.callers|@flatten").Array(), 300)
}
