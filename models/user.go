// Package models holds the rows of the database and their legal changes of
// state. An empty id or text means none. The JSON form of a row is what
// adminEvents records, so it leaves secrets out.
package models

import (
	"time"

	"github.com/google/uuid"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// NewID returns an opaque id that sorts by the time it was made.
func NewID() string { return uuid.Must(uuid.NewV7()).String() }

// User is a person.
type User struct {
	ID                string          `json:"id"`
	Name              string          `json:"-"`
	Email             string          `json:"-"`
	Role              auth.Role       `json:"-"`
	Disabled          bool            `json:"disabled"`
	CanCreateCurators bool            `json:"canCreateCurators"`
	Tools             ToolPermissions `json:"-" gorm:"serializer:json"`
	Version           int64           `json:"-"`
	CreatedAt         time.Time       `json:"-"`
	// Groups are those of the newest token that had the claim, sorted, and GroupsAt is when that was issued.
	// What restricts a user goes by Groups, and what entitles them by GroupsWithin.
	Groups   []string   `json:"-" gorm:"serializer:json"`
	GroupsAt *time.Time `json:"-"`
}

// How long after its token was issued a group counts.
const (
	GroupsApproveFor = 24 * time.Hour
	// GroupsAllowFor is for allows and project rights. The view project_rights repeats it.
	GroupsAllowFor = 30 * 24 * time.Hour
)

// GroupsWithin returns the user's groups, or none if their token is older than age.
func (u *User) GroupsWithin(age time.Duration, now time.Time) []string {
	if u.GroupsAt == nil || now.Sub(*u.GroupsAt) >= age {
		return nil
	}
	return u.Groups
}

// Caller is one AI identity acting for one user.
type Caller struct {
	ID                 string `json:"id"`
	OwnerUserID        string `json:"ownerUserId"`
	Owner              *User  `json:"-" gorm:"foreignKey:OwnerUserID"`
	Name               string `json:"name"`
	IsCurator          bool   `json:"isCurator"`
	UseDefaultCallback bool   `json:"useDefaultCallback"`
	HostedProfileID    string `json:"hostedProfileId,omitempty"`
	ProjectID          string `json:"projectId,omitempty"`
	TimeoutSeconds     *int   `json:"timeoutSeconds,omitempty"`
	TokenHash          []byte `json:"-"`
	// Tools is the owner's to set, and AdminTools the admins'. Both must allow.
	Tools      ToolPermissions `json:"-" gorm:"serializer:json"`
	AdminTools ToolPermissions `json:"-" gorm:"serializer:json"`
	ExpiresAt  *time.Time      `json:"expiresAt,omitempty"`
	RevokedAt  *time.Time      `json:"revokedAt,omitempty"`
	CreatedAt  time.Time       `json:"-"`
	// LockedFields are those that an admin set, and AdminExpiresAt the latest end of a token. The owner cannot change either.
	LockedFields   []string   `json:"lockedFields,omitempty" gorm:"serializer:json"`
	AdminExpiresAt *time.Time `json:"adminExpiresAt,omitempty"`
}

// Hosted reports whether the server made the caller for its own runs.
func (c *Caller) Hosted() bool { return c.HostedProfileID != "" }

// ToolPermissions maps tool:action to whether it is allowed. The zero value allows all.
type ToolPermissions struct {
	DenyUnlisted bool            `json:"denyUnlisted,omitempty"`
	Actions      map[string]bool `json:"actions,omitempty"`
}

// Policy returns the permissions as the chain takes them; owner names them in a refusal.
func (t ToolPermissions) Policy(owner string) policy.ToolPolicy {
	return policy.ToolPolicy{Owner: owner, Actions: t.Actions, DenyUnlisted: t.DenyUnlisted}
}
