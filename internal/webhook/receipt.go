package webhook

import (
	"fmt"
	"strings"

	"gorm.io/gorm"

	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/models"
)

// ReceiptIssued queues a receipt's message in the transaction that writes it. It holds no prompt, reply or file name.
func (s *Service) ReceiptIssued(tx *gorm.DB, r *models.RunReceipt) (err error) {
	defer fault.While("queue a receipt's webhooks", &err)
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
	var hooks []*models.Webhook
	// The lock keeps a webhook from being deleted under tx, which would fail it.
	if err := tx.Clauses(clause.Locking{Strength: "KEY SHARE"}).Find(&hooks, "enabled").Error; err != nil {
		return err
	}
	for _, hook := range hooks {
		if err := s.offer(tx, hook, models.EventReceiptIssued, message); err != nil {
			return err
		}
	}
	return nil
}
