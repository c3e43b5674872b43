// Package webhook tells other systems of asks, their ends and receipts, so that
// an ask reaches someone who is not looking.
package webhook

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/idempotency"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/jobs"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/page"
	"github.com/gatehouse-agents/gatehouse/models"
)

const maxWebhooks = 50

// Service manages webhooks and queues their messages. Only admins manage them.
type Service struct {
	db   *postgres.DB
	jobs *jobs.Client
	wake postgres.Alarm
}

// New registers the worker that delivers. Messages link to publicURL, if it is not empty.
func New(db *postgres.DB, listener *postgres.Listener, queue *jobs.Client, publicURL string) *Service {
	s := &Service{db: db, jobs: queue, wake: postgres.NewAlarm()}
	listener.Handle(approval.RequestsChannel, s.wake.Ring)
	jobs.Register(queue, queueName, concurrentDeliveries, newCourier(db, publicURL))
	return s
}

// Spec describes a new webhook.
type Spec struct {
	Name   string
	URL    string
	Events []models.WebhookEvent
	Format models.WebhookFormat
}

// Update changes the fields that are not nil.
type Update struct {
	ID      string
	Name    *string
	URL     *string
	Events  []models.WebhookEvent
	Format  *models.WebhookFormat
	Enabled *bool
}

// Created is a webhook with the secret that signs its messages.
type Created struct {
	Webhook *models.Webhook
	Secret  string
}

// List returns every webhook.
func (s *Service) List(ctx context.Context, p auth.Principal) (hooks []*models.Webhook, err error) {
	defer fault.While("list webhooks", &err)
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return nil, err
	}
	err = s.db.WithContext(ctx).Order("id").Find(&hooks).Error
	return hooks, err
}

// Deliveries lists messages, newest first. An empty webhookID or status means any.
func (s *Service) Deliveries(ctx context.Context, p auth.Principal, webhookID string, status models.DeliveryStatus, request page.Request) (*page.Of[models.WebhookDelivery], error) {
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return nil, err
	}
	query := s.db.WithContext(ctx).Where(&models.WebhookDelivery{WebhookID: webhookID, Status: status})
	return page.Down(query, request, "id", func(d *models.WebhookDelivery) string { return d.ID })
}

// Create adds a webhook, which hears of what happens from now on.
func (s *Service) Create(ctx context.Context, p auth.Principal, spec Spec) (*Created, error) {
	existing, err := s.List(ctx, p)
	if err != nil {
		return nil, err
	}
	if len(existing) >= maxWebhooks {
		return nil, fault.LimitExceeded.New("there can be %d webhooks; delete one first", maxWebhooks)
	}
	hook := &models.Webhook{
		ID: models.NewID(), Name: spec.Name, URL: spec.URL, Events: spec.Events, Format: spec.Format, Enabled: true,
		Secret: "whsec_" + base64.StdEncoding.EncodeToString([]byte(rand.Text()+rand.Text())),
	}
	err = change.Plain(ctx, s.db.DB, p.UserID, func(tx change.Tx) error {
		if err := cmp.Or(check(hook), startFromNow(tx.DB, hook)); err != nil {
			return err
		}
		return tx.RecordAfter(tx.Create(hook), "webhook.create", hook.ID, nil, hook)
	})
	return &Created{Webhook: hook, Secret: hook.Secret}, err
}

// CreateOnce is Create under an idempotency key. A repeat gets the secret too, since the first answer never came.
func (s *Service) CreateOnce(ctx context.Context, p auth.Principal, key string, spec Spec) (*Created, error) {
	return idempotency.Creation[*Created]{
		Action: "webhook.create", Input: spec,
		Create: func(ctx context.Context) (*Created, error) { return s.Create(ctx, p, spec) },
		Recall: func(ids []string) (*Created, error) {
			if err := p.RequireRole(auth.RoleAdmin); err != nil {
				return nil, err
			}
			hook, err := postgres.ByID[models.Webhook](s.db.WithContext(ctx), "webhook", ids[0])
			if err != nil {
				return nil, err
			}
			return &Created{Webhook: hook, Secret: hook.Secret}, nil
		},
	}.Once(ctx, s.db.DB, p, key)
}

// Update changes a webhook, and keeps its secret.
func (s *Service) Update(ctx context.Context, p auth.Principal, update Update) (*models.Webhook, error) {
	return s.edit(ctx, p, update.ID, func(tx change.Tx, hook *models.Webhook) error {
		before := *hook
		change.Set(&hook.Name, update.Name)
		change.Set(&hook.URL, update.URL)
		change.Set(&hook.Format, update.Format)
		change.Set(&hook.Enabled, update.Enabled)
		if update.Events != nil {
			hook.Events = update.Events
		}
		if err := check(hook); err != nil {
			return err
		}
		if hook.URL != before.URL || !before.Enabled {
			hook.PausedUntil = nil
		}
		if !before.Enabled {
			if err := startFromNow(tx.DB, hook); err != nil {
				return err
			}
		}
		return tx.RecordAfter(tx.Save(hook), "webhook.update", hook.ID, before, hook)
	})
}

// Delete removes a webhook with its deliveries.
func (s *Service) Delete(ctx context.Context, p auth.Principal, id string) (*models.Webhook, error) {
	return s.edit(ctx, p, id, func(tx change.Tx, hook *models.Webhook) error {
		return tx.RecordAfter(tx.Delete(hook), "webhook.delete", id, hook, nil)
	})
}

// Test queues a message that says only that it is a test.
func (s *Service) Test(ctx context.Context, p auth.Principal, id string) (delivery *models.WebhookDelivery, err error) {
	_, err = s.edit(ctx, p, id, func(tx change.Tx, hook *models.Webhook) (err error) {
		message := models.WebhookMessage{At: time.Now(), Data: map[string]any{"webhookId": id}, Headline: "A test message from Gatehouse.", Path: "/inbox"}
		delivery, err = s.enqueue(tx.DB, hook, testType, message)
		return err
	})
	return delivery, err
}

func (s *Service) edit(ctx context.Context, p auth.Principal, id string, apply func(change.Tx, *models.Webhook) error) (hook *models.Webhook, err error) {
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return nil, err
	}
	err = change.Plain(ctx, s.db.DB, p.UserID, func(tx change.Tx) (err error) {
		if hook, err = postgres.ByID[models.Webhook](tx.Clauses(clause.Locking{Strength: "NO KEY UPDATE"}), "webhook", id); err != nil {
			return err
		}
		return apply(tx, hook)
	})
	return hook, err
}

func startFromNow(tx *gorm.DB, hook *models.Webhook) (err error) {
	hook.RequestRevision, err = approval.Revision(tx)
	return err
}

func check(hook *models.Webhook) error {
	if err := cmp.Or(input.Name("name", hook.Name), input.Text("url", hook.URL, input.MaxNote)); err != nil {
		return err
	}
	if !input.IsWebURL(hook.URL) {
		return fault.InvalidInput.New("url must start with https:// or http://")
	}
	if len(hook.Events) == 0 {
		return fault.InvalidInput.New("name at least one event; to pause a webhook, set enabled to false")
	}
	hook.Events = slices.Compact(slices.Sorted(slices.Values(hook.Events)))
	return nil
}
