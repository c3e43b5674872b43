package e2e

import "fmt"

// newWebhook wants only receipts, and points at the test's own server.
func newWebhook(c cast) string { return c.admin.Do(createWebhook(c), nil).Get("webhook.id").Str }

func createWebhook(c cast) string {
	return fmt.Sprintf(`mutation {webhookCreate(input: {name: "row", url: %q, events: [RECEIPT_ISSUED]}) {webhook {id}}}`, c.server.URL+"/nowhere")
}

var _ = addAccess(
	accessRow{"webhooks", admins, fixed(`{webhooks {id}}`)},
	accessRow{"webhookDeliveries", admins, fixed(`{webhookDeliveries {nodes {id}}}`)},
	accessRow{"webhookCreate", admins, createWebhook},
	accessRow{"webhookUpdate", admins, on(newWebhook, `mutation {webhookUpdate(input: {id: %q, enabled: false}) {id}}`)},
	accessRow{"webhookTest", admins, on(newWebhook, `mutation {webhookTest(id: %q) {id}}`)},
	accessRow{"webhookDelete", admins, on(newWebhook, `mutation {webhookDelete(id: %q) {id}}`)},
)
