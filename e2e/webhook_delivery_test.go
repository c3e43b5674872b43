package e2e

import (
	"encoding/pem"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func TestWebhookOverHTTPSNeedsATrustedCertificate(t *testing.T) {
	t.Parallel()
	hook, listening := listen(t, httptest.NewTLSServer)
	server := Start(t)
	admin := server.Admin()
	hook.register(admin, listening.URL, "STANDARD", "REQUEST_CREATED")
	admin.Do(`mutation($id: ID!) {webhookTest(id: $id) {id}}`, Vars{"id": hook.id})
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		response, _ := admin.Send(`{webhookDeliveries(status: FAILED) {nodes {lastError}}}`, nil)
		assert.Contains(c, response.Field().Get("nodes.0.lastError").Str, "certificate")
	}, Patience, Tick)
	assert.Empty(t, hook.posts)

	authority := filepath.Join(t.TempDir(), "authority.pem")
	require.NoError(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: listening.Certificate().Raw}), 0o600))
	server.Stop()
	server.Env = append(server.Env, "SSL_CERT_FILE="+authority)
	server.Start().User("owner").Curator().Ask(Shell("make"))
	message, _ := hook.next()
	assert.Equal(t, "make", message.Get("data.resource").Str)
}

// Each wait is read from the queue and then skipped.
func TestWebhookFollowsItsWholeRetrySchedule(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, database := server.Admin(), server.Postgres()
	hook := newReceiver(admin, "STANDARD", "REQUEST_CREATED")
	hook.status.Store(http.StatusInternalServerError)
	server.User("owner").Curator().Ask(Shell("make"))
	_, first := hook.next()

	for attempt := 1; attempt < 10; attempt++ {
		if attempt > 1 { // The first wait is a second, and passes by itself.
			var wait float64
			require.EventuallyWithT(t, func(c *assert.CollectT) {
				assert.NoError(c, database.QueryRow(t.Context(), `SELECT extract(epoch FROM scheduled_at - attempted_at)::float8 FROM river_job
					WHERE kind = 'webhook' AND state = 'retryable' AND attempt = $1`, attempt).Scan(&wait))
			}, Patience, Tick)
			want := math.Pow(float64(attempt), 4)
			assert.InDelta(t, want, wait, want/10+5, "after attempt %d", attempt)
			server.SQL(`UPDATE river_job SET state = 'available', scheduled_at = now() WHERE kind = 'webhook' AND state = 'retryable' AND attempt = $1`, attempt)
		}
		_, id := hook.next()
		assert.Equal(t, first, id)
	}
	awaitDeliveries(t, admin, `[{"eventType": "request.created", "status": "FAILED", "lastError": "the receiver answered 500 Internal Server Error"}]`)
	assert.EqualValues(t, 10, admin.Do(`{webhookDeliveries {nodes {attempts}}}`, nil).Get("nodes.0.attempts").Int())
	assert.Empty(t, hook.posts)
}

func TestWebhookWaitsAsTheReceiverAsks(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, curator := server.Admin(), server.User("owner").Curator()
	hook := newReceiver(admin, "STANDARD", "REQUEST_CREATED")
	hook.status.Store(http.StatusTooManyRequests)
	hook.retryAfter.Store("4")
	curator.Ask(Shell("first"))
	hook.next()
	refusedAt := hook.lastAt
	hook.status.Store(http.StatusOK)
	awaitDeliveries(t, admin, `[{"eventType": "request.created", "status": "PENDING", "lastError": "the receiver answered 429 Too Many Requests"}]`)

	curator.Ask(Shell("second"))
	for range 2 {
		hook.next()
		assert.GreaterOrEqual(t, hook.lastAt.Sub(refusedAt), 4*time.Second)
	}
	const delivered = `{"eventType": "request.created", "status": "DELIVERED", "lastError": null}`
	awaitDeliveries(t, admin, `[`+delivered+`,`+delivered+`]`)
	assert.Equal(t, []string{"1", "2"}, Strings(admin.Do(`{webhookDeliveries {nodes {attempts}}}`, nil).Get("nodes.#.attempts")))
}

func TestWebhookThatIsGoneIsDisabled(t *testing.T) {
	t.Parallel()
	server := Start(t)
	admin, curator := server.Admin(), server.User("owner").Curator()
	hook := newReceiver(admin, "STANDARD", "REQUEST_CREATED")
	hook.status.Store(http.StatusGone)
	curator.Ask(Shell("refused"))
	hook.next()
	awaitDeliveries(t, admin, `[{"eventType": "request.created", "status": "FAILED", "lastError": "the receiver answered 410 Gone"}]`)
	assert.Equal(t, "false", admin.Do(`{webhooks {enabled}}`, nil).Get("0.enabled").Raw)
	assert.Equal(t, []string{"webhook.update", "(webhook receiver)"}, Strings(admin.Do(`{adminEvents {nodes {action actorUserId}}}`, nil).Get("nodes.0.[action,actorUserId]")))

	curator.Ask(Shell("missed"))
	hook.status.Store(http.StatusOK)
	admin.Do(`mutation($input: WebhookUpdateInput!) {webhookUpdate(input: $input) {id}}`, Vars{"input": Vars{"id": hook.id, "enabled": true}})
	curator.Ask(Shell("heard"))
	message, _ := hook.next()
	assert.Equal(t, "heard", message.Get("data.resource").Str)
}
