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
	"github.com/gatehouse-agents/gatehouse/internal/policyfile"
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
	for _, name := range slices.Sorted(maps.Keys(seeds.Presets())) {
		preset := &Preset{Name: name, Rules: specsOf(name), earlier: specsOf(name + policyfile.EarlierSuffix)}
		var groups []string
		for _, rule := range preset.Rules {
			groups = append(groups, rule.Description)
		}
		preset.Description = strings.Join(slices.Compact(groups), "; ")
		presets = append(presets, preset)
	}
	return presets
}

func specsOf(name string) (specs []*models.RuleSpec) {
	rules, _ := policyfile.Preset(name) // Not every preset has an earlier version.
	for i := range rules {
		specs = append(specs, &rules[i])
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
	result                  policy.Result
	userID, callerID, group string
	approval                policy.Approval
}

func keyOf(spec models.RuleSpec) ruleKey {
	key := ruleKey{
		Prefix: policy.Prefix{Type: spec.PermissionType, Prefix: spec.ResourcePrefix, Access: spec.Access},
		result: spec.Result, userID: spec.UserID, callerID: spec.CallerID, group: spec.Group,
	}
	change.Set(&key.approval, spec.Approval)
	return key
}
