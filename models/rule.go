package models

import (
	"time"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// RuleSpec is all that an admin says of a rule.
type RuleSpec struct {
	PermissionType  policy.Type      `json:"permissionType"`
	ResourcePrefix  string           `json:"resourcePrefix"`
	Result          policy.Result    `json:"result"`
	Enforced        bool             `json:"enforced,omitempty"`
	IncludeCurators bool             `json:"includeCurators,omitempty"`
	Access          policy.Access    `json:"access,omitempty"`
	UserID          string           `json:"userId,omitempty"`
	CallerID        string           `json:"callerId,omitempty"`
	Description     string           `json:"description,omitempty"`
	ExpiresAt       *time.Time       `json:"expiresAt,omitempty"`
	Group           string           `json:"group,omitempty"`
	Approval        *policy.Approval `json:"approval,omitempty" gorm:"serializer:json"`
}

// ACLRule is a saved rule. Its JSON form is the copy that the audit log keeps.
type ACLRule struct {
	ID       string `json:"id"`
	Position int64  `json:"-"`
	RuleSpec
	Hits      int        `json:"-" gorm:"->"`
	LastHitAt *time.Time `json:"-" gorm:"->"`
	Warning   *string    `json:"-" gorm:"-"`
}

// Policy returns the rule as the chain takes it.
func (r *ACLRule) Policy() policy.Rule {
	rule := policy.Rule{
		ID: r.ID, Type: r.PermissionType, Prefix: r.ResourcePrefix, Result: r.Result,
		Enforced: r.Enforced, IncludeCurators: r.IncludeCurators, Access: r.Access,
		UserID: r.UserID, CallerID: r.CallerID, Description: r.Description, Group: r.Group, Approval: r.Approval,
	}
	if r.ExpiresAt != nil {
		rule.ExpiresAt = *r.ExpiresAt
	}
	return rule
}

// PolicyState is the one row that versions the policy that everyone shares.
type PolicyState struct {
	Version int64
	// DefaultCallback is a YAML document, or nil for the one that ships with the server.
	DefaultCallback *string
	// Programs describes the admins' own programs, as YAML.
	Programs string
}

// TableName is gorm's hook for a name that is not a plural.
func (PolicyState) TableName() string { return "policy_state" }

// SpecOf is the reverse of Policy, for a rule that is not saved yet.
func SpecOf(rule policy.Rule) RuleSpec {
	spec := RuleSpec{
		PermissionType: rule.Type, ResourcePrefix: rule.Prefix, Result: rule.Result,
		Enforced: rule.Enforced, IncludeCurators: rule.IncludeCurators, Access: rule.Access,
		UserID: rule.UserID, CallerID: rule.CallerID, Description: rule.Description, Group: rule.Group, Approval: rule.Approval,
	}
	if !rule.ExpiresAt.IsZero() {
		spec.ExpiresAt = &rule.ExpiresAt
	}
	return spec
}
