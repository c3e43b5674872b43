package rules

import (
	"cmp"
	"context"
	"time"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// Target is what a rule is about, and for whom.
type Target struct {
	PermissionType policy.Type
	ResourcePrefix string
	Access         policy.Access
	UserID         string
	CallerID       string
}

// Put is a rule from a client that knows no ids. A nil field keeps its value.
type Put struct {
	Target
	Result          policy.Result
	Description     *string
	Enforced        *bool
	IncludeCurators *bool
	ExpiresAt       *time.Time
}

// All returns every rule in order, without hits or warnings.
func (s *Service) All(ctx context.Context, p auth.Principal) (_ []*models.ACLRule, err error) {
	defer fault.While("list the rules", &err)
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return nil, err
	}
	view, err := s.snapshots.Current(ctx, p.UserID)
	if err != nil {
		return nil, err
	}
	return view.Global.Rows, nil
}

// Put changes the live rule with this target, which would hide a second one, or else appends a rule.
// It leaves alone a rule for a group or with an approval, which such a client cannot mean.
func (s *Service) Put(ctx context.Context, p auth.Principal, put Put) (*Saved, error) {
	return s.save(ctx, p, func(tx change.Tx) ([]*models.ACLRule, error) {
		rule := models.ACLRule{RuleSpec: models.RuleSpec{
			PermissionType: put.PermissionType, ResourcePrefix: put.ResourcePrefix, Access: put.Access, UserID: put.UserID, CallerID: put.CallerID, Enforced: true,
		}}
		err := tx.Where(&rule, "permission_type", "resource_prefix", "access", "user_id", "caller_id", "group").
			Where("approval IS NULL").
			Where("expires_at IS NULL OR expires_at > ?", time.Now()).Order("position").Limit(1).Find(&rule).Error
		if err := cmp.Or(err, input.Future("expiresAt", put.ExpiresAt)); err != nil {
			return nil, err
		}
		spec := rule.RuleSpec
		spec.Result, spec.ExpiresAt = put.Result, cmp.Or(put.ExpiresAt, spec.ExpiresAt)
		change.Set(&spec.Description, put.Description)
		change.Set(&spec.Enforced, put.Enforced)
		change.Set(&spec.IncludeCurators, put.IncludeCurators)
		if rule.ID == "" {
			return appendRules(tx, []models.RuleSpec{spec})
		}
		return updateRule(tx, rule.ID, spec)
	})
}
