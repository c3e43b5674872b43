package rules

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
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
}

// RuleCount returns how many rules the preset holds.
func (p *Preset) RuleCount() int { return len(p.Rules) }

// Presets returns them by name.
func (s *Service) Presets(p auth.Principal) ([]*Preset, error) {
	if err := p.RequireRole(auth.RoleAdmin); err != nil {
		return nil, err
	}
	var presets []*Preset
	shipped := seeds.Presets()
	for _, name := range slices.Sorted(maps.Keys(shipped)) {
		preset := &Preset{Name: name}
		var groups []string
		for _, rule := range shipped[name] {
			preset.Rules = append(preset.Rules, &models.RuleSpec{
				PermissionType: rule.Type, ResourcePrefix: rule.Prefix, Result: rule.Result, Access: rule.Access, Description: rule.Description,
				Enforced: rule.Enforced || rule.Result != policy.Denied, IncludeCurators: rule.IncludeCurators,
			})
			if rule.Result == policy.Allowed && !slices.Contains(groups, rule.Description) {
				groups = append(groups, rule.Description)
			}
		}
		preset.Description = strings.Join(groups, "; ")
		presets = append(presets, preset)
	}
	return presets, nil
}

// ApplyPreset appends those of a preset's rules that are not there yet.
func (s *Service) ApplyPreset(ctx context.Context, p auth.Principal, name string) (*Saved, error) {
	presets, err := s.Presets(p)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(presets, func(preset *Preset) bool { return strings.EqualFold(preset.Name, name) })
	if i < 0 {
		return nil, fault.NotFound.New("there is no preset %.64q; choose one of %q", name, slices.Sorted(maps.Keys(seeds.Presets())))
	}
	return s.save(ctx, p, func(tx change.Tx) ([]*models.ACLRule, error) {
		var lasting []*models.ACLRule
		if err := tx.Find(&lasting, "expires_at IS NULL").Error; err != nil {
			return nil, err
		}
		present := map[ruleKey]bool{}
		for _, rule := range lasting {
			present[keyOf(rule.RuleSpec)] = true
		}
		var missing []models.RuleSpec
		for _, spec := range presets[i].Rules {
			if !present[keyOf(*spec)] {
				missing = append(missing, *spec)
			}
		}
		return appendRules(tx, missing)
	})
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
