// Package rules is how admins edit the policy that everyone shares.
package rules

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/page"
	"github.com/gatehouse-agents/gatehouse/models"
)

// Service edits rules and callbacks. All of it is for admins.
type Service struct {
	db        *postgres.DB
	snapshots *snapshot.Store
	hits      *Hits
}

// New returns a Service.
func New(db *postgres.DB, snapshots *snapshot.Store, hits *Hits) *Service {
	return &Service{db: db, snapshots: snapshots, hits: hits}
}

// Saved is rules as they were saved, and what is doubtful about them.
type Saved struct {
	Rules    []*models.ACLRule
	Warnings []string
}

// Rule returns the one rule that an update or a move saved.
func (s *Saved) Rule() *models.ACLRule { return s.Rules[0] }

// List returns rules in the order that they are tried.
func (s *Service) List(ctx context.Context, p auth.Principal, request page.Request) (_ *page.Of[models.ACLRule], err error) {
	defer fault.While("list the rules", &err)
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return nil, err
	}
	if err := s.hits.save(ctx); err != nil {
		return nil, err
	}
	listed, err := page.Up(WithHits(s.db.WithContext(ctx)), request, "position", func(r *models.ACLRule) int64 { return r.Position })
	if err != nil {
		return nil, err
	}
	view, err := s.snapshots.Current(ctx, p.UserID)
	if err != nil {
		return nil, err
	}
	warn(view.Global.ACL, listed.Nodes)
	return listed, nil
}

// Create appends rules in order, all or none.
func (s *Service) Create(ctx context.Context, p auth.Principal, specs []models.RuleSpec) (*Saved, error) {
	return s.save(ctx, p, func(tx change.Tx) ([]*models.ACLRule, error) { return appendRules(tx, specs) })
}

func appendRules(tx change.Tx, specs []models.RuleSpec) ([]*models.ACLRule, error) {
	if err := input.Batch("the list of rules", len(specs)); err != nil || len(specs) == 0 {
		return nil, err
	}
	last, err := lastPosition[models.ACLRule](tx.DB)
	if err != nil {
		return nil, err
	}
	rows := make([]*models.ACLRule, len(specs))
	for i, spec := range specs {
		rows[i] = &models.ACLRule{ID: models.NewID(), Position: last + int64(i) + 1, RuleSpec: spec}
		if err := cmp.Or(checkRule(tx.DB, rows[i]), input.Future("expiresAt", spec.ExpiresAt)); err != nil {
			return nil, about(err, fmt.Sprintf("rule %d", i+1))
		}
		if err := tx.Record("aclRule.create", rows[i].ID, nil, rows[i]); err != nil {
			return nil, err
		}
	}
	return rows, tx.Create(rows).Error
}

// Update replaces a rule, keeping its id and its place.
func (s *Service) Update(ctx context.Context, p auth.Principal, id string, spec models.RuleSpec) (*Saved, error) {
	return s.save(ctx, p, func(tx change.Tx) ([]*models.ACLRule, error) { return updateRule(tx, id, spec) })
}

func updateRule(tx change.Tx, id string, spec models.RuleSpec) ([]*models.ACLRule, error) {
	before, err := findRule(tx.DB, id)
	if err != nil {
		return nil, err
	}
	rule := *before
	rule.RuleSpec = spec
	if err := checkRule(tx.DB, &rule); err != nil {
		return nil, err
	}
	if keepsItsEnd := before.ExpiresAt != nil && spec.ExpiresAt != nil && before.ExpiresAt.Sub(*spec.ExpiresAt).Abs() < time.Second; !keepsItsEnd {
		if err := input.Future("expiresAt", spec.ExpiresAt); err != nil {
			return nil, err
		}
	}
	if err := tx.Save(&rule).Error; err != nil {
		return nil, err
	}
	return []*models.ACLRule{&rule}, tx.Record("aclRule.update", id, before, rule)
}

