package device

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/approval"
	"github.com/gatehouse-agents/gatehouse/internal/identity"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Refusal answers a poll that gets no tokens. Its Name is one of RFC 8628's, or RFC 6749's.
type Refusal struct{ Name, Description string }

func (r Refusal) Error() string { return r.Description }

var (
	errPending  = Refusal{"authorization_pending", "nobody has confirmed the code yet"}
	errSlowDown = Refusal{"slow_down", "wait five seconds longer between polls"}
	errDenied   = Refusal{"access_denied", "the code was refused in the console"}
	errExpired  = Refusal{"expired_token", "the code has expired; run this again for a new one"}
	errUnknown  = Refusal{"invalid_grant", "the code is unknown or was used already; run this again for a new one"}
)

const (
	slowDownSeconds = 5
	// clockLeeway allows for replicas whose clocks differ.
	clockLeeway  = time.Second
	trustSeconds = 30 * 24 * 60 * 60
)

// Grant is an agent's caller. Token is empty for the one that it had.
type Grant struct {
	Agent    string `json:"agent"`
	CallerID string `json:"callerId"`
	Token    string `json:"token,omitempty"`
}

// Poll makes the callers of a confirmed request, once. Since they are made only now, no
// token waits in the database, and a machine that gave up leaves no caller behind.
func (s *Service) Poll(ctx context.Context, deviceCode string) (_ []Grant, err error) {
	defer fault.While("answer a machine's poll", &err)
	var refusal error
	request := &models.ConnectRequest{}
	err = s.DB.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		if err := tx.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).Take(request, "device_code_hash = ?", hashOf(deviceCode)).Error; err != nil {
			return err
		}
		refusal = advance(request, time.Now())
		return tx.Select("status", "interval_seconds", "polled_at").Updates(request).Error
	})
	switch {
	case errors.Is(err, gorm.ErrRecordNotFound):
		return nil, errUnknown
	case err != nil:
		return nil, err
	case refusal != nil:
		return nil, refusal
	}
	return s.grant(ctx, request)
}

// advance notes a poll, and returns nil for the one that collects the request.
func advance(request *models.ConnectRequest, now time.Time) error {
	last := request.PolledAt
	request.PolledAt = &now
	switch request.StatusAt(now) {
	case models.ConnectConfirmed:
		request.Status = models.ConnectCollected
		return nil
	case models.ConnectRefused:
		return errDenied
	case models.ConnectExpired:
		return errExpired
	case models.ConnectCollected:
		return errUnknown
	}
	if last != nil && now.Sub(*last) < time.Duration(request.IntervalSeconds)*time.Second-clockLeeway {
		request.IntervalSeconds = min(request.IntervalSeconds+slowDownSeconds, int(Lifetime.Seconds()))
		return errSlowDown
	}
	return errPending
}

// grant acts for whoever confirmed, with a plain user's rights as they are now. If it fails, it leaves no new caller.
func (s *Service) grant(ctx context.Context, request *models.ConnectRequest) (_ []Grant, err error) {
	owner := auth.Principal{UserID: request.UserID, Role: auth.RoleUser}
	if _, err := s.Snapshots.Confirm(ctx, owner); err != nil {
		return nil, err
	}
	var grants []Grant
	defer func() {
		for _, grant := range grants {
			if err != nil && grant.Token != "" {
				_, failed := s.Identity.RevokeCaller(context.WithoutCancel(ctx), owner, grant.CallerID)
				err = errors.Join(err, failed)
			}
		}
	}()
	for _, agent := range request.Agents {
		grant := Grant{Agent: agent.ID, CallerID: agent.CallerID}
		if !agent.Connected() {
			issued, err := s.Identity.CreateCaller(ctx, owner, identity.NewCaller{
				Name: agent.CallerName, IsCurator: true, UseDefaultCallback: true, ProjectID: request.ProjectID, TimeoutSeconds: &agent.TimeoutSeconds,
			})
			if err != nil {
				return nil, err
			}
			grant.CallerID, grant.Token = issued.Caller.ID, issued.Token
		}
		grants = append(grants, grant)
		if err := s.trust(ctx, owner, grant.CallerID, request.Trust); err != nil {
			return nil, err
		}
	}
	return grants, ctx.Err() // A machine that has hung up will never have the tokens.
}

// trust remembers the folders as allowed, in place of earlier answers that said the same.
func (s *Service) trust(ctx context.Context, owner auth.Principal, callerID string, folders []string) error {
	var earlier []string
	err := s.DB.WithContext(ctx).Model(&models.RememberedAnswer{}).Where("resource IN ?", folders).
		Where(&models.RememberedAnswer{UserID: owner.UserID, CallerID: callerID, PermissionType: policy.FileAccess, Result: policy.Allowed}).
		Where("expires_at > ?", time.Now()).Pluck("id", &earlier).Error
	if err != nil {
		return err
	}
	for _, folder := range folders {
		answer := approval.EarlyAnswer{CallerID: callerID, PermissionType: policy.FileAccess, Prefix: folder, Result: policy.Allowed, Seconds: trustSeconds}
		if _, err := s.Approvals.RememberEarly(ctx, owner, answer); err != nil {
			return err
		}
	}
	for _, id := range earlier {
		if _, err := s.Approvals.Forget(ctx, owner, id); err != nil && fault.CodeOf(err) != fault.NotFound {
			return err
		}
	}
	return nil
}
