package e2e

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	. "github.com/gatehouse-agents/gatehouse/e2e/harness"
)

func TestAPIPageExample(t *testing.T) {
	t.Parallel()
	assert.Contains(t, Start(t).RunExamples("docs/api.md"), `{"result":"ALLOWED","reason":"approved by user-a"}`)
}

func TestSignInPageExample(t *testing.T) {
	t.Parallel()
	assert.JSONEq(t, `{"data": {"viewer": {"id": "admin", "role": "ADMIN"}}}`, Start(t).RunExamples("docs/sign-in.md"))
}

func TestAuthZENPageExample(t *testing.T) {
	t.Parallel()
	server := Start(t)
	curator := server.User("owner").Curator()
	answer := gjson.Parse(server.RunExamples("docs/authzen.md", "CALLER_ID="+curator.ID, "CALLER_TOKEN="+curator.Token))
	assert.Equal(t, "PENDING", curator.Request(answer.Get("context.requestId").Str).Get("status").Str)
}

func TestWebhooksPageExample(t *testing.T) {
	t.Parallel()
	server, chat := Start(t), httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer chat.Close()
	assert.Contains(t, server.RunExamples("docs/webhooks.md", "ADMIN_TOKEN="+server.Admin().Token, "RECEIVER_URL="+chat.URL), `"secret":"whsec_`)
	server.User("owner").Curator().Ask(Shell("make"))
	awaitDeliveries(t, server.Admin(), `[{"eventType": "request.created", "status": "DELIVERED", "lastError": null}]`)
}

func TestRESTPageExample(t *testing.T) {
	t.Parallel()
	server := Start(t)
	switched := gjson.Parse(server.RunExamples("docs/rest.md", "TOKEN="+server.User("user-a").Token))
	assert.Equal(t, []string{"writer", "false"}, Strings(switched.Get("[name,enabled]")))
}
