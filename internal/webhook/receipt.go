package webhook

import (
	"fmt"
	"strings"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/models"
)

// ReceiptIssued queues a receipt's message in the transaction that writes it. It holds no prompt, reply or file name.
func (s *Service) ReceiptIssued(tx *gorm.DB, r *models.RunReceipt) error {
	status := strings.ToLower(strings.ReplaceAll(string(r.Status), "_", " "))
	message := models.WebhookMessage{
		At: r.EndedAt, Headline: fmt.Sprintf("A %s run of %s ended: %s.", r.AgentID, r.UserID, status),
		Data: map[string]any{
			"runId": r.RunID, "userId": r.UserID, "agentId": r.AgentID, "profileId": r.Profile.ProfileID,
			"status": r.Status, "sandboxed": r.Sandboxed, "filesChanged": len(r.FilesChanged),
		},
	}
	if r.Error != nil {
		message.Quote, message.Data["error"] = *r.Error, *r.Error
	}
	return s.publish(tx, models.EventReceiptIssued, message)
}
