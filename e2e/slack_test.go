package e2e

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const (
	slackLinkOp    = `{slackLink {id confirmedAt account {memberId memberName workspaceId workspaceName}}}`
	slackStartOp   = `mutation {slackLinkStart {command link {id}}}`
	slackConfirmOp = `mutation($id: ID!) {slackLinkConfirm(id: $id) {confirmedAt}}`
	slackUnlinkOp  = `mutation {slackUnlink}`
	openInConsole  = "Open in Gatehouse"
)

func newWithSlack(t *testing.T, args ...string) (*Server, *mockSlack) {
	slack := newMockSlack(t)
	server := New(t, append(args, "--slack-api-url", slack.url+"/api")...)
	server.Env = []string{"GATEHOUSE_SLACK_APP_TOKEN=" + slackAppToken, "GATEHOUSE_SLACK_BOT_TOKEN=" + slackBotToken + "\r\n"}
	return server, slack
}

func startWithSlack(t *testing.T) (*Server, *mockSlack) {
	server, slack := newWithSlack(t, "--public-url", "https://gatehouse.example")
	return server.Start(), slack
}

// link ties a user to the member whose id is theirs in capitals.
func (m *mockSlack) link(user *Client) *Client {
	started := user.Do(slackStartOp, nil)
	require.Contains(m.t, m.command(strings.ToUpper(user.ID), started.Get("command").Str), "confirm")
	user.Do(slackConfirmOp, Vars{"id": started.Get("link.id").Str})
	return user
}

func TestASlackAccountCountsOnlyWhileItsLinkIsConfirmed(t *testing.T) {
	t.Parallel()
	server, slack := startWithSlack(t)
	alice, bob := server.User("alice"), server.User("bob")
	agent := alice.Curator()
	request := agent.Ask(Shell("deploy one"))
	start := func(user *Client) (command string, id Vars) {
		started := user.Do(slackStartOp, nil)
		return started.Get("command").Str, Vars{"id": started.Get("link.id").Str}
	}
	assert.Contains(t, slack.command("EVE", "/gatehouse link"), "go to Settings", "a link cannot begin in Slack")

	command, lapsed := start(alice)
	assert.Equal(t, "conflict", alice.Try(slackConfirmOp, lapsed).Code(), "there is no account yet")
	slack.command("ALICE", command)
	server.SQL("UPDATE slack_links SET confirm_by = now()")
	assert.Contains(t, alice.Try(slackConfirmOp, lapsed).Message(), "expired")
	assert.Contains(t, slack.command("ALICE", command), "expired")
	assert.Equal(t, "null", alice.Do(slackLinkOp, nil).Raw)

	command, id := start(alice)
	pasted := "/gatehouse  LINK\u00a0`" + strings.ToLower(strings.Fields(command)[2]) + "` "
	assert.Contains(t, slack.command("ALICE", pasted), "answer as alice")
	assert.Contains(t, slack.command("ALICE", command), "answer as alice", "Slack may repeat it")
	assert.Contains(t, slack.command("EVE", command), "used")
	assert.JSONEq(t, `{"memberId": "ALICE", "memberName": "alice", "workspaceId": "T1", "workspaceName": "acme"}`, alice.Do(slackLinkOp, nil).Get("account").Raw)
	assert.Equal(t, "not_found", alice.Try(slackConfirmOp, lapsed).Code())
	slack.link(bob).Curator().Ask(Shell("deploy later"))
	slack.shows("BOB", "deploy later")
	assert.Equal(t, []string{"BOB"}, slack.recipients())

	alice.Do(slackConfirmOp, id)
	post := slack.shows("ALICE", "deploy one")
	assert.Equal(t, "conflict", alice.Try(slackStartOp, nil).Code())
	command, _ = start(server.User("carol"))
	assert.Contains(t, slack.command("ALICE", command), "linked already")

	slack.click(post, "Approve", Vars{"user": Vars{"id": "BOB"}})
	assert.Contains(t, slack.told("BOB"), "not linked")
	slack.click(post, "Approve", Vars{"team": Vars{"id": "T2"}})
	assert.Contains(t, slack.told("ALICE"), "not linked")

	assert.True(t, alice.Do(slackUnlinkOp, nil).Bool())
	assert.Empty(t, slack.shows("ALICE", "no longer answers").labels())
	slack.click(post, "Approve")
	assert.Contains(t, slack.told("ALICE"), "not linked")
	assert.Equal(t, "PENDING", agent.Request(request).Get("status").Str)

	slack.link(alice)
	slack.command("ALICE", "/gatehouse unlink")
	assert.Equal(t, "null", alice.Do(slackLinkOp, nil).Raw)
	assert.Subset(t, Strings(server.Admin().Do(`{adminEvents {nodes {action}}}`, nil).Get("nodes.#.action")), []string{"slackLink.create", "slackLink.delete"})
}

