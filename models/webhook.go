package models

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/url"
	"time"
)

// WebhookEvent is a kind of thing that a webhook can be told of.
type WebhookEvent string

// The kinds of event.
const (
	EventRequestCreated WebhookEvent = "REQUEST_CREATED"
	EventRequestEnded   WebhookEvent = "REQUEST_ENDED"
	EventReceiptIssued  WebhookEvent = "RECEIPT_ISSUED"
)

// WebhookFormat is the form of a webhook's body.
type WebhookFormat string

// The forms of a body.
const (
	FormatStandard WebhookFormat = "STANDARD"
	FormatSlack    WebhookFormat = "SLACK"
)

// Webhook is an address that is told of events.
type Webhook struct {
	ID      string
	Name    string
	URL     string
	Secret  string
	Events  []WebhookEvent `gorm:"serializer:json"`
	Format  WebhookFormat
	Enabled bool
	// RequestRevision is the last change of a request that has been queued for it.
	RequestRevision int64
	// PausedUntil is when the receiver asked to be tried again.
	PausedUntil *time.Time
}

// Origin returns the part of the URL that is no secret.
func (w Webhook) Origin() string { return originOf(w.URL) }

func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}

// MarshalJSON leaves out the secret, and all of the URL but its origin. The fingerprint shows that the rest changed.
func (w Webhook) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]any{
		"id": w.ID, "name": w.Name, "origin": w.Origin(), "urlFingerprint": fingerprint(w.Secret, w.URL), "events": w.Events, "format": w.Format, "enabled": w.Enabled,
	})
}

// fingerprint is keyed, so that a reader of the log cannot try guesses of the secret.
func fingerprint(key, secret string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(secret))
	return hex.EncodeToString(mac.Sum(nil)[:6])
}

// DeliveryStatus stays DeliveryPending through retries.
type DeliveryStatus string

// The states of a delivery.
const (
	DeliveryPending   DeliveryStatus = "PENDING"
	DeliveryDelivered DeliveryStatus = "DELIVERED"
	DeliveryFailed    DeliveryStatus = "FAILED"
)

// WebhookMessage is an event, with its secrets masked, in both of its forms.
type WebhookMessage struct {
	At   time.Time      `json:"at"`
	Data map[string]any `json:"data"`
	// Headline and Quote are plain text for people, and Path a page of the console.
	Headline string `json:"headline"`
	Quote    string `json:"quote,omitempty"`
	Path     string `json:"path,omitempty"`
}

// WebhookDelivery is one message to one webhook.
type WebhookDelivery struct {
	ID        string
	WebhookID string
	Webhook   *Webhook
	EventType string
	Message   WebhookMessage `gorm:"serializer:json"`
	Status    DeliveryStatus
	Attempts  int
	LastError *string
	CreatedAt time.Time
}
