package graph

import (
	"github.com/gatehouse-agents/gatehouse/internal/postgres/page"
	"github.com/gatehouse-agents/gatehouse/internal/profile"
	"github.com/gatehouse-agents/gatehouse/models"
)

// gqlgen binds to a name, so each kind of page gets one.

// UserConnection is a page of users.
type UserConnection = page.Of[models.User]

// CallerConnection is a page of callers.
type CallerConnection = page.Of[models.Caller]

// AgentProfileConnection is a page of profiles.
type AgentProfileConnection = page.Of[profile.Access]

// PermissionRequestConnection is a page of requests.
type PermissionRequestConnection = page.Of[models.PermissionRequest]

// RememberedAnswerConnection is a page of remembered answers.
type RememberedAnswerConnection = page.Of[models.RememberedAnswer]

// ACLRuleConnection is a page of rules.
type ACLRuleConnection = page.Of[models.ACLRule]

// ProjectConnection is a page of projects.
type ProjectConnection = page.Of[models.Project]

// AuditEntryConnection is a page of audit entries.
type AuditEntryConnection = page.Of[models.AuditEntry]

// AdminEventConnection is a page of changes.
type AdminEventConnection = page.Of[models.AdminEvent]

// WebhookDeliveryConnection is a page of deliveries.
type WebhookDeliveryConnection = page.Of[models.WebhookDelivery]

// RunConnection is a page of runs.
type RunConnection = page.Of[models.Run]

// ConversationConnection is a page of conversations.
type ConversationConnection = page.Of[models.Conversation]
