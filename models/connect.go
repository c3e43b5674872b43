package models

import "time"

// ConnectStatus says how far a ConnectRequest has come.
type ConnectStatus string

// A pending request is confirmed or refused, and a confirmed one is collected once. ConnectExpired is never stored.
const (
	ConnectPending   ConnectStatus = "PENDING"
	ConnectConfirmed ConnectStatus = "CONFIRMED"
	ConnectRefused   ConnectStatus = "REFUSED"
	ConnectCollected ConnectStatus = "COLLECTED"
	ConnectExpired   ConnectStatus = "EXPIRED"
)

// ConnectRequest is a machine that asks for callers, and waits for a person to confirm its code.
type ConnectRequest struct {
	Code           string `gorm:"primaryKey"`
	DeviceCodeHash []byte
	Status         ConnectStatus
	Machine        string
	Address        string
	// Network is what limits on starts count by.
	Network string
	Agents  []ConnectAgent `gorm:"serializer:json"`
	Trust   []string       `gorm:"serializer:json"`
	// Project is as it was typed. ProjectID is what that meant to the user who confirmed.
	Project   string
	ProjectID string
	// UserID is whoever answered.
	UserID          string
	IntervalSeconds int
	PolledAt        *time.Time
	ExpiresAt       time.Time
	// Obstacle says why the viewer cannot confirm.
	Obstacle string `gorm:"-"`
}

// ConnectAgent is one agent of a ConnectRequest.
type ConnectAgent struct {
	ID             string `json:"id"`
	Name           string `json:"name"`
	CallerName     string `json:"callerName"`
	TimeoutSeconds int    `json:"timeoutSeconds"`
	// CallerID is the caller whose token the machine showed.
	CallerID string `json:"callerId,omitempty"`
}

// Connected reports whether the agent has a caller already.
func (a ConnectAgent) Connected() bool { return a.CallerID != "" }

// StatusAt is ConnectExpired for a request that was still open when its time ran out.
func (r *ConnectRequest) StatusAt(now time.Time) ConnectStatus {
	if isOpen := r.Status == ConnectPending || r.Status == ConnectConfirmed; isOpen && !now.Before(r.ExpiresAt) {
		return ConnectExpired
	}
	return r.Status
}
