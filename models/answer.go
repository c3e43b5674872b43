package models

import (
	"time"

	"github.com/gatehouse-agents/gatehouse/policy"
)

// RememberScope says whom a remembered answer holds for.
type RememberScope string

// The scopes, narrowest first.
const (
	ScopeConversation RememberScope = "CONVERSATION"
	ScopeCaller       RememberScope = "CALLER"
	ScopeUser         RememberScope = "USER"
)

// RememberedAnswer holds until it expires or is forgotten.
type RememberedAnswer struct {
	ID             string  `json:"id"`
	UserID         string  `json:"userId"`
	CallerID       string  `json:"callerId,omitempty"`
	Caller         *Caller `json:"-"`
	ConversationID string  `json:"conversationId,omitempty"`
	// ProjectID confines the answer of a project's approver to that project.
	ProjectID        string        `json:"projectId,omitempty"`
	PermissionType   policy.Type   `json:"permissionType"`
	Resource         string        `json:"resource"`
	Exact            bool          `json:"exact"`
	Access           policy.Access `json:"access,omitempty"`
	Cwd              string        `json:"cwd,omitempty"`
	Result           policy.Result `json:"result"`
	AnsweredByUserID string        `json:"answeredByUserId"`
	CreatedAt        time.Time     `json:"-"`
	ExpiresAt        time.Time     `json:"expiresAt"`
	// Arguments is masked, and only shown. ArgumentsDigest is of the true ones, as in policy.Answer.
	Arguments       string `json:"arguments,omitempty"`
	ArgumentsDigest string `json:"-"`
	// AskedBy and Limited are as in policy.Answer.
	AskedBy []string `json:"-" gorm:"serializer:json"`
	Limited bool     `json:"-"`
	// ApprovedBy is all who gave a group's allow.
	ApprovedBy []string `json:"approvedBy,omitempty" gorm:"serializer:json"`
	// ExpiredRequestID is set for an answer for next time.
	ExpiredRequestID string `json:"-"`
}

// Scope says whom the answer holds for.
func (a *RememberedAnswer) Scope() RememberScope {
	switch {
	case a.ConversationID != "":
		return ScopeConversation
	case a.CallerID != "":
		return ScopeCaller
	}
	return ScopeUser
}

// Policy returns the answer as the chain takes it.
func (a *RememberedAnswer) Policy() policy.Answer {
	return policy.Answer{
		ID: a.ID, Type: a.PermissionType, Resource: a.Resource, Exact: a.Exact, Result: a.Result, Access: a.Access,
		Cwd: a.Cwd, CallerID: a.CallerID, ConversationID: a.ConversationID, ExpiresAt: a.ExpiresAt, AskedBy: a.AskedBy, Limited: a.Limited,
		ArgumentsDigest: a.ArgumentsDigest, By: a.AnsweredByUserID,
	}
}
