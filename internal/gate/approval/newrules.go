package approval

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// followRules puts open requests to the groups that rules have named since, until ctx ends.
// It only tells people: each approval tests the rules for itself.
func (s *Service) followRules(ctx context.Context) {
	var followed int64
	postgres.Every(ctx, pollInterval, "put open requests to newly named groups", func(ctx context.Context) error {
		var version int64
		if err := s.db.Pool.QueryRow(ctx, "SELECT version FROM policy_state").Scan(&version); err != nil || version == followed {
			return err
		}
		open := withCaller(s.db.WithContext(ctx)).Where("EXISTS (SELECT FROM acl_rules WHERE approval IS NOT NULL)")
		err := eachOpen(open, func(requests []*models.PermissionRequest) (err error) {
			for i := 0; i < len(requests) && err == nil; i++ {
				err = s.putToNewGroups(ctx, requests[i])
			}
			return err
		})
		if err == nil {
			followed = version
		}
		return err
	})
}

// putToNewGroups leaves other changes to the next answer, so that a rule which is removed and put back costs no approvals.
func (s *Service) putToNewGroups(ctx context.Context, request *models.PermissionRequest) error {
	owner, err := s.snapshots.Current(ctx, request.UserID)
	if err != nil {
		return err
	}
	isNew := func(required policy.Requirement) bool { return !slices.Contains(request.Groups(), required.Group) }
	if !slices.ContainsFunc(redecide(owner, request, time.Now()).Required, isNew) {
		return nil
	}
	return s.snapshots.Locked(ctx, request.UserID, func(tx *gorm.DB, owner snapshot.View) error {
		a := landing{Answer: Answer{ID: request.ID}, tx: change.Tx{DB: tx}}
		if err := a.load(); err != nil || !a.request.Open() {
			return err
		}
		if _, changed, err := retest(tx, owner, a.request); err != nil || !changed {
			return err
		}
		return a.note("")
	})
}
