package models

import "time"

// ProfileKind says whose a profile is.
type ProfileKind string

// A personal profile has an owner; a shared one has none.
const (
	ProfilePersonal ProfileKind = "PERSONAL"
	ProfileShared   ProfileKind = "SHARED"
)

// ProfileStatus says whether a profile can run.
type ProfileStatus string

// A disabled profile can still be edited.
const (
	ProfileActive   ProfileStatus = "ACTIVE"
	ProfileDisabled ProfileStatus = "DISABLED"
)

// Profile is an agent's configuration and skills, whose files lie in a home of its own.
type Profile struct {
	ID           string        `json:"profileId"`
	AgentID      string        `json:"agentId"`
	Kind         ProfileKind   `json:"kind"`
	OwnerUserID  *string       `json:"ownerUserId,omitempty"`
	BaseProfile  string        `json:"baseProfile"`
	IsolatedName string        `json:"isolatedProfileName"`
	DisplayName  string        `json:"displayName"`
	Status       ProfileStatus `json:"status"`
	Published    bool          `json:"published"`
	// Initial marks shared_lite and a user's first profile of an agent, which the server makes and keeps.
	Initial   bool      `json:"-"`
	CreatedAt time.Time `json:"-"`
}

// OwnedBy reports whether this is the user's personal profile.
func (p *Profile) OwnedBy(userID string) bool {
	return p.OwnerUserID != nil && *p.OwnerUserID == userID
}

// Deletable reports whether the profile can be deleted.
func (p *Profile) Deletable() bool { return !p.Initial }

// Ref returns what a run keeps of the profile.
func (p *Profile) Ref() ProfileRef {
	return ProfileRef{Kind: p.Kind, ProfileID: p.ID, OwnerUserID: p.OwnerUserID, BaseProfile: p.BaseProfile, DisplayName: p.DisplayName}
}

// ProfileRef is a profile as the server resolved it for one run.
type ProfileRef struct {
	Kind        ProfileKind `json:"kind"`
	ProfileID   string      `json:"profileId"`
	OwnerUserID *string     `json:"ownerUserId"`
	BaseProfile string      `json:"baseProfile"`
	DisplayName string      `json:"displayName"`
}

// GrantRole labels a grant, and gives no right.
type GrantRole string

// Only the grant of a personal profile has GrantOwner.
const (
	GrantOwner GrantRole = "OWNER"
	GrantUser  GrantRole = "USER"
	GrantAdmin GrantRole = "ADMIN"
)

// ProfileRights is what someone may do with a profile.
type ProfileRights struct {
	CanRun          bool `json:"canRun"`
	CanManageSkills bool `json:"canManageSkills"`
	CanManageConfig bool `json:"canManageConfig"`
}

// ProfileGrant gives one user rights on one profile.
type ProfileGrant struct {
	ProfileID string    `json:"profileId" gorm:"primaryKey"`
	UserID    string    `json:"userId" gorm:"primaryKey"`
	Role      GrantRole `json:"role"`
	ProfileRights
}
