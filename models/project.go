package models

import "time"

// Project is a workspace with members, approvers and tool permissions.
type Project struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Tools     ToolPermissions `json:"-" gorm:"serializer:json"`
	CreatedAt time.Time       `json:"-"`
	// Members is not loaded into a snapshot, where each user has their own memberships.
	Members []*ProjectMember `json:"members,omitempty"`
}

// ProjectMember may name the project in a check. An approver may also answer its requests.
type ProjectMember struct {
	ProjectID string `json:"projectId" gorm:"primaryKey"`
	UserID    string `json:"userId" gorm:"primaryKey"`
	Approver  bool   `json:"approver"`
}
