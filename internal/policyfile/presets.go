package policyfile

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
	"github.com/gatehouse-agents/gatehouse/seeds"
)

// EarlierSuffix, after a preset's name, means the rules that it had in the first release.
const EarlierSuffix = "@0.1.0"

var presets = sync.OnceValue(func() map[string][]models.RuleSpec {
	all := map[string][]models.RuleSpec{}
	for suffix, lists := range map[string]map[string][]policy.Rule{"": seeds.Presets(), EarlierSuffix: seeds.EarlierPresets()} {
		for name, rules := range lists {
			for _, rule := range rules {
				rule.Enforced = rule.Enforced || rule.Result != policy.Denied
				all[name+suffix] = append(all[name+suffix], models.SpecOf(rule))
			}
		}
	}
	return all
})

// Preset returns the rules that a preset's name stands for, in order.
func Preset(name string) ([]models.RuleSpec, error) {
	rules, ok := presets()[strings.ToLower(strings.TrimSpace(name))]
	if !ok {
		return nil, fault.NotFound.New("there is no preset %.64q; choose one of %q", name, slices.Sorted(maps.Keys(seeds.Presets())))
	}
	return slices.Clone(rules), nil
}

// leadingPreset finds the preset whose rules start the list: all of them, in order and unedited.
func leadingPreset(rules []models.RuleSpec) (name string, count int) {
	for candidate, own := range presets() {
		if len(own) > count && len(own) <= len(rules) && slices.EqualFunc(own, rules[:len(own)], SameRule) {
			name, count = candidate, len(own)
		}
	}
	return name, count
}
