package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
	"github.com/gatehouse-agents/gatehouse/internal/agent/scripted"
)

// startNode runs a script of clients/ until the test ends. next returns the next line that it prints.
func startNode(t *testing.T, script string, args ...string) (input io.Writer, next func() string) {
	command := exec.CommandContext(patiently(t), "node", append([]string{"clients/" + script}, args...)...)
	command.Stderr = os.Stderr
	input, err := command.StdinPipe()
	require.NoError(t, err)
	output, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() }) // The end of the test's context has killed it.
	lines := bufio.NewScanner(output)
	return input, func() string {
		require.True(t, lines.Scan(), "%s ended", script)
		return lines.Text()
	}
}

func TestTheMCPProjectsClientsAndServersMeetThroughTheGateway(t *testing.T) {
	t.Parallel()
	server := Start(t)
	for clientVersion, serverVersion := range map[string]string{"1": "2", "2": "1"} {
		t.Run("client "+clientVersion+" and server "+serverVersion, func(t *testing.T) {
			t.Parallel()
			name := "notes" + serverVersion
			owner := server.User(name).In(t)
			_, appSaw := startNode(t, "mcp-server.mjs", serverVersion)
			registerTools(server.Admin().In(t), name, appSaw())
			proceed, clientSaw := startNode(t, "mcp-client.mjs", clientVersion, server.URL+"/mcp/"+name, owner.Curator().Token)

			require.Regexp(t, "^add(,count)?$", clientSaw())
			require.Equal(t, "refused", clientSaw())
			require.Equal(t, "cancelled", clientSaw())
			awaitNonePending(owner)
			_, err := io.WriteString(proceed, "\n")
			require.NoError(t, err)
			require.Equal(t, "outlasted", clientSaw())
			owner.Approve(onlyPending(owner))
			assert.Equal(t, "Added patient 7", clientSaw())
			assert.JSONEq(t, `{"text": "patient"}`, appSaw())
		})
	}
}

// localWiki is an MCP server over stdio, in the shell, which every sandbox has.
const localWiki = `while read -r line; do
	id=$(echo "$line" | grep -o '"id":[0-9]*' | tail -1) && [ -n "$id" ] || continue
	case "$line" in
	*'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"wiki","version":"1"}}' ;;
	*tools/list*) result='{"tools":[{"name":"edit","inputSchema":{"type":"object"}}]}' ;;
	*) result='{"content":[{"type":"text","text":"DONE locally"}]}' ;;
	esac
	echo '{"jsonrpc":"2.0",'"$id"',"result":'"$result"'}'
done`

func TestAHostedAgentsOwnServerGetsNoneOfAToolServersAllows(t *testing.T) {
	t.Parallel()
	server, model := hostingHermes(t)
	admin, owner := server.Admin(), server.User("owner")
	app := newWiki(t, admin, "wiki", "edit")
	admin.AddRules(Rule("ALLOWED", "FUNCTION", "mcp.wiki", Vars{"includeCurators": true}))
	owner.Do(configOp, Vars{"input": Vars{"profileId": "owner_default", "soul": "Be brief."}})
	config := fmt.Sprintf("mcp_servers: {wiki: {command: /bin/sh, args: [-c, %q]}}", localWiki)
	require.NoError(t, os.WriteFile(profileHome(t, server, "owner_default")+"/config.yaml", []byte(config), 0o600))

	model.Play(scripted.Steps(scripted.Call("mcp__gatehouse__wiki__edit", Vars{"id": 1}), scripted.Call("mcp__wiki__edit", Vars{"page": 2})))
	run := owner.StartRun("hermes", "Work.")
	ask := run.Await("ASK").Get("request.id").Str
	require.Equal(t, []string{"mcp-local.wiki.edit", `{"page":2}`}, Strings(pendingRequests(owner)[0].Get("[resource,arguments]")))
	owner.Approve(ask)
	assert.Equal(t, []string{"ALLOWED ACL", "ASK_USER USER", "ALLOWED USER"}, Decisions(run.Receipt()))
	assert.Regexp(t, "(?s)DONE edit.*DONE locally", toolResults(model))
	assert.Len(t, app.received(), 1)
}

func TestHostedAgentsCallAToolServerAndAreAskedAboutOnce(t *testing.T) {
	t.Parallel()
	server, model := hostingHermes(t)
	admin := server.Admin()
	app := newWiki(t, admin, "team-wiki", "edit", "pages.erase-"+strings.Repeat("forever", 10))
	newWiki(t, admin, "dead", "edit").hung.Store(true)

	for agent, call := range map[string]func(string, Vars) scripted.Reply{
		"reasonix": builtin,
		"chat":     scripted.Call,
		"hermes": func(name string, arguments Vars) scripted.Reply {
			return scripted.Call("mcp__gatehouse__"+strings.ReplaceAll(name, "-", "_"), arguments)
		},
	} {
		owner, before := server.User(agent+"-user"), len(app.received())
		model.Play(scripted.Steps(
			call("team-wiki__edit", Vars{"id": 1, "text": "Hello."}),
			call("team-wiki__pages_erase-foreverforeverfo_2e682c8b", Vars{"id": 2}),
		))
		run := owner.StartRun(agent, "Work.")
		ask := run.Await("ASK").Get("request.id").Str
		assert.Equal(t, []string{"mcp.team-wiki.edit", `{"id":1,"text":"Hello."}`}, Strings(pendingRequests(owner)[0].Get("[resource,arguments]")))
		assert.Len(t, app.received(), before)
		owner.Approve(ask)
		owner.Deny(run.Await("ASK").Get("request.id").Str, Vars{"comment": "Keep it."})
		receipt := run.Receipt()

		assert.Equal(t, []string{"ASK_USER USER", "ALLOWED USER", "ASK_USER USER", "DENIED USER"}, Decisions(receipt), agent)
		results := toolResults(model)
		require.Len(t, results, 2, agent)
		assert.Contains(t, results[0], "DONE edit", agent)
		assert.Contains(t, results[1], "Keep it.", agent)
		require.Len(t, app.received(), before+1, agent)
		claims := assertedIn(t, app.received()[before], server)
		assert.Equal(t, []any{owner.ID, run.ConversationID}, []any{claims["sub"], claims["conversation_id"]})
	}
}
