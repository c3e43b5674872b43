package models

import (
	"time"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// DirectoryGrant lets a user's runs into a folder on the server. Write includes reading.
type DirectoryGrant struct {
	ID     string `json:"id"`
	UserID string `json:"userId"`
	// Path is absolute, and held no link when it was granted.
	Path      string        `json:"path"`
	Access    policy.Access `json:"access"`
	ExpiresAt *time.Time    `json:"expiresAt,omitempty"`
	// Workspace marks the folder that every user starts with.
	Workspace bool `json:"workspace"`
}

// Live reports whether the grant has not expired.
func (g *DirectoryGrant) Live(now time.Time) bool {
	return g.ExpiresAt == nil || now.Before(*g.ExpiresAt)
}
