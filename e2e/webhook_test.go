package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

const (
	webhookCreateOp = `mutation($input: WebhookInput!) {webhookCreate(input: $input) {secret webhook {id}}}`
	secretPath      = "/hooks/the-secret-part"
)

type posted struct {
	body   []byte
	header http.Header
	at     time.Time
}

// receiver answers with status and retryAfter, which a test may change.
type receiver struct {
	t          testing.TB
	id, secret string
	status     atomic.Int64
	retryAfter atomic.Value
	posts      chan posted
	lastAt     time.Time
}

func newReceiver(admin *Client, format string, events ...string) *receiver {
	r, listening := listen(admin.T, httptest.NewServer)
	return r.register(admin, listening.URL, format, events...)
}

func listen(t testing.TB, serve func(http.Handler) *httptest.Server) (*receiver, *httptest.Server) {
	r := &receiver{t: t, posts: make(chan posted, 100)}
	r.status.Store(http.StatusNoContent)
	listening := serve(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		if wait, _ := r.retryAfter.Load().(string); wait != "" {
			w.Header().Set("Retry-After", wait)
		}
		w.WriteHeader(int(r.status.Load()))
		r.posts <- posted{body, request.Header, time.Now()}
	}))
	t.Cleanup(listening.Close)
	return r, listening
}

func (r *receiver) register(admin *Client, origin, format string, events ...string) *receiver {
	created := admin.Do(webhookCreateOp, Vars{"input": Vars{"name": "chat", "url": origin + secretPath, "format": format, "events": events}})
	r.id, r.secret = created.Get("webhook.id").Str, created.Get("secret").Str
	return r
}

// next returns the next message, which must be signed, and its id.
func (r *receiver) next() (gjson.Result, string) {
	select {
	case post := <-r.posts:
		r.lastAt = post.at
		verifier, err := standardwebhooks.NewWebhook(r.secret)
		require.NoError(r.t, err)
		require.NoError(r.t, verifier.Verify(post.body, post.header))
		return gjson.ParseBytes(post.body), post.header.Get("webhook-id")
	case <-time.After(Patience):
		require.FailNow(r.t, "no webhook arrived")
		return gjson.Result{}, ""
	}
}

func awaitDeliveries(t *testing.T, admin *Client, want string) {
	assert.EventuallyWithT(t, func(c *assert.CollectT) {
		response, _ := admin.Send(`{webhookDeliveries {nodes {eventType status lastError}}}`, nil)
		assert.JSONEq(c, want, response.Field().Get("nodes").Raw)
	}, Patience, Tick)
}

func TestWebhookTellsOfAnAskAndItsEndOnce(t *testing.T) {
	t.Parallel()
	server := Start(t, "--public-url", "https://gatehouse.example/")
	server.Replica().Start()
	admin, owner := server.Admin(), server.User("owner")
	curator := owner.Curator()
	curator.Ask(Shell("before the webhook"))
	hook := newReceiver(admin, "STANDARD", "REQUEST_CREATED", "REQUEST_ENDED")

	id := curator.Ask(Shell("git clone https://bot:hunter2@git.example/repo"))
	created, _ := hook.next()
	assert.Equal(t, []string{"request.created", id, "PENDING", "git clone https://bot:***@git.example/repo", "https://gatehouse.example/inbox?request=" + id},
		Strings(created.Get("[type,data.id,data.status,data.resource,data.url]")))
	owner.Deny(id, Vars{"comment": "not that one"})
	ended, _ := hook.next()
	assert.Equal(t, []string{"request.ended", "DENIED", "owner", "not that one"}, Strings(ended.Get("[type,data.status,data.answeredByUserId,data.comment]")))
	assert.NotContains(t, created.Raw+ended.Raw, "hunter2")
	awaitDeliveries(t, admin, `[{"eventType": "request.ended", "status": "DELIVERED", "lastError": null},
		{"eventType": "request.created", "status": "DELIVERED", "lastError": null}]`)
}

func TestSlackTextStaysText(t *testing.T) {
	t.Parallel()
	server := Start(t)
	hook := newReceiver(server.Admin(), "SLACK", "REQUEST_CREATED")
	id := server.User("owner").Curator(Vars{"name": "<!channel>"}).Ask(Shell("say '```` <https://other.example|ok> \u202e\ufe0f" + strings.Repeat("a", 2000) + "'"))

	message, _ := hook.next()
	text := message.Get("text").Str
	assert.True(t, strings.HasPrefix(text, "&lt;!channel&gt; (owner) asks to run:\n```\nsay '"), text)
	assert.Equal(t, 2, strings.Count(text, "``"))
	assert.Contains(t, text, `&lt;https://other.example|ok&gt; \u202e\ufe0f`)
	assert.Contains(t, text, "more characters are not shown")
	assert.True(t, strings.HasSuffix(text, fmt.Sprintf("<%s/inbox?request=%s|Open in Gatehouse>", server.URL, id)))
}

func TestWebhookRetriesAndShowsFailures(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, curator := server.Admin(), server.User("owner").Curator()
	hook := newReceiver(admin, "STANDARD", "REQUEST_CREATED")

	hook.status.Store(http.StatusBadGateway)
	curator.Ask(Shell("make"))
	_, first := hook.next()
	hook.status.Store(http.StatusOK)
	_, again := hook.next()
	assert.Equal(t, first, again, "a retry keeps its id")
	const delivered = `{"eventType": "request.created", "status": "DELIVERED", "lastError": null}`
	awaitDeliveries(t, admin, `[`+delivered+`]`)

	hook.status.Store(http.StatusNotFound)
	admin.Do(`mutation($id: ID!) {webhookTest(id: $id) {id}}`, Vars{"id": hook.id})
	awaitDeliveries(t, admin, `[{"eventType": "webhook.test", "status": "FAILED", "lastError": "the receiver answered 404 Not Found"}, `+delivered+`]`)
	shown := admin.Do(`{adminEvents {nodes {after}}}`, nil).Raw + admin.Do(`{webhooks {origin}}`, nil).Raw + server.Log()
	assert.NotContains(t, shown, secretPath)
	assert.NotContains(t, shown, hook.secret)
}

func TestDisabledWebhookMissesWhatHappensMeanwhile(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, curator := server.Admin(), server.User("owner").Curator()
	hook := newReceiver(admin, "STANDARD", "REQUEST_CREATED")
	const update = `mutation($input: WebhookUpdateInput!) {webhookUpdate(input: $input) {id}}`
	assert.Equal(t, "invalid_input", admin.Try(update, Vars{"input": Vars{"id": hook.id, "url": "file:///etc"}}).Code())

	admin.Do(update, Vars{"input": Vars{"id": hook.id, "enabled": false}})
	curator.Ask(Shell("missed"))
	admin.Do(update, Vars{"input": Vars{"id": hook.id, "enabled": true}})
	curator.Ask(Shell("heard"))
	message, _ := hook.next()
	assert.Equal(t, "heard", message.Get("data.resource").Str)
	awaitDeliveries(t, admin, `[{"eventType": "request.created", "status": "DELIVERED", "lastError": null}]`)
}
