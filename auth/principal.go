// Package auth turns a token into a Principal, and says what a Principal may do.
package auth

import (
	"context"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
)

// Role is what a user's token makes of them.
type Role string

// An admin may do all that an auditor may.
const (
	RoleUser    Role = "USER"
	RoleAuditor Role = "AUDITOR"
	RoleAdmin   Role = "ADMIN"
)

// Principal is who is acting: a user, or a caller on behalf of its owner.
// The zero value is anonymous and may do nothing.
type Principal struct {
	// UserID is the user, or the caller's owner.
	UserID string
	// Role is empty for a caller, which has none of its owner's rights.
	Role     Role
	CallerID string
	// TokenHash is that of the token that a registered caller presented.
	TokenHash string
	// ExpiresAt is zero for a token that does not expire.
	ExpiresAt time.Time
}

// IsCaller reports whether an agent is acting, not a person.
func (p Principal) IsCaller() bool { return p.CallerID != "" }

// IsAdmin reports whether p may change anything.
func (p Principal) IsAdmin() bool { return p.Role == RoleAdmin }

// ReadsAll reports whether p may read everyone's audit.
func (p Principal) ReadsAll() bool { return p.Role == RoleAdmin || p.Role == RoleAuditor }

// RequireAnyone refuses only the anonymous.
func (p Principal) RequireAnyone() error {
	if p.UserID == "" {
		return fault.Unauthenticated.New("send a token as `Authorization: Bearer <token>`")
	}
	return nil
}

// RequireRole refuses callers, and users below role.
func (p Principal) RequireRole(role Role) error {
	if err := p.RequireAnyone(); err != nil {
		return err
	}
	switch {
	case p.IsCaller():
		return fault.Forbidden.New("a caller's token can only check, evaluate, and read or cancel its own requests; use a user's token")
	case role == RoleUser, p.Role == role, p.IsAdmin():
		return nil
	}
	return fault.Forbidden.New("this needs the %s role", strings.ToLower(string(role)))
}

// RequireWriter admits the users who may change something: all but auditors.
func (p Principal) RequireWriter() error {
	if p.Role == RoleAuditor {
		return fault.Forbidden.New("the auditor role reads and changes nothing")
	}
	return p.RequireRole(RoleUser)
}

// RequireOwner admits the user who owns a thing, and admins, to change it.
func (p Principal) RequireOwner(ownerUserID string) error {
	if err := p.RequireWriter(); err != nil {
		return err
	}
	if p.UserID != ownerUserID && !p.IsAdmin() {
		return fault.Forbidden.New("this belongs to another user; only they or an admin can use or change it")
	}
	return nil
}

// RequireReader admits the user who owns a thing, admins and auditors, to read it.
func (p Principal) RequireReader(ownerUserID string) error {
	if p.ReadsAll() {
		return nil
	}
	return p.RequireOwner(ownerUserID)
}

type principalKey struct{}

// WithPrincipal lets a transport hand p to its handlers. Services take it as an argument.
func WithPrincipal(ctx context.Context, p Principal) context.Context {
	return context.WithValue(ctx, principalKey{}, p)
}

// From returns the Principal in ctx, or the anonymous one.
func From(ctx context.Context) Principal {
	p, _ := ctx.Value(principalKey{}).(Principal)
	return p
}
