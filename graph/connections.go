package graph

import (
	"github.com/gatehouse-agents/gatehouse/internal/postgres/page"
	"github.com/gatehouse-agents/gatehouse/internal/profile"
	"github.com/gatehouse-agents/gatehouse/models"
)

// gqlgen binds to a name, so each kind of page gets one.
type (
	UserConnection              = page.Of[models.User]
	CallerConnection            = page.Of[models.Caller]
	AgentProfileConnection      = page.Of[profile.Access]
	PermissionRequestConnection = page.Of[models.PermissionRequest]
	RememberedAnswerConnection  = page.Of[models.RememberedAnswer]
	ACLRuleConnection           = page.Of[models.ACLRule]
	ProjectConnection           = page.Of[models.Project]
	AuditEntryConnection        = page.Of[models.AuditEntry]
	AdminEventConnection        = page.Of[models.AdminEvent]
	WebhookDeliveryConnection   = page.Of[models.WebhookDelivery]
	RunConnection               = page.Of[models.Run]
	ConversationConnection      = page.Of[models.Conversation]
)
