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
	author, builder := server.User("author"), server.User("builder")
	agent := author.Curator()
	request := agent.Ask(Shell("deploy one"))
	start := func(user *Client) (command string, id Vars) {
		started := user.Do(slackStartOp, nil)
		return started.Get("command").Str, Vars{"id": started.Get("link.id").Str}
	}
	assert.Contains(t, slack.command("EVE", "/gatehouse link"), "go to Settings", "a link cannot begin in Slack")

	command, lapsed := start(author)
	assert.Equal(t, "conflict", author.Try(slackConfirmOp, lapsed).Code(), "there is no account yet")
	slack.command("AUTHOR", command)
	server.SQL("UPDATE slack_links SET confirm_by = now()")
	assert.Contains(t, author.Try(slackConfirmOp, lapsed).Message(), "expired")
	assert.Contains(t, slack.command("AUTHOR", command), "expired")
	assert.Equal(t, "null", author.Do(slackLinkOp, nil).Raw)

	command, id := start(author)
	pasted := "/gatehouse  LINK\u00a0`" + strings.ToLower(strings.Fields(command)[2]) + "` "
	assert.Contains(t, slack.command("AUTHOR", pasted), "answer as author")
	assert.Contains(t, slack.command("AUTHOR", command), "answer as author", "Slack may repeat it")
	assert.Contains(t, slack.command("EVE", command), "used")
	assert.JSONEq(t, `{"memberId": "AUTHOR", "memberName": "author", "workspaceId": "T1", "workspaceName": "acme"}`, author.Do(slackLinkOp, nil).Get("account").Raw)
	assert.Equal(t, "not_found", author.Try(slackConfirmOp, lapsed).Code())
	slack.link(builder).Curator().Ask(Shell("deploy later"))
	slack.shows("BUILDER", "deploy later")
	assert.Equal(t, []string{"BUILDER"}, slack.recipients())

	author.Do(slackConfirmOp, id)
	post := slack.shows("AUTHOR", "deploy one")
	assert.Equal(t, "conflict", author.Try(slackStartOp, nil).Code())
	command, _ = start(server.User("checker"))
	assert.Contains(t, slack.command("AUTHOR", command), "linked already")

	slack.click(post, "Approve", Vars{"user": Vars{"id": "BUILDER"}})
	assert.Contains(t, slack.told("BUILDER"), "not linked")
	slack.click(post, "Approve", Vars{"team": Vars{"id": "T2"}})
	assert.Contains(t, slack.told("AUTHOR"), "not linked")

	assert.True(t, author.Do(slackUnlinkOp, nil).Bool())
	assert.Empty(t, slack.shows("AUTHOR", "no longer answers").labels())
	slack.click(post, "Approve")
	assert.Contains(t, slack.told("AUTHOR"), "not linked")
	assert.Equal(t, "PENDING", agent.Request(request).Get("status").Str)

	slack.link(author)
	slack.command("AUTHOR", "/gatehouse unlink")
	assert.Equal(t, "null", author.Do(slackLinkOp, nil).Raw)
	assert.Subset(t, Strings(server.Admin().Do(`{adminEvents {nodes {action}}}`, nil).Get("nodes.#.action")), []string{"slackLink.create", "slackLink.delete"})
}

func TestAGroupApprovesFromSlackOnTwoReplicas(t *testing.T) {
	t.Parallel()
	server, slack := startWithSlack(t)
	server.Replica().Start()
	slack.await("both replicas", func() bool { return len(slack.sockets) == 2 })
	admin, author := slack.link(server.Admin()), slack.link(server.User("author"))
	for _, id := range []string{"builder", "checker", "deployer"} {
		slack.link(signedInAt(t, server, id, time.Now(), "sre"))
	}
	slack.link(signedInAt(t, server, "engineer", time.Now().Add(-25*time.Hour), "sre"))
	admin.AddRules(Rule("ASK_USER", "COMMAND_LINE", "deploy", Vars{"approval": Vars{"group": "sre", "count": 2}}))
	agent := author.Curator()
	request := agent.Ask(Shell("deploy production"))
	assert.Equal(t, []string{"Deny", openInConsole}, slack.shows("AUTHOR", "deploy production", "2 people of sre").labels())

	stale := slack.shows("ENGINEER", "2 people of sre")
	refused := slack.click(stale, "Approve")
	assert.Contains(t, slack.told("ENGINEER"), "sign in")
	signedInAt(t, server, "engineer", time.Now(), "sre").Request(request)
	slack.deliver("interactive", refused) // A repeat of a refused click must not count now.

	post := slack.shows("DEPLOYER", "2 people of sre")
	admin.Do(`mutation {userUpdate(input: {userId: "deployer", disabled: true}) {id}}`, nil)
	slack.click(post, "Approve")
	assert.Contains(t, slack.told("DEPLOYER"), "disabled")

	post = slack.shows("BUILDER", "2 people of sre")
	slack.deliver("interactive", slack.click(post, "Approve"))
	assert.Equal(t, []string{"Deny", openInConsole}, slack.shows("BUILDER", "1 more person of sre", "so far by builder.").labels())
	slack.click(slack.shows("CHECKER", "so far by builder."), "Approve")
	for _, member := range []string{"AUTHOR", "BUILDER", "CHECKER", "ENGINEER"} {
		ended := slack.shows(member, "Approved by builder, checker.")
		assert.Equal(t, []string{openInConsole}, ended.labels())
		assert.LessOrEqual(t, ended.updates, 2, member)
	}
	assert.Equal(t, "APPROVED", agent.Request(request).Get("status").Str)
	assert.Equal(t, "checker", admin.Audit(nil)[0].Get("answeredByUserId").Str)
	assert.ElementsMatch(t, []string{"AUTHOR", "BUILDER", "CHECKER", "DEPLOYER", "ENGINEER"}, slack.recipients())

	slack.click(stale, "Deny")
	assert.Contains(t, slack.told("ENGINEER"), "already ended")

	late := agent.Ask(Shell("deploy late"))
	agent.Do(`mutation($id: ID!) {permissionRequestCancel(id: $id) {id}}`, Vars{"id": late})
	slack.click(slack.shows("BUILDER", "deploy late", "has stopped waiting"), "Approve")
	slack.click(slack.shows("CHECKER", "deploy late", "so far by builder."), "Approve")
	assert.Equal(t, []string{openInConsole}, slack.shows("AUTHOR", "deploy late", "Approved by builder, checker after").labels())
	assert.Equal(t, "ALLOWED", agent.Check(Shell("deploy late")).Get("result").Str)
}

