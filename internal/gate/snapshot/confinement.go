package snapshot

import (
	"slices"

	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// confine adds what the server knows of an action. The roots meet the user's
// grants here, so that a revoked one is refused by the very next check.
func (c *Case) confine(user *User, known *models.Confinement) {
	c.Chain.Confined, c.Chain.Roots = true, user.Confine(known.Roots, c.Request.Now)
	// A folder whose grant has shrunk is still mounted, and must not pass for the sandbox's own.
	if !slices.ContainsFunc(known.Roots, func(root policy.Root) bool { return !slices.Contains(c.Chain.Roots, root) }) {
		c.Chain.Mounts = known.Mounts
	}
	if known.Settled == "" {
		return
	}
	if known.Answered {
		c.Chain.Callbacks = withoutAsks(c.Chain.Callbacks)
	}
	// It speaks last, so that every deny holds.
	if c.Request.Caller.UseDefaultCallback && c.Chain.Default != nil {
		c.Chain.Callbacks = append(slices.Clip(c.Chain.Callbacks), c.Chain.Default)
	}
	c.Chain.Callbacks = append(slices.Clip(c.Chain.Callbacks), policy.CallbackFunc(func(policy.Subject) (policy.Result, string, error) {
		return policy.Allowed, known.Settled, nil
	}))
}

func withoutAsks(callbacks []policy.Callback) (quiet []policy.Callback) {
	for _, callback := range callbacks {
		quiet = append(quiet, policy.CallbackFunc(func(subject policy.Subject) (policy.Result, string, error) {
			result, reason, err := callback.Evaluate(subject)
			if result == policy.AskUser {
				result = policy.NoOpinion
			}
			return result, reason, err
		}))
	}
	return quiet
}
