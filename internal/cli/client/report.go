package client

import (
	"context"
	"crypto/rand"

	"github.com/gatehouse-agents/gatehouse/models"
)

// Report tells the server that a tool call ran. It gets a key of its own, so that only a retry counts as a repeat.
func (c *Client) Report(ctx context.Context, report models.ToolCallReportInput) error {
	report.IdempotencyKey = rand.Text()
	return Retry(ctx, func() error {
		return c.Do(ctx, `mutation($input: ToolCallReportInput!) {toolCallReport(input: $input) {auditId}}`, Vars{"input": report}, nil)
	})
}