func TestASlackMessageFollowsEveryEnding(t *testing.T) {
	t.Parallel()
	server, slack := startWithSlack(t)
	author := slack.link(server.User("author"))
	agent, ids := author.Curator(), map[string]string{}
	for _, name := range []string{"denied", "console", "cancelled", "expired"} {
		ids[name] = agent.Ask(Shell("deploy " + name))
		slack.shows("AUTHOR", "deploy "+name, "Waiting")
	}
	slack.click(slack.shows("AUTHOR", "deploy denied"), "Deny")
	slack.shows("AUTHOR", "deploy denied", "Denied by author.")
	assert.Equal(t, "DENIED", agent.Request(ids["denied"]).Get("status").Str)
	author.Approve(ids["console"])
	slack.shows("AUTHOR", "deploy console", "Approved by author.")
	agent.Do(`mutation($id: ID!) {permissionRequestCancel(id: $id) {id}}`, Vars{"id": ids["cancelled"]})
	slack.shows("AUTHOR", "deploy cancelled", "Cancelled.")

	server.Stop()
	server.SQL("UPDATE permission_requests SET expires_at = now() WHERE id = $1", ids["expired"])
	server.Start()
	expired := slack.shows("AUTHOR", "deploy expired", "Expired.")
	assert.Equal(t, "https://gatehouse.example/inbox?request="+ids["expired"], expired.buttons().Get("0.url").Str)
	assert.Equal(t, []string{openInConsole}, expired.labels())
	assert.Len(t, slack.recipients(), 4)
}

func TestSlackShowsAnAgentsWordsWholeAndAsText(t *testing.T) {
	t.Parallel()
	server, slack := startWithSlack(t)
	agent := slack.link(server.User("author")).Curator(Vars{"name": "<!channel>"})
	secret := "ghp_" + strings.Repeat("a1", 18)
	agent.Ask(Shell("deploy --to https://bad.example\u202e "+secret, Vars{"cwd": "/srv/app", "description": "<@U1> &lt;\nApproved by builder. " + secret}))
	post := slack.shows("AUTHOR", `https[:]//bad.example\u202e ghp_***`, "hides what looks like a secret", "/srv/app", "│ <@U1> \\x26lt;\n│ Approved by builder. ghp_***")
	assert.Equal(t, []string{"Approve", "Deny", openInConsole}, post.labels())

	for name, input := range map[string]Vars{
		"command": Shell("deploy " + strings.Repeat("x", 3000)),
		"masked":  Shell("deploy", Vars{"description": "token=" + strings.Repeat("x", 4000) + "\n[cut short]"}),
		"used":    Shell("TOKEN=production; deploy $TOKEN"),
		"escapes": Shell("deploy " + strings.Repeat("\u200b", 600)),
		"diff":    File("WRITE", "/srv/app/main.go", Vars{"diff": strings.Repeat("+line\n", 600)}),
	} {
		server.User("author").Curator(Vars{"name": name}).Ask(input)
		long := slack.shows("AUTHOR", name+", an agent of author", "too long")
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
	server.User("author").Curator(Vars{"name": "refused"}).Ask(Shell("deploy"))
	assert.Equal(t, []string{openInConsole}, slack.shows("AUTHOR", "refused, an agent", "too long").labels())
}

func TestSlackBeingSlowDownOrLimitedHoldsUpNothing(t *testing.T) {
	t.Parallel()
	server, slack := startWithSlack(t)
	author := slack.link(server.User("author"))
	agent := author.Curator()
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
	author.Approve(request)
	next := agent.Ask(Shell("deploy next"))
	close(release)
	slack.shows("AUTHOR", "deploy slowly", "Approved by author.")

	old := slack.socket()
	require.NoError(t, wsjson.Write(t.Context(), old, Vars{"type": "disconnect", "reason": "refresh_requested"}))
	slack.await("a new connection", func() bool { return len(slack.sockets) == 1 && slack.sockets[0] != old })
	slack.drop(slack.socket())
	slack.click(slack.shows("AUTHOR", "deploy next"), "Approve")
	slack.shows("AUTHOR", "deploy next", "Approved by author.")
	assert.Equal(t, "in Slack", agent.Request(next).Get("comment").Str)
	assert.Len(t, slack.recipients(), 2)
	assert.Contains(t, server.Log(), "could not send a message to Slack")
	assert.NotContains(t, server.Log(), "of-the-mock")
}
