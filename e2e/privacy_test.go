package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func TestAuditorsDoNotReadPersonalText(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, auditor, owner := server.Admin(), server.User("auditor", "auditor"), server.User("owner")
	deleted := owner.Do(createProfileOp, Vars{"input": Vars{"displayName": "Second"}}).Get("profileId").Str
	for _, text := range []string{"PRIVATE-ONE", "PRIVATE-TWO"} {
		owner.Do(preferencesOp, Vars{"input": Vars{"chatInstructions": text}})
		for _, id := range []string{profileIDs(owner)[0], deleted} {
			owner.Do(configOp, Vars{"input": Vars{"profileId": id, "soul": text}})
			owner.Do(saveSkillOp, Vars{"id": id, "name": "diary", "content": text})
		}
	}
	owner.Do(`mutation($id: ID!) {profileSkillRemove(profileId: $id, skillName: "diary") {name}}`, Vars{"id": deleted})
	owner.Do(deleteProfileOp, Vars{"id": deleted})
	admin.Do(configOp, Vars{"input": Vars{"profileId": "shared_lite", "soul": "SHARED-TEXT"}})

	const events, users = `{adminEvents(first: 100) {nodes {action before after}}}`, `{users {nodes {preferences {chatInstructions}}}}`
	for _, query := range []string{events, users} {
		assert.NotContains(t, auditor.Do(query, nil).Raw, "PRIVATE-")
		assert.Contains(t, admin.Do(query, nil).Raw, "PRIVATE-TWO")
	}
	for _, shown := range []string{"SHARED-TEXT", "diary", "(hidden)"} {
		assert.Contains(t, auditor.Do(events, nil).Raw, shown)
	}
	assert.Contains(t, owner.Do(`{viewer {preferences {chatInstructions}}}`, nil).Raw, "PRIVATE-TWO")
}

// statusAt sends to the client's own server, and only names host in the header.
func statusAt(t *testing.T, as *Client, route, host, origin string) int {
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(t.Context(), method, as.URL+path, strings.NewReader(`{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`))
	require.NoError(t, err)
	request.Host = host
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Origin": {origin}}
	if as.Token != "" {
		request.Header.Set("Authorization", "Bearer "+as.Token)
	}
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	return response.StatusCode
}

func TestAPageThatRebindsItsNameIsRefused(t *testing.T) {
	t.Parallel()
	server := Start(t, "--allowed-origins", "https://notes.example")
	for host, want := range map[string]int{
		"LOCALHOST:8080": 200, "127.0.0.1": 200, "[::1]:8080": 200, "other.example": 401, "localhost.other.example": 401, "127.0.0.1.other.example:80": 401,
	} {
		assert.Equal(t, want, statusAt(t, server.Bearer(""), "GET /metrics", host, ""), host)
	}
	assert.Equal(t, 200, statusAt(t, server.Admin(), "GET /metrics", "gate.example", ""))

	caller := server.User("owner").Caller()
	for origin, want := range map[string]int{"": 200, "https://notes.example": 200, server.URL: 200, "https://other.example": 403, "null": 403} {
		assert.Equal(t, want, statusAt(t, caller, "POST /mcp", "", origin), origin)
	}
	assert.Equal(t, 403, statusAt(t, caller, "POST /mcp", "other.example", "http://other.example"))
	assert.Equal(t, 200, statusAt(t, caller, "POST /mcp", "gate.example", ""))
}