// Move puts a rule just before another, or last if beforeID is empty.
func (s *Service) Move(ctx context.Context, p auth.Principal, id, beforeID string) (*Saved, error) {
	return s.save(ctx, p, func(tx change.Tx) ([]*models.ACLRule, error) {
		rule, err := findRule(tx.DB, id)
		if err != nil {
			return nil, err
		}
		return []*models.ACLRule{rule}, move[models.ACLRule](tx, "aclRule.move", id, rule.ResourcePrefix, beforeID)
	})
}

// Delete removes a rule, and returns it as it was.
func (s *Service) Delete(ctx context.Context, p auth.Principal, id string) (rule *models.ACLRule, err error) {
	err = s.edit(ctx, p, func(tx change.Tx) error {
		if rule, err = findRule(tx.DB, id); err != nil {
			return err
		}
		if err := tx.Exec("WITH counted AS (DELETE FROM acl_rule_hits WHERE rule_id = ?) DELETE FROM acl_rules WHERE id = ?", id, id).Error; err != nil {
			return err
		}
		return tx.Record("aclRule.delete", id, rule, nil)
	})
	return rule, err
}

func (s *Service) edit(ctx context.Context, p auth.Principal, apply func(change.Tx) error) (err error) {
	defer fault.While("change the policy", &err)
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return err
	}
	return change.Global(ctx, s.db.DB, p.UserID, apply)
}

// save compiles the whole list before it commits, so that a stored list always loads.
func (s *Service) save(ctx context.Context, p auth.Principal, apply func(change.Tx) ([]*models.ACLRule, error)) (*Saved, error) {
	saved := &Saved{}
	err := s.edit(ctx, p, func(tx change.Tx) (err error) {
		if saved.Rules, err = apply(tx); err != nil {
			return err
		}
		acl, err := snapshot.LoadACL(tx.DB)
		if err == nil {
			saved.Warnings = warn(acl, saved.Rules)
		}
		return err
	})
	return saved, err
}

func warn(acl snapshot.ACL, rules []*models.ACLRule) (warnings []string) {
	for _, rule := range rules {
		if earlier, hidden := acl.HiddenBy(rule.ID); hidden {
			rule.Warning = new(fmt.Sprintf("the %s rule for %q never decides: the earlier %s rule for %q hides it",
				rule.Result, rule.ResourcePrefix, earlier.Result, earlier.Prefix))
			warnings = append(warnings, *rule.Warning)
		} else if allow, deny, suspended := acl.Suspension(rule.ID, time.Now()); suspended {
			rule.Warning = new(fmt.Sprintf("until %s, the ALLOWED rule for %q overrides the enforced DENIED rule for %q, which stands after it",
				allow.ExpiresAt.UTC().Format(time.RFC3339), allow.Prefix, deny.Prefix))
			if !slices.Contains(warnings, *rule.Warning) { // Both rules of the pair may be among them.
				warnings = append(warnings, *rule.Warning)
			}
		}
	}
	return warnings
}

func checkRule(tx *gorm.DB, rule *models.ACLRule) error {
	err := cmp.Or(snapshot.Refusal(rule.Policy().Validate()), input.Prefix(rule.ResourcePrefix), input.Text("description", rule.Description, input.MaxNote))
	if err != nil {
		return err
	}
	if rule.UserID != "" {
		if err := input.UserID(rule.UserID); err != nil {
			return err
		}
	}
	if rule.CallerID == "" {
		return nil
	}
	caller, err := postgres.ByID[models.Caller](tx, "caller", rule.CallerID)
	if err == nil && rule.UserID != "" && rule.UserID != caller.OwnerUserID {
		return fault.InvalidInput.New("caller %q does not belong to user %q, so the rule could never match", rule.CallerID, rule.UserID)
	}
	return err
}

func findRule(db *gorm.DB, id string) (*models.ACLRule, error) {
	return postgres.ByID[models.ACLRule](WithHits(db), "rule", id)
}

// WithHits reads rules with how often each has decided.
func WithHits(db *gorm.DB) *gorm.DB {
	return db.Select("acl_rules.*, coalesce(hits, 0) AS hits, last_hit_at").Joins("LEFT JOIN acl_rule_hits ON rule_id = id")
}
