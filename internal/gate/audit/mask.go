package audit

import (
	"github.com/gatehouse-agents/gatehouse/internal/redact"
	"github.com/gatehouse-agents/gatehouse/models"
	"github.com/gatehouse-agents/gatehouse/policy"
)

// maxArguments bounds what the log keeps of one action's arguments, in bytes.
const maxArguments = 64 << 10

func maskAll(entries []*models.AuditEntry) {
	for _, entry := range entries {
		mask(&entry.Action)
		entry.Reason, entry.Also = redact.Secrets(entry.Reason), Masked(entry.Also)
	}
}

// Masked returns a copy of actions with no passwords or tokens in it, or nil for none.
func Masked(actions []policy.Action) (masked []policy.Action) {
	for _, a := range actions {
		mask(&a)
		masked = append(masked, a)
	}
	return masked
}

func mask(a *policy.Action) {
	a.Resource, a.Cwd = redact.Secrets(a.Resource), redact.Secrets(a.Cwd)
	a.Arguments, _ = redact.JSON(a.Arguments, maxArguments)
}

func masked(rule *models.ACLRule) *models.ACLRule {
	if rule == nil {
		return nil
	}
	copied := *rule
	copied.ResourcePrefix, copied.Description = redact.Secrets(rule.ResourcePrefix), redact.Secrets(rule.Description)
	return &copied
}
