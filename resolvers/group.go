package resolvers

import "github.com/gatehouse-agents/gatehouse/internal/fault"

// checkRuleGroup refuses "", which a script sends by mistake, and which would widen a rule from one group to everyone.
func checkRuleGroup(group *string) error {
	if group != nil && *group == "" {
		return fault.InvalidInput.New("a group cannot be empty; leave it out or send null")
	}
	return nil
}
