package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/riverqueue/river"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/webhook/outbound"
	"github.com/gatehouse-agents/gatehouse/models"
)

const (
	queueName            = "webhooks"
	concurrentDeliveries = 10
	// River waits attempt⁴ seconds between tries, so ten span about four hours.
	maxAttempts = 10
	sendTimeout = 15 * time.Second
	// maxSnooze is how soon a held message notices that an admin has ended the pause.
	maxSnooze = time.Minute
)

var (
	errGone     = fault.Unavailable.New("the receiver answered 410 Gone")
	errDisabled = fault.Unavailable.New("the webhook was disabled")
)

type deliveryJob struct {
	DeliveryID string `json:"deliveryId"`
}

func (deliveryJob) Kind() string { return "webhook" }

type courier struct {
	river.WorkerDefaults[deliveryJob]
	db        *postgres.DB
	client    *http.Client
	publicURL string
}

func newCourier(db *postgres.DB, publicURL string) river.Worker[deliveryJob] {
	client := outbound.Client(outbound.Transport())
	client.Timeout = sendTimeout
	return &courier{db: db, publicURL: publicURL, client: client}
}

func (c *courier) Work(ctx context.Context, job *river.Job[deliveryJob]) error {
	db := c.db.WithContext(ctx)
	var delivery models.WebhookDelivery
	err := db.Preload("Webhook").Find(&delivery, "id = ? AND status = ?", job.Args.DeliveryID, models.DeliveryPending).Error
	if err != nil {
		return fmt.Errorf("read a delivery: %w", err)
	}
	if delivery.Webhook == nil {
		return nil
	}
	hook, isTest := delivery.Webhook, delivery.EventType == testType
	if hook.Enabled && !isTest && hook.PausedUntil != nil {
		if wait := time.Until(*hook.PausedUntil); wait > 0 {
			return river.JobSnooze(min(wait, maxSnooze)) // It costs no attempt.
		}
	}
	failure := errDisabled
	if hook.Enabled || isTest {
		failure = c.send(ctx, &delivery)
	}
	delivery.Attempts++
	if failure == nil {
		delivery.Status, delivery.LastError = models.DeliveryDelivered, nil
	} else {
		delivery.LastError = new(fault.MessageOr(failure, "the server could not send it"))
		if job.Attempt >= job.MaxAttempts || errors.Is(failure, errGone) || errors.Is(failure, errDisabled) || errors.Is(failure, outbound.ErrLinkLocal) {
			delivery.Status, failure = models.DeliveryFailed, river.JobCancel(failure)
		}
	}
	return errors.Join(db.Model(&delivery).Select("status", "attempts", "last_error").Updates(&delivery).Error, failure)
}

// send's errors never hold the URL, which may be a secret.
func (c *courier) send(ctx context.Context, delivery *models.WebhookDelivery) error {
	request, err := c.signedRequest(ctx, delivery)
	if err != nil {
		return fault.Unavailable.New("the message could not be made; check the webhook's URL and secret")
	}
	response, err := c.client.Do(request)
	if errors.Is(err, outbound.ErrLinkLocal) {
		return outbound.ErrLinkLocal
	} else if err != nil {
		return fault.Unavailable.New("%s", fault.OfNetwork(err))
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode == http.StatusGone:
		return errors.Join(errGone, c.disable(ctx, delivery.Webhook))
	case response.StatusCode/100 != 2:
		refused := fault.Unavailable.New("the receiver answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
		return errors.Join(refused, c.pause(ctx, delivery.Webhook, retryAfter(response.Header.Get("Retry-After"), time.Now())))
	}
	return nil
}

func (c *courier) signedRequest(ctx context.Context, delivery *models.WebhookDelivery) (*http.Request, error) {
	body, err := render(delivery, c.publicURL)
	if err != nil {
		return nil, err
	}
	signer, err := standardwebhooks.NewWebhook(delivery.Webhook.Secret)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	signature, err := signer.Sign(delivery.ID, now, body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, delivery.Webhook.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Gatehouse")
	request.Header.Set(standardwebhooks.HeaderWebhookID, delivery.ID)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return request, nil
}
