package rules

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/gate/snapshot"
	"github.com/gatehouse-agents/gatehouse/internal/postgres/change"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
	"github.com/gatehouse-agents/gatehouse/seeds"
)

// Preset is a list of rules that ships with the server.
type Preset struct {
	Name        string
	Description string
	Rules       []*models.RuleSpec
	// earlier are the rules that it had in past releases.
	earlier []*models.RuleSpec
}

// RuleCount returns how many rules the preset holds.
func (p *Preset) RuleCount() int { return len(p.Rules) }

// Presets returns them by name.
func (s *Service) Presets(p auth.Principal) ([]*Preset, error) {
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return nil, err
	}
	return shippedPresets(), nil
}

func shippedPresets() (presets []*Preset) {
	shipped, earlier := seeds.Presets(), seeds.EarlierPresets()
	for _, name := range slices.Sorted(maps.Keys(shipped)) {
		var groups []string
		for _, rule := range shipped[name] {
			groups = append(groups, rule.Description)
		}
		presets = append(presets, &Preset{name, strings.Join(slices.Compact(groups), "; "), specsOf(shipped[name]), specsOf(earlier[name])})
	}
	return presets
}

func specsOf(rules []policy.Rule) (specs []*models.RuleSpec) {
	for _, rule := range rules {
		rule.Enforced = rule.Enforced || rule.Result != policy.Denied
		specs = append(specs, new(models.SpecOf(rule)))
	}
	return specs
}

func (s *Service) preset(p auth.Principal, name string) (*Preset, error) {
	presets, err := s.Presets(p)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(presets, func(preset *Preset) bool { return strings.EqualFold(preset.Name, name) })
	if i < 0 {
		return nil, fault.NotFound.New("there is no preset %.64q; choose one of %q", name, slices.Sorted(maps.Keys(seeds.Presets())))
	}
	return presets[i], nil
}

// PreviewPreset returns what ApplyPreset would do.
func (s *Service) PreviewPreset(ctx context.Context, p auth.Principal, name string) (_ *PresetPlan, err error) {
	defer fault.While("preview a preset", &err)
	preset, err := s.preset(p, name)
	if err != nil {
		return nil, err
	}
	current, err := s.readStored(ctx)
	if err != nil {
		return nil, err
	}
	plan := preset.plan(current.rules, time.Now())
	acl, err := snapshot.NewACL(plan.rows)
	if err != nil {
		return nil, err
	}
	plan.Warnings = append(plan.Warnings, warn(acl, plan.created)...)
	plan.BaseRevision, err = revisionOf(current.policy())
	return plan, err
}

// ApplyPreset adds a preset's rules in the place of those that it added before, and returns the new ones.
// If expectedRevision is given, the saved policy must still be that one.
func (s *Service) ApplyPreset(ctx context.Context, p auth.Principal, name string, expectedRevision *string) (*Saved, error) {
	preset, err := s.preset(p, name)
	if err != nil {
		return nil, err
	}
	var plan *PresetPlan
	saved, err := s.save(ctx, p, func(tx change.Tx) ([]*models.ACLRule, error) {
		current, err := loadStored(tx.DB)
		if err != nil {
			return nil, err
		}
		if _, err := requireRevision(current.policy(), expectedRevision); err != nil {
			return nil, err
		}
		if plan = preset.plan(current.rules, time.Now()); !plan.Changed() {
			return nil, nil
		}
		return plan.created, plan.save(tx)
	})
	if err != nil {
		return nil, err
	}
	saved.Warnings = append(plan.Warnings, saved.Warnings...)
	return saved, nil
}

func (p *PresetPlan) save(tx change.Tx) error {
	for _, rule := range p.Removed {
		if err := tx.Record("aclRule.delete", rule.ID, rule, nil); err != nil {
			return err
		}
	}
	for _, rule := range p.created {
		if err := tx.Record("aclRule.create", rule.ID, nil, rule); err != nil {
			return err
		}
	}
	return writeRules(tx, p.rows)
}

// ruleKey is what makes two rules the same rule, whatever their descriptions and switches.
type ruleKey struct {
	policy.Prefix
	result           policy.Result
	userID, callerID string
}

func keyOf(spec models.RuleSpec) ruleKey {
	return ruleKey{policy.Prefix{Type: spec.PermissionType, Prefix: spec.ResourcePrefix, Access: spec.Access}, spec.Result, spec.UserID, spec.CallerID}
}
