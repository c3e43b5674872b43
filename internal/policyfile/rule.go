package policyfile

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// RuleContent is all that a file says of a rule, in a form that == compares.
type RuleContent struct {
	spec      models.RuleSpec
	expiresAt time.Time
	approval  policy.Approval
}

// ContentOf leaves out Enforced where it means nothing.
func ContentOf(spec models.RuleSpec) (content RuleContent) {
	if spec.ExpiresAt != nil {
		content.expiresAt = spec.ExpiresAt.UTC()
	}
	if spec.Approval != nil {
		content.approval = *spec.Approval
	}
	spec.ExpiresAt, spec.Approval, spec.Enforced = nil, nil, spec.Enforced || spec.Result != policy.Denied
	content.spec = spec
	return content
}

// SameRule reports whether a file would say the same of both.
func SameRule(a, b models.RuleSpec) bool { return ContentOf(a) == ContentOf(b) }

func (r *reader) rules(list *yaml.Node) (rules []models.RuleSpec, lines []int) {
	for _, node := range r.list(list, maxRules) {
		for _, rule := range r.ruleOrPreset(node) {
			rules, lines = append(rules, rule), append(lines, node.Line)
		}
		if len(rules) > maxRules {
			r.fail(node, "with its presets the list has over %d rules, which is the limit", maxRules)
			break
		}
	}
	return rules, lines
}

func (r *reader) ruleOrPreset(node *yaml.Node) (rules []models.RuleSpec) {
	if valueOf(resolve(node), "preset") == nil {
		return []models.RuleSpec{r.rule(node)}
	}
	r.mapping(node, "an item that names a preset", field{"preset", required, func(name *yaml.Node) {
		var err error
		if rules, err = Preset(r.scalar(name)); name.Kind == yaml.ScalarNode {
			r.check(name, err)
		}
	}})
	return rules
}

func (r *reader) rule(node *yaml.Node) models.RuleSpec {
	rule := models.ACLRule{RuleSpec: models.RuleSpec{Enforced: true}}
	var prefix, approval *yaml.Node
	var wanted *policy.Approval
	read := r.mapping(node, "a rule",
		field{"permissionType", required, oneOf(r, &rule.PermissionType, permissionTypes)},
		field{"resourcePrefix", required, func(value *yaml.Node) { prefix, rule.ResourcePrefix = value, r.scalar(value) }},
		field{"result", required, oneOf(r, &rule.Result, results)},
		field{"access", narrowing, oneOf(r, &rule.Access, accesses)},
		field{"enforced", optional, r.flag(&rule.Enforced)},
		field{"includeCurators", optional, r.flag(&rule.IncludeCurators)},
		field{"userId", narrowing, r.name(&rule.UserID)},
		field{"callerId", narrowing, r.name(&rule.CallerID)},
		field{"group", narrowing, r.group(&rule.Group)},
		field{"approval", narrowing, func(value *yaml.Node) { approval, wanted = value, new(r.approval(value)) }},
		field{"description", optional, r.text(&rule.Description)},
		field{"expiresAt", narrowing, r.time(&rule.ExpiresAt)},
	)
	if !read {
		return rule.RuleSpec
	}
	// The approval joins the rule only once the rest is valid, so that each error names its own line.
	err := cmp.Or(input.Prefix(rule.ResourcePrefix), rule.Policy().Validate())
	if r.check(prefix, err); err == nil && wanted != nil {
		rule.Approval = wanted
		r.check(approval, rule.Policy().Validate())
	}
	r.check(node, input.Text("the description", rule.Description, input.MaxNote))
	return rule.RuleSpec
}

func (r *reader) approval(node *yaml.Node) policy.Approval {
	approval := policy.Approval{Count: 1}
	r.mapping(node, "an approval",
		field{"group", required, r.group(&approval.Group)},
		field{"count", narrowing, func(value *yaml.Node) {
			var err error
			if approval.Count, err = strconv.Atoi(strings.TrimSpace(value.Value)); err != nil {
				r.fail(value, "the count must be a whole number, not %.64q", value.Value)
			}
		}},
		field{"remember", optional, r.flag(&approval.Remember)},
	)
	return approval
}