func TestAGroupApprovesFromSlackOnTwoReplicas(t *testing.T) {
	t.Parallel()
	server, slack := startWithSlack(t)
	server.Replica().Start()
	slack.await("both replicas", func() bool { return len(slack.sockets) == 2 })
	admin, alice := slack.link(server.Admin()), slack.link(server.User("alice"))
	for _, id := range []string{"bob", "carol", "dave"} {
		slack.link(signedInAt(t, server, id, time.Now(), "sre"))
	}
	slack.link(signedInAt(t, server, "erin", time.Now().Add(-25*time.Hour), "sre"))
	admin.AddRules(Rule("ASK_USER", "COMMAND_LINE", "deploy", Vars{"approval": Vars{"group": "sre", "count": 2}}))
	agent := alice.Curator()
	request := agent.Ask(Shell("deploy production"))
	assert.Equal(t, []string{"Deny", openInConsole}, slack.shows("ALICE", "deploy production", "2 people of sre").labels())

	stale := slack.shows("ERIN", "2 people of sre")
	refused := slack.click(stale, "Approve")
	assert.Contains(t, slack.told("ERIN"), "sign in")
	signedInAt(t, server, "erin", time.Now(), "sre").Request(request)
	slack.deliver("interactive", refused) // A repeat of a refused click must not count now.

	post := slack.shows("DAVE", "2 people of sre")
	admin.Do(`mutation {userUpdate(input: {userId: "dave", disabled: true}) {id}}`, nil)
	slack.click(post, "Approve")
	assert.Contains(t, slack.told("DAVE"), "disabled")

	post = slack.shows("BOB", "2 people of sre")
	slack.deliver("interactive", slack.click(post, "Approve"))
	assert.Equal(t, []string{"Deny", openInConsole}, slack.shows("BOB", "1 more person of sre", "so far by bob.").labels())
	slack.click(slack.shows("CAROL", "so far by bob."), "Approve")
	for _, member := range []string{"ALICE", "BOB", "CAROL", "ERIN"} {
		ended := slack.shows(member, "Approved by bob, carol.")
		assert.Equal(t, []string{openInConsole}, ended.labels())
		assert.LessOrEqual(t, ended.updates, 2, member)
	}
	assert.Equal(t, "APPROVED", agent.Request(request).Get("status").Str)
	assert.Equal(t, "carol", admin.Audit(nil)[0].Get("answeredByUserId").Str)
	assert.ElementsMatch(t, []string{"ALICE", "BOB", "CAROL", "DAVE", "ERIN"}, slack.recipients())

	slack.click(stale, "Deny")
	assert.Contains(t, slack.told("ERIN"), "already ended")

	late := agent.Ask(Shell("deploy late"))
	agent.Do(`mutation($id: ID!) {permissionRequestCancel(id: $id) {id}}`, Vars{"id": late})
	slack.click(slack.shows("BOB", "deploy late", "has stopped waiting"), "Approve")
	slack.click(slack.shows("CAROL", "deploy late", "so far by bob."), "Approve")
	assert.Equal(t, []string{openInConsole}, slack.shows("ALICE", "deploy late", "Approved by bob, carol after").labels())
	assert.Equal(t, "ALLOWED", agent.Check(Shell("deploy late")).Get("result").Str)
}

func TestASlackMessageFollowsEveryEnding(t *testing.T) {
	t.Parallel()
	server, slack := startWithSlack(t)
	alice := slack.link(server.User("alice"))
	agent, ids := alice.Curator(), map[string]string{}
	for _, name := range []string{"denied", "console", "cancelled", "expired"} {
		ids[name] = agent.Ask(Shell("deploy " + name))
		slack.shows("ALICE", "deploy "+name, "Waiting")
	}
	slack.click(slack.shows("ALICE", "deploy denied"), "Deny")
	slack.shows("ALICE", "deploy denied", "Denied by alice.")
	assert.Equal(t, "DENIED", agent.Request(ids["denied"]).Get("status").Str)
	alice.Approve(ids["console"])
	slack.shows("ALICE", "deploy console", "Approved by alice.")
	agent.Do(`mutation($id: ID!) {permissionRequestCancel(id: $id) {id}}`, Vars{"id": ids["cancelled"]})
	slack.shows("ALICE", "deploy cancelled", "Cancelled.")

	server.Stop()
	server.SQL("UPDATE permission_requests SET expires_at = now() WHERE id = $1", ids["expired"])
	server.Start()
	expired := slack.shows("ALICE", "deploy expired", "Expired.")
	assert.Equal(t, "https://gatehouse.example/inbox?request="+ids["expired"], expired.buttons().Get("0.url").Str)
	assert.Equal(t, []string{openInConsole}, expired.labels())
	assert.Len(t, slack.recipients(), 4)
}

