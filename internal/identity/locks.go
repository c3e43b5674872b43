package identity

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/models"
)

// applyLocks locks what an admin sets on another's caller, and refuses its owner a change of what is locked.
func applyLocks(p auth.Principal, update CallerUpdate, before, after *models.Caller) error {
	if update.Unlock && !p.IsAdmin() {
		return fault.Forbidden.New("only an admin can unlock a caller")
	}
	if update.Unlock {
		after.LockedFields, after.AdminExpiresAt = nil, nil
		return nil
	}
	for _, field := range []struct {
		name           string
		given, changed bool
	}{
		{"isCurator", update.IsCurator != nil, before.IsCurator != after.IsCurator},
		{"name", update.Name != nil, before.Name != after.Name},
		{"timeoutSeconds", update.SetTimeout, !reflect.DeepEqual(before.TimeoutSeconds, after.TimeoutSeconds)},
	} {
		locked := slices.Contains(before.LockedFields, field.name)
		if locked && field.changed && !p.IsAdmin() {
			return fault.Forbidden.New("an admin set this caller's %s; only an admin can change it", field.name)
		}
		if !locked && field.given && p.UserID != before.OwnerUserID {
			after.LockedFields = append(slices.Clip(after.LockedFields), field.name)
		}
	}
	return nil
}

// setExpiry gives a new token its end. No token of the owner's outlasts the end that an admin chose.
func setExpiry(p auth.Principal, caller *models.Caller, asked *time.Time) error {
	limit := caller.AdminExpiresAt
	switch {
	case p.UserID != caller.OwnerUserID:
		caller.AdminExpiresAt = asked
	case limit == nil:
	case p.IsAdmin():
		caller.AdminExpiresAt = nil
	default:
		// The database keeps microseconds, and the owner may repeat the admin's time as it was typed.
		if asked = cmp.Or(asked, limit); asked.Truncate(time.Microsecond).After(*limit) || !limit.After(time.Now()) {
			return fault.Forbidden.New("an admin set this caller to expire at %s; only an admin can extend that", limit.UTC().Format(time.RFC3339))
		}
	}
	caller.ExpiresAt = asked
	return nil
}
