package snapshot

import (
	"errors"
	"time"

	"github.com/gatehouse-agents/gatehouse/auth"
	"github.com/gatehouse-agents/gatehouse/internal/fault"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// ErrTokenUnknown refuses a caller's token without saying whether it ever held.
var ErrTokenUnknown = fault.Unauthenticated.New("this caller's token is unknown, revoked or replaced; its owner can issue a new one")

// ErrDisabled refuses a disabled user and their callers.
var ErrDisabled = fault.Unauthenticated.New("this user is disabled; ask an admin")

// View is all that one user's checks depend on.
type View struct {
	Global *Global
	User   *User
}

// Versions returns what the view was read from.
func (v View) Versions() Versions {
	return Versions{UserID: v.User.ID, User: v.User.Version, Global: v.Global.Version}
}

// Admit says whether the token of p, the view's user or one of their callers, still holds.
func (v View) Admit(p auth.Principal, now time.Time) error {
	expiresAt := p.ExpiresAt
	if p.IsCaller() {
		caller := v.User.Callers[p.CallerID]
		if caller == nil || string(caller.TokenHash) != p.TokenHash {
			return ErrTokenUnknown
		}
		if caller.ExpiresAt != nil {
			expiresAt = *caller.ExpiresAt
		}
	}
	if !expiresAt.IsZero() && !now.Before(expiresAt) {
		return fault.ErrTokenExpired
	}
	if v.User.Disabled {
		return ErrDisabled
	}
	return nil
}

// Case is one check, set before the chain that decides it.
type Case struct {
	Chain   policy.Chain
	Request policy.Request
	acl     ACL
}

// Case prepares a check of one of the user's callers. It fails if the caller
// is revoked, or if the user is not a member of the check's project.
func (v View) Case(check models.Check, around models.Surroundings, now time.Time) (*Case, error) {
	caller := v.User.Callers[check.CallerID]
	if caller == nil {
		return nil, fault.NotFound.New("caller %q is unknown or revoked", check.CallerID)
	}
	tools, err := v.ToolPolicies(caller, check.ProjectID)
	if err != nil {
		return nil, err
	}
	c := &Case{
		acl: v.Global.ACL,
		Chain: policy.Chain{
			Tools: tools, Programs: v.Global.Programs, Rules: v.Global.Rules, Memory: v.User.memoryIn(check.ProjectID),
			Callbacks: v.Global.Callbacks, CallbackIDs: v.Global.CallbackIDs, Default: v.Global.DefaultCallback,
			Barred: v.whyUnbound(caller, check.ProjectID),
		},
		Request: check.Policy(around),
	}
	c.Request.Now, c.Request.Caller = now, policy.Caller{
		ID: caller.ID, Name: caller.Name, UserID: v.User.ID, UseDefaultCallback: caller.UseDefaultCallback,
		Curator: caller.IsCurator && (caller.Hosted() || v.User.CanCreateCurators),
		Groups:  v.User.Groups, GroupsStale: v.User.GroupsWithin(models.GroupsAllowFor, now) == nil,
	}
	if len(v.Global.ToolServers) > 0 {
		c.guardToolServers(v.Global)
	}
	if around.Confinement != nil {
		c.confine(v.User, around.Confinement)
	}
	return c, nil
}

// ToolPolicies returns the permissions that must all allow a caller's tool.
func (v View) ToolPolicies(caller *models.Caller, projectID string) ([]policy.ToolPolicy, error) {
	tools := append(make([]policy.ToolPolicy, 0, 5),
		caller.Tools.Policy("the caller"), caller.AdminTools.Policy("an admin"), v.User.Tools.Policy("the user"))
	tools = v.withSkillsOff(tools)
	if projectID == "" {
		return tools, nil
	}
	project := v.Global.Projects[projectID]
	if project == nil {
		return nil, fault.NotFound.New("there is no project %q", projectID)
	}
	if err := v.requireMember(projectID); err != nil {
		return nil, err
	}
	return append(tools, project.Tools.Policy("the project")), nil
}

// Guard runs the stages that no approval outranks, and returns their denial or nil.
func (c *Case) Guard() *models.Decision {
	if decided, refused := c.Chain.Guard(c.Request); refused {
		return c.Decision(decided)
	}
	return nil
}

// Required returns whose approval the check lacks.
func (c *Case) Required() []policy.Requirement {
	decided, _ := c.Chain.Decide(c.Request) // bad input has already failed once
	return decided.Required
}

// Explain is the decision with its trace and parts.
func (c *Case) Explain() policy.Decision {
	explained, _ := c.Chain.Explain(c.Request) // bad input has already failed Decide, and denies here
	return explained
}

// Decision adds its rule's row and its trace to what the chain decided.
func (c *Case) Decision(decided policy.Decision) *models.Decision {
	return &models.Decision{
		Result: decided.Result, DecidedBy: decided.Stage, Reason: decided.Reason, Rule: c.acl.row(decided.Rule), AnsweredByUserID: decided.AnsweredBy,
		Explain: func() models.Explanation {
			explained := c.Explain()
			return models.Explanation{Trace: explained.Trace, Parts: explained.Parts, Required: explained.Required, Approved: explained.Approved}
		},
	}
}

// Refusal gives an error of package policy, which is always about the input, its code.
func Refusal(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, policy.ErrTooLarge):
		return fault.LimitExceeded.New("%v", err)
	}
	return fault.InvalidInput.New("%v", err)
}