func TestSlackShowsAnAgentsWordsWholeAndAsText(t *testing.T) {
	t.Parallel()
	server, slack := startWithSlack(t)
	agent := slack.link(server.User("alice")).Curator(Vars{"name": "<!channel>"})
	secret := "ghp_" + strings.Repeat("a1", 18)
	agent.Ask(Shell("deploy --to https://bad.example\u202e "+secret, Vars{"cwd": "/srv/app", "description": "<@U1> &lt;\nApproved by bob. " + secret}))
	post := slack.shows("ALICE", `https[:]//bad.example\u202e ghp_***`, "hides what looks like a secret", "/srv/app", "│ <@U1> \\x26lt;\n│ Approved by bob. ghp_***")
	assert.Equal(t, []string{"Approve", "Deny", openInConsole}, post.labels())

	for name, input := range map[string]Vars{
		"command": Shell("deploy " + strings.Repeat("x", 3000)),
		"masked":  Shell("deploy", Vars{"description": "token=" + strings.Repeat("x", 4000) + "\n[cut short]"}),
		"used":    Shell("TOKEN=production; deploy $TOKEN"),
		"escapes": Shell("deploy " + strings.Repeat("\u200b", 600)),
		"diff":    File("WRITE", "/srv/app/main.go", Vars{"diff": strings.Repeat("+line\n", 600)}),
	} {
		server.User("alice").Curator(Vars{"name": name}).Ask(input)
		long := slack.shows("ALICE", name+", an agent of alice", "too long")
		assert.Equal(t, []string{openInConsole}, long.labels(), name)
		assert.NotContains(t, long.text(), "│", name)
	}

	var refusals atomic.Int32
	slack.locked(func() {
		slack.intercept = func(method string, w http.ResponseWriter) bool {
			if method != "chat.postMessage" || refusals.Add(1) > 1 {
				return false
			}
			w.Header().Set("Content-Type", "application/json")
			_, err := w.Write([]byte(`{"ok": false, "error": "msg_blocks_too_long"}`))
			return assert.NoError(t, err)
		}
	})
	server.User("alice").Curator(Vars{"name": "refused"}).Ask(Shell("deploy"))
	assert.Equal(t, []string{openInConsole}, slack.shows("ALICE", "refused, an agent", "too long").labels())
}

func TestSlackBeingSlowDownOrLimitedHoldsUpNothing(t *testing.T) {
	t.Parallel()
	server, slack := startWithSlack(t)
	alice := slack.link(server.User("alice"))
	agent := alice.Curator()
	var calls atomic.Int32
	var limitedAt atomic.Pointer[time.Time]
	hanging, release := make(chan struct{}), make(chan struct{})
	slack.locked(func() {
		slack.intercept = func(method string, w http.ResponseWriter) bool {
			if method != "chat.postMessage" {
				return false
			}
			switch calls.Add(1) {
			case 1:
				w.WriteHeader(http.StatusServiceUnavailable)
			case 2:
				limitedAt.Store(new(time.Now()))
				w.Header().Set("Retry-After", "2")
				w.WriteHeader(http.StatusTooManyRequests)
			case 3:
				assert.GreaterOrEqual(t, time.Since(*limitedAt.Load()), 2*time.Second)
				close(hanging)
				<-release
				return false
			default:
				return false
			}
			return true
		}
	})
	request := agent.Ask(Shell("deploy slowly"))
	select {
	case <-hanging:
	case <-time.After(Patience):
		require.FailNow(t, "the message was not tried again")
	}
	alice.Approve(request)
	next := agent.Ask(Shell("deploy next"))
	close(release)
	slack.shows("ALICE", "deploy slowly", "Approved by alice.")

	old := slack.socket()
	require.NoError(t, wsjson.Write(t.Context(), old, Vars{"type": "disconnect", "reason": "refresh_requested"}))
	slack.await("a new connection", func() bool { return len(slack.sockets) == 1 && slack.sockets[0] != old })
	slack.drop(slack.socket())
	slack.click(slack.shows("ALICE", "deploy next"), "Approve")
	slack.shows("ALICE", "deploy next", "Approved by alice.")
	assert.Equal(t, "in Slack", agent.Request(next).Get("comment").Str)
	assert.Len(t, slack.recipients(), 2)
	assert.Contains(t, server.Log(), "could not send a message to Slack")
	assert.NotContains(t, server.Log(), "of-the-mock")
}
