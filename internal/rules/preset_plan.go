package rules

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/policyfile"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// PresetPlan is what applying a preset does to the saved rules.
type PresetPlan struct {
	Added   []*models.RuleSpec
	Removed []*models.ACLRule
	// Edited are the preset's rules that an admin changed. They stay as they are.
	Edited   []*models.ACLRule
	Warnings []string
	// BaseRevision identifies the saved policy that the plan starts from.
	BaseRevision string

	rows    []*models.ACLRule // the whole list afterwards
	created []*models.ACLRule // the rows of Added
}

// Changed reports whether there is anything to apply.
func (p *PresetPlan) Changed() bool { return len(p.Added)+len(p.Removed) > 0 }

// plan knows the preset's rules by their content, since a policy file keeps nothing else. It changes no saved row.
func (p *Preset) plan(saved []*models.ACLRule, now time.Time) *PresetPlan {
	plan, limits := &PresetPlan{}, map[*models.ACLRule][]string{}
	// The new rules stand where the replaced ones ended, or else after the rest of the preset, or else last.
	afterRemoved, afterCurrent := -1, len(saved)
	for i, rule := range saved {
		switch {
		case isAmong(p.Rules, rule):
			afterCurrent = len(plan.rows) + 1
		case isAmong(p.earlier, rule):
			limited := limitedBy(rule, saved[i+1:], p.earlier, now)
			if limited == nil {
				plan.Removed, afterRemoved = append(plan.Removed, rule), len(plan.rows)
				continue
			}
			limits[limited] = append(limits[limited], rule.ResourcePrefix)
		case p.isEditedIn(rule):
			plan.Edited = append(plan.Edited, rule)
		}
		if asks := limits[rule]; asks != nil {
			plan.Warnings = append(plan.Warnings, fmt.Sprintf("these old rules stay, since they limit your %s rule for %q: %s",
				rule.Result, rule.ResourcePrefix, strings.Join(asks, ", ")))
		}
		plan.rows = append(plan.rows, rule)
	}
	place := afterRemoved
	if place < 0 {
		place = afterCurrent
	}
	for _, spec := range p.Rules {
		if !slices.ContainsFunc(saved, func(rule *models.ACLRule) bool { return standsFor(rule, spec, now) }) {
			plan.Added, plan.created = append(plan.Added, spec), append(plan.created, &models.ACLRule{ID: models.NewID(), RuleSpec: *spec})
		}
	}
	plan.insertCreated(min(place, len(plan.rows)))
	return plan
}

// insertCreated puts a new rule further down only where it would hide an admin's rule that denies or asks.
func (p *PresetPlan) insertCreated(place int) {
	later, before := p.rows[place:], map[int][]*models.ACLRule{}
	for _, created := range p.created {
		at := len(later)
		for at > 0 && !wouldHide(created, later[at-1]) {
			at--
		}
		before[at] = append(before[at], created)
	}
	rows := slices.Concat(p.rows[:place], before[0])
	for i, rule := range later {
		rows = append(append(rows, rule), before[i+1]...)
	}
	p.rows = rows
}

// wouldHide passes over commands, since a preset's mark yields to a rule that names one, over a rule for all that is left,
// and over one with an approval, which nothing hides.
func wouldHide(allow, later *models.ACLRule) bool {
	if later.Result == policy.Allowed || later.Approval != nil || later.PermissionType != allow.PermissionType || allow.PermissionType == policy.CommandLine {
		return false
	}
	sharesAccess := allow.Access == policy.AnyAccess || later.Access == policy.AnyAccess || allow.Access == later.Access
	return sharesAccess && !includes(later.PermissionType, later.ResourcePrefix, "*") && overlap(later.PermissionType, later.ResourcePrefix, allow.ResourcePrefix)
}

// limitedBy returns an admin's allow that would cover more without this ask, as one for find would without "find -delete".
func limitedBy(ask *models.ACLRule, later []*models.ACLRule, preset []*models.RuleSpec, now time.Time) *models.ACLRule {
	if ask.Result == policy.Allowed {
		return nil
	}
	// The ask's last word can follow other words of its command, as in "make test deploy".
	words := strings.Fields(ask.ResourcePrefix)
	command := strings.Join(words[:max(len(words)-1, 1)], " ")
	for _, rule := range later {
		if rule.Result != policy.Allowed || rule.PermissionType != ask.PermissionType || hasExpired(rule, now) {
			continue
		}
		onlyVouches := func(spec *models.RuleSpec) bool { return rule.IncludeCurators && keyOf(*spec) == keyOf(rule.RuleSpec) }
		if !slices.ContainsFunc(preset, onlyVouches) && overlap(ask.PermissionType, rule.ResourcePrefix, command) {
			return rule
		}
	}
	return nil
}

func overlap(t policy.Type, a, b string) bool { return includes(t, a, b) || includes(t, b, a) }

// includes reports whether one prefix covers all that another does.
func includes(t policy.Type, wide, narrow string) bool {
	pair, _ := policy.NewRules([]policy.Rule{{Type: t, Prefix: wide, Result: policy.Denied}, {Type: t, Prefix: narrow, Result: policy.Denied}})
	_, hidden := pair.HiddenBy(1) // A preset's mark cannot deny, and then there is no pair.
	return hidden
}

// isAmong reports whether a rule is one of specs, with no edit.
func isAmong(specs []*models.RuleSpec, rule *models.ACLRule) bool {
	return slices.ContainsFunc(specs, func(spec *models.RuleSpec) bool { return policyfile.SameRule(*spec, rule.RuleSpec) })
}

func (p *Preset) isEditedIn(rule *models.ACLRule) bool {
	isOrigin := func(spec *models.RuleSpec) bool {
		return rule.Description == spec.Description || keyOf(rule.RuleSpec) == keyOf(*spec)
	}
	return slices.ContainsFunc(p.Rules, isOrigin) || slices.ContainsFunc(p.earlier, isOrigin)
}

// standsFor reports whether adding spec would repeat a rule, or undo what an admin made of it.
func standsFor(rule *models.ACLRule, spec *models.RuleSpec, now time.Time) bool {
	if rule.PermissionType != spec.PermissionType || rule.ResourcePrefix != spec.ResourcePrefix || hasExpired(rule, now) {
		return false
	}
	return rule.Description == spec.Description || rule.ExpiresAt == nil && keyOf(rule.RuleSpec) == keyOf(*spec)
}

func hasExpired(rule *models.ACLRule, now time.Time) bool {
	return rule.ExpiresAt != nil && !now.Before(*rule.ExpiresAt)
}
