package webhook

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/models"
)

const (
	pollInterval = 2 * time.Second
	// revisionsPerTransaction keeps catching up after an outage in small steps.
	revisionsPerTransaction = 100
	keepDeliveries          = 30 * 24 * time.Hour
)

var eventTypes = map[models.WebhookEvent]string{
	models.EventRequestCreated: "request.created",
	models.EventRequestEnded:   "request.ended",
	models.EventReceiptIssued:  "receipt.issued",
}

const testType = "webhook.test"

// Run queues messages for changed requests, until ctx ends. Each webhook keeps
// its own place on the request clock, so an ask pays nothing for webhooks, and a crash loses none.
func (s *Service) Run(ctx context.Context) {
	var pruning sync.WaitGroup
	defer pruning.Wait()
	pruning.Go(func() {
		postgres.Every(ctx, time.Hour, "remove old webhook deliveries", func(ctx context.Context) error {
			return s.db.WithContext(ctx).Delete(&models.WebhookDelivery{}, "created_at < ?", time.Now().Add(-keepDeliveries)).Error
		})
	})
	s.wake.Loop(ctx, pollInterval, "queue webhooks", s.catchUp)
}

const isBehind = "enabled AND request_revision < (SELECT revision FROM request_clock)"

func (s *Service) catchUp(ctx context.Context) error {
	db := s.db.WithContext(ctx)
	var ids []string
	if err := db.Model(&models.Webhook{}).Where(isBehind).Pluck("id", &ids).Error; err != nil {
		return err
	}
	for _, id := range ids {
		if err := db.Transaction(func(tx *gorm.DB) error { return s.advance(tx, id) }); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) advance(tx *gorm.DB, id string) error {
	var hook models.Webhook
	// A webhook that another replica holds is that replica's to advance.
	err := tx.Clauses(clause.Locking{Strength: "NO KEY UPDATE", Options: "SKIP LOCKED"}).Where(isBehind).Find(&hook, "id = ?", id).Error
	if err != nil || hook.ID == "" {
		return err
	}
	from := hook.RequestRevision
	if err := startFromNow(tx, &hook); err != nil {
		return err
	}
	to := min(hook.RequestRevision, from+revisionsPerTransaction)
	if to < hook.RequestRevision {
		s.wake.Ring("")
	}
	within := func(revision int64) bool { return from < revision && revision <= to }
	var changed []*models.PermissionRequest
	err = approval.ChangedAfter(tx, from).Omit("diff").Preload("Caller.Owner").Order("id").
		Find(&changed, "revision <= ? OR created_revision BETWEEN ? AND ? OR ended_revision BETWEEN ? AND ?", to, from+1, to, from+1, to).Error
	if err != nil {
		return err
	}
	for _, request := range changed {
		if within(request.CreatedRevision) {
			err = s.offer(tx, &hook, models.EventRequestCreated, requestMessage(request.AsAsked()))
		}
		if err == nil && request.EndedAt != nil && within(request.EndedRevision) {
			err = s.offer(tx, &hook, models.EventRequestEnded, requestMessage(request))
		}
		if err != nil {
			return err
		}
	}
	return tx.Model(&hook).Update("request_revision", to).Error
}

func (s *Service) offer(tx *gorm.DB, hook *models.Webhook, event models.WebhookEvent, message models.WebhookMessage) error {
	if !slices.Contains(hook.Events, event) {
		return nil
	}
	_, err := s.enqueue(tx, hook, eventTypes[event], message)
	return err
}

func (s *Service) enqueue(tx *gorm.DB, hook *models.Webhook, eventType string, message models.WebhookMessage) (*models.WebhookDelivery, error) {
	delivery := &models.WebhookDelivery{ID: models.NewID(), WebhookID: hook.ID, EventType: eventType, Message: message, Status: models.DeliveryPending}
	if err := tx.Create(delivery).Error; err != nil {
		return nil, err
	}
	options := &river.InsertOpts{Queue: queueName, MaxAttempts: maxAttempts}
	if eventType == testType {
		options.MaxAttempts = 1 // Someone is watching for the outcome.
	}
	_, err := s.jobs.Insert(tx, deliveryJob{delivery.ID}, options)
	return delivery, err
}
