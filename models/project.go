package models

import (
	"slices"
	"time"
)

// Project is a workspace with members, approvers and tool permissions.
type Project struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Tools     ToolPermissions `json:"-" gorm:"serializer:json"`
	CreatedAt time.Time       `json:"-"`
	// Members is not loaded into a snapshot, where each user has their own memberships.
	Members []*ProjectMember `json:"members,omitempty"`
	Groups  []*ProjectGroup  `json:"groups,omitempty"`
}

// Admits says what people in these groups are to the project.
func (p *Project) Admits(groups []string) (member, approver bool) {
	for _, group := range p.Groups {
		if slices.Contains(groups, group.Name) {
			member, approver = true, approver || group.Approver
		}
	}
	return member, approver
}

// ProjectMember may name the project in a check. An approver may also answer its requests.
type ProjectMember struct {
	ProjectID string `json:"projectId" gorm:"primaryKey"`
	UserID    string `json:"userId" gorm:"primaryKey"`
	Approver  bool   `json:"approver"`
}

// ProjectGroup makes everyone in a group a member, or an approver too.
type ProjectGroup struct {
	ProjectID string `json:"projectId" gorm:"primaryKey"`
	Name      string `json:"name" gorm:"primaryKey"`
	Approver  bool   `json:"approver"`
}

// ProjectRight is a row of the view project_rights: a member by name or through a group that still counts.
type ProjectRight ProjectMember

// ProjectRequirementKind says what a ProjectRequirement names.
type ProjectRequirementKind string

// A requirement names a user by id, or a group.
const (
	RequiredOfUser  ProjectRequirementKind = "USER"
	RequiredOfGroup ProjectRequirementKind = "GROUP"
)

// ProjectRequirement says that the callers of a user, or of everyone in a group, must be bound to a project.
type ProjectRequirement struct {
	Kind ProjectRequirementKind `json:"kind" gorm:"primaryKey"`
	Name string                 `json:"name" gorm:"primaryKey"`
}
