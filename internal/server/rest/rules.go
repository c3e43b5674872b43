package rest

import (
	"cmp"
	"time"

	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/internal/fault/input"
	"github.com/gatehouse-agents/gatehouse/internal/rules"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

var (
	typeNames = map[policy.Type]string{
		policy.NetworkAccess: "NetworkAccess", policy.FileAccess: "FileAccess", policy.CommandLine: "CommandLine",
		policy.Function: "Function", policy.DataAccess: "DataAccess",
	}
	resultNames = map[policy.Result]string{policy.Allowed: "Allowed", policy.Denied: "Denied", policy.AskUser: "AskUser"}
	accessNames = map[policy.Access]string{policy.Read: "Read", policy.Write: "Write"}
)

func listRules(r request) (any, error) {
	all, err := r.app.Rules.All(r.Context(), r.who)
	return object{"rules": each(all, showRule)}, err
}

func showRule(rule *models.ACLRule) object {
	shown := object{
		"id": rule.ID, "permissionType": typeNames[rule.PermissionType], "resourcePrefix": rule.ResourcePrefix, "result": resultNames[rule.Result],
		"description": rule.Description, "enforced": rule.Enforced, "includeCurators": rule.IncludeCurators, "expiresAt": rule.ExpiresAt,
	}
	for name, value := range map[string]string{"access": accessNames[rule.Access], "userId": rule.UserID, "callerId": rule.CallerID, "group": rule.Group} {
		if value != "" {
			shown[name] = value
		}
	}
	if rule.Approval != nil {
		shown["approval"] = rule.Approval
	}
	return shown
}

func saveRule(r request) (any, error) {
	var body struct {
		PermissionType  string     `json:"permissionType"`
		ResourcePrefix  string     `json:"resourcePrefix"`
		Result          string     `json:"result"`
		Access          string     `json:"access"`
		UserID          string     `json:"userId"`
		CallerID        string     `json:"callerId"`
		Description     *string    `json:"description"`
		Enforced        *bool      `json:"enforced"`
		IncludeCurators *bool      `json:"includeCurators"`
		ExpiresAt       *time.Time `json:"expiresAt"`
		Group           any        `json:"group"`
		Approval        any        `json:"approval"`
	}
	if err := r.Decode(&body); err != nil {
		return nil, err
	}
	if body.Group != nil || body.Approval != nil { // Ignored like other unknown fields, they would leave a looser rule.
		return nil, fault.InvalidInput.New("this route cannot save a rule with a group or an approval; use aclRulesCreate, the console or a policy file")
	}
	permissionType, badType := input.Choice("permissionType", body.PermissionType,
		policy.NetworkAccess, policy.FileAccess, policy.CommandLine, policy.Function, policy.DataAccess)
	result, badResult := input.Choice("result", body.Result, policy.Allowed, policy.Denied, policy.AskUser)
	access, badAccess := input.Choice("access", body.Access, policy.AnyAccess, policy.Read, policy.Write)
	if err := cmp.Or(badType, badResult, badAccess); err != nil {
		return nil, err
	}
	saved, err := r.app.Rules.Put(r.Context(), r.who, rules.Put{
		Target: rules.Target{PermissionType: permissionType, ResourcePrefix: body.ResourcePrefix, Access: access, UserID: body.UserID, CallerID: body.CallerID},
		Result: result, Description: body.Description, Enforced: body.Enforced, IncludeCurators: body.IncludeCurators, ExpiresAt: body.ExpiresAt,
	})
	if err != nil {
		return nil, err
	}
	shown := showRule(saved.Rule())
	shown["warnings"] = append([]string{}, saved.Warnings...)
	return shown, nil
}
